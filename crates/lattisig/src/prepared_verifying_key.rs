//! A public key that keeps its expanded matrix.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::borrow::{Borrow, BorrowMut};
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;

use crate::{Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, Signature, VerifyingKey, VerifyingTables};

/// A [`VerifyingKey`] with its [`VerifyingTables`], which are most of the cost of verifying. It
/// verifies as the plain key does, and dereferences to it for the rest. Threads can share it without
/// locks.
///
/// ```
/// use lattisig::signature::Signer;
/// use lattisig::{MlDsa65, SigningKey};
///
/// let key = SigningKey::<MlDsa65>::generate()?;
/// let (one, two) = (key.sign(b"one"), key.sign(b"two"));
///
/// let verifier = key.verifying_key().prepare();
/// let verdicts = verifier.verify_batch([(b"one", &one), (b"ten", &two), (b"two", &two)]);
/// assert!(verdicts.map(|verdict| verdict.is_ok()).eq([true, false, true]));
/// # Ok::<(), lattisig::Error>(())
/// ```
pub struct PreparedVerifyingKey<
    P: ParameterSet,
    #[cfg(feature = "alloc")] T = Box<VerifyingTables<P>>,
    #[cfg(not(feature = "alloc"))] T,
> {
    key: VerifyingKey<P>,
    tables: T,
}

impl<P: ParameterSet> VerifyingKey<P> {
    /// A faster verifier, with its tables on the heap. It pays from the second signature on.
    #[cfg(feature = "alloc")]
    pub fn prepare(&self) -> PreparedVerifyingKey<P> {
        self.prepare_in(bytemuck::zeroed_box())
    }

    /// A faster verifier, with its tables in the caller's storage, such as a `&mut VerifyingTables`.
    pub fn prepare_in<T: BorrowMut<VerifyingTables<P>>>(&self, mut tables: T) -> PreparedVerifyingKey<P, T> {
        self.0.prepare(Backend::detect(), tables.borrow_mut());
        PreparedVerifyingKey { key: self.clone(), tables }
    }
}

impl<P: ParameterSet, T: Borrow<VerifyingTables<P>>> PreparedVerifyingKey<P, T> {
    /// As [`VerifyingKey::hasher`].
    pub fn hasher(&self) -> MessageHasher<P> {
        // Only a `Borrow` that lends other tables than it did to `prepare_in` could give empty ones.
        self.tables.borrow().hasher(Backend::detect()).unwrap_or_else(|_| self.key.hasher())
    }

    /// As [`VerifyingKey::verify_message`].
    ///
    /// # Errors
    ///
    /// The same.
    pub fn verify_message(&self, message: &Message<'_, P>, signature: &Signature<P>) -> Result<(), Error> {
        self.tables.borrow().verify(Backend::detect(), message, signature.as_bytes())
    }

    /// The verdict on each pair, in order, exactly as if it were verified alone. A message is a
    /// reference to bytes, or a [`Message`]. With a vector backend this is faster than a loop, because
    /// several signatures share each Keccak permutation.
    #[must_use = "nothing is verified until the verdicts are read"]
    pub fn verify_batch<'a, M: Into<Message<'a, P>>>(
        &self,
        pairs: impl IntoIterator<Item = (M, &'a Signature<P>)>,
    ) -> impl Iterator<Item = Result<(), Error>> {
        let pairs = pairs.into_iter().map(|(message, signature)| (message.into(), signature.as_bytes()));
        self.tables.borrow().verify_batch(Backend::detect(), pairs)
    }
}

impl<P: MlDsa, T: Borrow<VerifyingTables<P>>> PreparedVerifyingKey<P, T> {
    /// As [`VerifyingKey::hasher_with_context`].
    ///
    /// # Errors
    ///
    /// The same.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        self.tables.borrow().hasher_with_context(Backend::detect(), context)
    }
}

crate::verifying::verifying_methods!(PreparedVerifyingKey<P, T> where T: Borrow<VerifyingTables<P>>);

impl<P: ParameterSet, T> Deref for PreparedVerifyingKey<P, T> {
    type Target = VerifyingKey<P>;

    fn deref(&self) -> &VerifyingKey<P> {
        &self.key
    }
}

#[cfg(feature = "alloc")]
impl<P: ParameterSet> Clone for PreparedVerifyingKey<P> {
    fn clone(&self) -> Self {
        self.key.prepare()
    }
}

impl<P: ParameterSet, T> PartialEq for PreparedVerifyingKey<P, T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<P: ParameterSet, T> Eq for PreparedVerifyingKey<P, T> {}

impl<P: ParameterSet, T> Hash for PreparedVerifyingKey<P, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl<P: ParameterSet, T> AsRef<[u8]> for PreparedVerifyingKey<P, T> {
    fn as_ref(&self) -> &[u8] {
        self.key.as_bytes()
    }
}

impl<P: ParameterSet, T> fmt::Debug for PreparedVerifyingKey<P, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PreparedVerifyingKey").field(&self.key).finish()
    }
}

//! Keys that keep their expanded matrix and vectors.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::borrow::{Borrow, BorrowMut};
use core::fmt;
use core::ops::Deref;

use lattisig_core::without_copies;
use zeroize::ZeroizeOnDrop;

use crate::{
    Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, Randomness, Signature, SigningKey, SigningTables,
    VerifyingKey, VerifyingTables,
};

/// A [`SigningKey`] with its [`SigningTables`], which saves their cost on each signature. It signs
/// as the plain key does, and dereferences to it for the rest. Threads can share it without locks.
/// The key and the tables are wiped on drop.
///
/// ```
/// use lattisig::signature::{Signer, Verifier};
/// use lattisig::{MlDsa65, PreparedSigningKey, SigningKey};
///
/// let signer: PreparedSigningKey<MlDsa65> = SigningKey::generate()?.prepare();
/// let signature = signer.sign(b"hello");
/// signer.verifying_key().verify(b"hello", &signature)?;
/// # Ok::<(), lattisig::Error>(())
/// ```
pub struct PreparedSigningKey<
    P: ParameterSet,
    #[cfg(feature = "alloc")] T: BorrowMut<SigningTables<P>> = Box<SigningTables<P>>,
    #[cfg(not(feature = "alloc"))] T: BorrowMut<SigningTables<P>>,
> {
    key: SigningKey<P>,
    tables: T,
}

impl<P: ParameterSet> SigningKey<P> {
    /// A faster signer, with its tables on the heap. It pays from the second signature on.
    #[cfg(feature = "alloc")]
    pub fn prepare(&self) -> PreparedSigningKey<P> {
        self.prepare_in(bytemuck::zeroed_box())
    }

    /// A faster signer, with its tables in the caller's storage, such as a `&mut SigningTables`.
    ///
    /// ```
    /// use lattisig::{MlDsa44, SigningKey, SigningTables};
    ///
    /// let mut tables = SigningTables::new();
    /// let signer = SigningKey::<MlDsa44>::from_seed(&[1; 32])?.prepare_in(&mut tables);
    /// let signature = signer.sign_deterministic(b"hello")?;
    /// # Ok::<(), lattisig::Error>(())
    /// ```
    pub fn prepare_in<T: BorrowMut<SigningTables<P>>>(&self, tables: T) -> PreparedSigningKey<P, T> {
        without_copies(|| {
            let mut prepared = PreparedSigningKey { key: self.clone(), tables };
            self.private.prepare(Backend::detect(), prepared.tables.borrow_mut());
            prepared
        })
    }
}

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> PreparedSigningKey<P, T> {
    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey<P> {
        self.key.verifying_key()
    }

    /// As [`SigningKey::sign_message_with`].
    ///
    /// # Errors
    ///
    /// In theory, [`Error::TooManyAttempts`].
    pub fn sign_message_with(
        &self,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
    ) -> Result<Signature<P>, Error> {
        self.key.private.sign_prepared(Backend::detect(), self.tables.borrow(), message, randomness).map(Signature)
    }
}

crate::signing::signing_methods!(PreparedSigningKey<P, T> where T: BorrowMut<SigningTables<P>>);

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> Deref for PreparedSigningKey<P, T> {
    type Target = SigningKey<P>;

    fn deref(&self) -> &SigningKey<P> {
        &self.key
    }
}

#[cfg(feature = "alloc")]
impl<P: ParameterSet> Clone for PreparedSigningKey<P> {
    fn clone(&self) -> Self {
        self.key.prepare()
    }
}

/// Borrowed tables outlive the key, so they are wiped here.
impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> Drop for PreparedSigningKey<P, T> {
    fn drop(&mut self) {
        self.tables.borrow_mut().clear();
    }
}

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> ZeroizeOnDrop for PreparedSigningKey<P, T> {}

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> fmt::Debug for PreparedSigningKey<P, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PreparedSigningKey").field(&self.key).finish()
    }
}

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
        self.tables.borrow().hasher(Backend::detect())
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
    /// reference to bytes, or a [`Message`]. With AVX2 this is faster than a loop, because four
    /// signatures share each Keccak permutation.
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

impl<P: ParameterSet, T> fmt::Debug for PreparedVerifyingKey<P, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PreparedVerifyingKey").field(&self.key).finish()
    }
}

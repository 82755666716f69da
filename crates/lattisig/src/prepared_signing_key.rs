//! A private key that keeps its expanded matrix and vectors.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::borrow::BorrowMut;
use core::fmt;
use core::ops::Deref;

use lattisig_core::without_copies;
use subtle::{Choice, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use crate::{Backend, Error, Message, ParameterSet, Randomness, Signature, SigningKey, SigningTables, VerifyingKey};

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
    /// The same.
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

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> ConstantTimeEq for PreparedSigningKey<P, T> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.key.ct_eq(&other.key)
    }
}

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> PartialEq for PreparedSigningKey<P, T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<P: ParameterSet, T: BorrowMut<SigningTables<P>>> Eq for PreparedSigningKey<P, T> {}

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

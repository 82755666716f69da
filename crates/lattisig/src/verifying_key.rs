//! The public key.

use core::hash::{Hash, Hasher};

use crate::Error;
use crate::signature_bytes::Signature;
use crate::suite::{Messages, MlDsaSuite, Public, Suite, in_place};

/// A public key, of a parameter set or a composite.
///
/// ```
/// use lattisig::{Error, MlDsa65, SigningKey, VerifyingKey};
///
/// let key = SigningKey::<MlDsa65>::generate()?;
/// let signature = key.sign_with_context(b"pay 10", b"ledger")?;
///
/// let public = VerifyingKey::<MlDsa65>::from_bytes(key.verifying_key().as_bytes())?;
/// assert_eq!(public.verify_with_context(b"pay 10", b"ledger", &signature), Ok(()));
/// assert_eq!(public.verify_with_context(b"pay 10", b"mail", &signature), Err(Error::InvalidSignature));
/// # Ok::<(), Error>(())
/// ```
pub struct VerifyingKey<A: Suite>(pub(crate) A::Public);

impl<A: Suite> VerifyingKey<A> {
    /// In a parameter set, any bytes of the right length are a key, as in FIPS 204, even a
    /// [blank one](Error::BlankKey). An SKCN key whose matrix cannot be sampled is refused when it is used.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], or for a composite [`Error::InvalidTraditionalKey`], as for a point that is off its curve.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        A::Public::from_bytes(bytes).map(Self)
    }

    /// The key as its specification encodes it.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// A copy of this key that verifies faster, with tables on the heap. It pays from the second signature on, and
    /// threads can share it without locks.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn prepare(&self) -> Self {
        Self(self.0.copy(true))
    }

    /// Starts a message that comes in pieces. Pass its [`finish`](crate::MessageHasher::finish) to
    /// [`Self::verify_message`].
    pub fn hasher(&self) -> A::Hasher {
        self.0.hasher(&[]).expect("every algorithm takes the empty context")
    }

    /// Verifies any form of message. The other verifying methods end here, with its errors.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`], [`Error::MalformedSignature`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn verify_message(&self, message: &A::Message<'_>, signature: &Signature<A>) -> Result<(), Error> {
        self.0.verify(message, signature.as_bytes())
    }
}

impl<A: MlDsaSuite> VerifyingKey<A> {
    /// Verifies a message that is bound to a context of up to 255 bytes.
    pub fn verify_with_context(&self, message: &[u8], context: &[u8], signature: &Signature<A>) -> Result<(), Error> {
        self.verify_message(in_place(&A::Hasher::framed(None, context, message))?, signature)
    }

    /// [`Self::hasher`] for a message that is bound to a context.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<A::Hasher, Error> {
        self.0.hasher(context)
    }
}

crate::public_bytes::public_bytes!(VerifyingKey<A>, |_| A::FACTS.name);

impl<A: Suite> Clone for VerifyingKey<A> {
    fn clone(&self) -> Self {
        Self(self.0.copy(false))
    }
}

impl<A: Suite> PartialEq for VerifyingKey<A> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<A: Suite> Eq for VerifyingKey<A> {}

impl<A: Suite> Hash for VerifyingKey<A> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

//! The public key.

use lattisig_core::PublicKey;

use crate::{Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, Signature};

/// A public key: its bytes and nothing else.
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
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VerifyingKey<P: ParameterSet>(pub(crate) PublicKey<P>);

impl<P: ParameterSet> VerifyingKey<P> {
    /// Any bytes of the right length are a key, as in FIPS 204, even a [blank one](Error::BlankKey). An SKCN key
    /// whose matrix cannot be sampled is refused when it is used.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        PublicKey::from_bytes(bytes).map(Self)
    }

    /// The key as its specification encodes it.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Starts a message that comes in pieces. Pass its [`finish`](MessageHasher::finish) to
    /// [`Self::verify_message`].
    pub fn hasher(&self) -> MessageHasher<P> {
        self.0.hasher(Backend::detect())
    }

    /// Verifies any form of message. The other verifying methods end here.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`], [`Error::MalformedSignature`], or for SKCN
    /// [`Error::UnusableMatrixSeed`].
    pub fn verify_message(&self, message: &Message<'_, P>, signature: &Signature<P>) -> Result<(), Error> {
        self.0.verify(Backend::detect(), message, signature.as_bytes())
    }
}

impl<P: MlDsa> VerifyingKey<P> {
    /// [`Self::hasher`] for a message that is bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        self.0.hasher_with_context(Backend::detect(), context)
    }
}

crate::verifying::verifying_methods!(VerifyingKey<P>);

crate::public_bytes::public_bytes!(VerifyingKey<P: ParameterSet>);

//! Every way to give a message to a run-time key.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;

use lattisig_core::without_copies;
use zeroize::Zeroizing;

use crate::suite::{Hashing, Messages, Suite, in_place};
use crate::{Error, Message, MlDsa44, PreHash};

/// A [`Message`] for the run-time keys. Only ML-DSA takes a digest or μ.
///
/// ```
/// use lattisig::{Algorithm, AnyMessage, AnySigningKey};
///
/// let key = AnySigningKey::generate(Algorithm::ML_DSA_65)?;
/// let mut hasher = key.verifying_key().hasher_with_context(b"release")?;
/// hasher.update(b"a large file");
/// let mu = hasher.finish_mu()?;
///
/// // The signer needs only these 64 bytes.
/// let signature = key.sign_message(&AnyMessage::external_mu(&mu))?;
/// key.verifying_key().verify_with_context(b"a large file", b"release", &signature)?;
/// # Ok::<(), lattisig::Error>(())
/// ```
pub struct AnyMessage<'a>(Form<'a>);

enum Form<'a> {
    Framed { hash: Option<PreHash>, context: &'a [u8], body: &'a [u8] },
    Mu(Zeroizing<[u8; 64]>),
    Pieces(AnyMessageHasher),
}

impl<'a> AnyMessage<'a> {
    /// The message itself, with the empty context.
    pub fn new(message: &'a [u8]) -> Self {
        Self(Form::Framed { hash: None, context: &[], body: message })
    }

    /// As [`Message::with_context`].
    pub fn with_context(message: &'a [u8], context: &'a [u8]) -> Result<Self, Error> {
        Self::framed(None, context, message)
    }

    /// As [`Message::prehashed`].
    pub fn prehashed(hash: PreHash, digest: &'a [u8], context: &'a [u8]) -> Result<Self, Error> {
        Self::framed(Some(hash), context, digest)
    }

    /// The limits on a context and a digest are those of any ML-DSA set.
    fn framed(hash: Option<PreHash>, context: &'a [u8], body: &'a [u8]) -> Result<Self, Error> {
        Message::<MlDsa44>::framed(hash, context, body).map(|_| Self(Form::Framed { hash, context, body }))
    }

    /// As [`Message::external_mu`]. A verifier must not take μ from the signer on trust.
    pub fn external_mu(mu: &[u8; 64]) -> Self {
        without_copies(|| Self(Form::Mu(Zeroizing::new(*mu))))
    }

    pub(super) fn prehash(&self) -> Option<PreHash> {
        if let Form::Framed { hash, .. } = self.0 { hash } else { None }
    }

    pub(super) fn with_typed<A: Suite, T>(
        &self,
        then: impl FnOnce(&A::Message<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match &self.0 {
            Form::Framed { hash, context, body } => then(in_place(&A::Hasher::framed(*hash, context, body))?),
            Form::Mu(mu) => then(in_place(&A::Hasher::external_mu(mu))?),
            Form::Pieces(AnyMessageHasher { algorithm, hasher }) => {
                let wrong = Error::WrongAlgorithm { expected: algorithm, actual: A::FACTS.name };
                then(&<dyn Any>::downcast_ref::<A::Hasher>(&**hasher).ok_or(wrong)?.finish())
            }
        }
    }
}

/// Takes a message in pieces, in constant memory. Get one from a key's `hasher`, and use the result
/// with that key or its other half. It is wiped on drop, and so is the message that it gives.
pub struct AnyMessageHasher {
    algorithm: &'static str,
    hasher: Box<dyn Hashing>,
}

impl AnyMessageHasher {
    pub(super) fn new<A: Suite>(hasher: A::Hasher) -> Self {
        Self { algorithm: A::FACTS.name, hasher: Box::new(hasher) }
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        self.hasher.update(piece);
    }

    /// The message, ready to be signed or verified.
    pub fn finish(self) -> AnyMessage<'static> {
        AnyMessage(Form::Pieces(self))
    }

    /// μ, to send to a signer elsewhere: see [`AnyMessage::external_mu`].
    ///
    /// # Errors
    ///
    /// [`Error::UnusableKey`] for anything but ML-DSA.
    pub fn finish_mu(self) -> Result<[u8; 64], Error> {
        self.hasher.finish_mu()
    }
}

#[cfg(feature = "std")]
crate::io::write_is_update!([] AnyMessageHasher);

impl fmt::Debug for AnyMessage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyMessage(..)")
    }
}

impl fmt::Debug for AnyMessageHasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyMessageHasher<{}>(..)", self.algorithm)
    }
}

//! Every way to give a message to a run-time key.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;

use lattisig_core::without_copies;
use zeroize::Zeroizing;

use super::Algorithm;
use super::erased::Hashing;
use crate::{Error, KeyProblem, Message, MlDsa44, PreHash};

pub(super) const NOT_ML_DSA: Error = Error::UnusableKey(KeyProblem::NotMlDsa);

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
pub struct AnyMessage<'a>(pub(super) Form<'a>);

pub(super) enum Form<'a> {
    Whole { message: &'a [u8], context: &'a [u8] },
    Digest { hash: PreHash, digest: &'a [u8], context: &'a [u8] },
    Mu(Zeroizing<[u8; 64]>),
    Hashed(Hashed),
}

/// The typed message that a hasher finished.
pub(super) struct Hashed(Algorithm, Box<dyn Any + Send + Sync>);

impl Hashed {
    pub fn typed<M: Any>(&self, key: &'static str) -> Result<&M, Error> {
        self.1.downcast_ref().ok_or(Error::WrongAlgorithm { expected: self.0.name(), actual: key })
    }
}

impl<'a> AnyMessage<'a> {
    /// The message itself, with the empty context.
    pub fn new(message: &'a [u8]) -> Self {
        Self(Form::Whole { message, context: &[] })
    }

    /// As [`Message::with_context`].
    ///
    /// # Errors
    ///
    /// The same.
    pub fn with_context(message: &'a [u8], context: &'a [u8]) -> Result<Self, Error> {
        Message::<MlDsa44>::with_context(message, context).map(|_| Self(Form::Whole { message, context }))
    }

    /// As [`Message::prehashed`].
    ///
    /// # Errors
    ///
    /// The same.
    pub fn prehashed(hash: PreHash, digest: &'a [u8], context: &'a [u8]) -> Result<Self, Error> {
        Message::<MlDsa44>::prehashed(hash, digest, context).map(|_| Self(Form::Digest { hash, digest, context }))
    }

    /// As [`Message::external_mu`]. A verifier must not take μ from the signer on trust.
    pub fn external_mu(mu: &[u8; 64]) -> Self {
        without_copies(|| Self(Form::Mu(Zeroizing::new(*mu))))
    }

    pub(super) fn prehash(&self) -> Option<PreHash> {
        if let Form::Digest { hash, .. } = self.0 { Some(hash) } else { None }
    }
}

/// Takes a message in pieces, in constant memory. Get one from a key's `hasher`, and use the result
/// with that key or its other half. It is wiped on drop, and so is the message that it gives.
pub struct AnyMessageHasher(pub(super) Algorithm, pub(super) Box<dyn Hashing>);

impl AnyMessageHasher {
    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        self.1.update(piece);
    }

    /// The message, ready to be signed or verified.
    pub fn finish(self) -> AnyMessage<'static> {
        AnyMessage(Form::Hashed(Hashed(self.0, self.1.finish())))
    }

    /// μ, to send to a signer elsewhere: see [`AnyMessage::external_mu`].
    ///
    /// # Errors
    ///
    /// [`Error::UnusableKey`] for anything but ML-DSA.
    pub fn finish_mu(self) -> Result<[u8; 64], Error> {
        self.1.finish_mu()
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
        write!(f, "AnyMessageHasher<{}>(..)", self.0)
    }
}

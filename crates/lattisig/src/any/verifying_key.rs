//! A public key of any algorithm.

use alloc::boxed::Box;
use core::fmt;
use core::hash::{Hash, Hasher};

use signature::Verifier;

use super::erased::Public;
use super::{Algorithm, AnySignature, VerifyingStream};
use crate::Error;
use crate::public_bytes::debug_prefix;

/// A public key whose [`Algorithm`] is known only at run time. `From` and `TryFrom` convert
/// references to it from and to the typed keys.
///
/// A key from outside chooses its own algorithm. If only some will do, check [`Self::algorithm`].
pub struct AnyVerifyingKey {
    pub(super) algorithm: Algorithm,
    pub(super) key: Box<dyn Public>,
}

impl AnyVerifyingKey {
    /// A public key as its specification encodes it.
    ///
    /// # Errors
    ///
    /// [`Error::Length`]; for a composite, [`Error::CompositeLength`] or [`Error::InvalidTraditionalKey`].
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self { algorithm, key: (algorithm.0.public_from_bytes)(bytes)? })
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The key as its specification encodes it.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.bytes()
    }

    /// Starts a message that comes in pieces. The context may be empty.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::NoContext`] for Dilithium and SKCN.
    pub fn stream(&self, context: &[u8]) -> Result<VerifyingStream<'_>, Error> {
        self.key.start(context).map(VerifyingStream)
    }

    /// Verifies a message that is bound to a context.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`] and [`VerifyingStream::verify`].
    pub fn verify_with_context(&self, message: &[u8], context: &[u8], signature: &AnySignature) -> Result<(), Error> {
        self.stream(context)?.chain(message).verify(signature)
    }
}

impl Verifier<AnySignature> for AnyVerifyingKey {
    fn verify(&self, message: &[u8], signature: &AnySignature) -> signature::Result<()> {
        Ok(self.verify_with_context(message, &[], signature)?)
    }
}

impl AsRef<[u8]> for AnyVerifyingKey {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Clone for AnyVerifyingKey {
    fn clone(&self) -> Self {
        Self { algorithm: self.algorithm, key: self.key.duplicate() }
    }
}

impl PartialEq for AnyVerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        (self.algorithm, self.as_bytes()) == (other.algorithm, other.as_bytes())
    }
}

impl Eq for AnyVerifyingKey {}

impl Hash for AnyVerifyingKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.algorithm, self.as_bytes()).hash(state);
    }
}

impl fmt::Debug for AnyVerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_prefix("AnyVerifyingKey", self.algorithm.name(), self.as_bytes(), f)
    }
}

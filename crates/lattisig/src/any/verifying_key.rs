//! A public key of any algorithm.

use alloc::boxed::Box;
use core::fmt;
use core::hash::{Hash, Hasher};

use signature::Verifier;

use super::erased::Public;
use super::message::Form;
use super::stream::Stream;
use super::{Algorithm, AnyMessage, AnyMessageHasher, AnySignature, VerifyingStream};
use crate::public_bytes::debug_prefix;
use crate::{Error, KeyProblem, PreHash};

/// A public key whose [`Algorithm`] is known only at run time. `From` and `TryFrom` convert
/// references to it from and to the typed keys.
///
/// A key from outside chooses its own algorithm. If only some will do, check [`Self::algorithm`]. A key from a JWK or
/// COSE_Key does only what its `use` and `key_ops` allow, and otherwise gives [`Error::UnusableKey`].
pub struct AnyVerifyingKey {
    pub(super) algorithm: Algorithm,
    pub(super) key: Box<dyn Public>,
    pub(crate) required_prehash: Option<PreHash>,
    /// What the `use` and `key_ops` of its file allow this key and its private key.
    pub(crate) may_sign: Result<(), Error>,
    pub(crate) may_verify: Result<(), Error>,
}

impl AnyVerifyingKey {
    pub(super) fn new(algorithm: Algorithm, key: Box<dyn Public>) -> Self {
        Self { algorithm, key, required_prehash: None, may_sign: Ok(()), may_verify: Ok(()) }
    }

    /// A public key as its specification encodes it, even a [blank one](Error::BlankKey).
    ///
    /// # Errors
    ///
    /// [`Error::Length`]; for a composite, [`Error::CompositeLength`] or [`Error::InvalidTraditionalKey`].
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(algorithm, (algorithm.0.public_from_bytes)(bytes)?))
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The key as its specification encodes it.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.bytes()
    }

    /// The hash of HashML-DSA, if the key was stored under one of that mode's identifiers. Such a key takes only
    /// [`AnyMessage::prehashed`] with this hash, and gives [`Error::UnusableKey`] for any other message.
    pub fn required_prehash(&self) -> Option<PreHash> {
        self.required_prehash
    }

    pub(crate) fn check_mode(&self, prehash: Option<PreHash>) -> Result<(), Error> {
        if self.required_prehash.is_some() && self.required_prehash != prehash {
            return Err(Error::UnusableKey(KeyProblem::OnlyForPreHash));
        }
        Ok(())
    }

    #[cfg(feature = "key-file")]
    pub(crate) fn check_not_blank(&self) -> Result<(), Error> {
        self.key.check_not_blank()
    }

    /// A faster copy of this key, with its tables on the heap. It pays from the second signature on.
    #[must_use]
    pub fn prepare(&self) -> Self {
        Self { key: self.key.prepared(), ..*self }
    }

    /// [`Self::hasher_with_context`] with the empty context.
    ///
    /// # Errors
    ///
    /// See [`Self::required_prehash`].
    pub fn hasher(&self) -> Result<AnyMessageHasher, Error> {
        self.hasher_with_context(&[])
    }

    /// Starts a message that comes in pieces, for [`Self::verify_message`] or for its μ.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`].
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<AnyMessageHasher, Error> {
        self.may_verify.and(self.check_mode(None))?;
        Ok(AnyMessageHasher(self.algorithm, self.key.start(context)?))
    }

    /// Verifies any form of message. The other verifying methods end here.
    ///
    /// # Errors
    ///
    /// Those of [`Self::verify_with_context`], or [`Error::UnusableKey`] for a form that the key does not take.
    pub fn verify_message(&self, message: &AnyMessage<'_>, signature: &AnySignature) -> Result<(), Error> {
        self.may_verify.and(self.check_mode(message.prehash()))?;
        self.key.verify_form(&message.0, signature.as_bytes())
    }

    /// Starts a message that comes in pieces. The context may be empty.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::NoContext`] for Dilithium and SKCN.
    pub fn stream(&self, context: &[u8]) -> Result<VerifyingStream<'_>, Error> {
        Ok(VerifyingStream(Stream { key: self, hasher: self.hasher_with_context(context)? }))
    }

    /// Verifies a message that is bound to a context.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`] and [`VerifyingStream::verify`].
    pub fn verify_with_context(&self, message: &[u8], context: &[u8], signature: &AnySignature) -> Result<(), Error> {
        self.verify_message(&AnyMessage(Form::Whole { message, context }), signature)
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
        Self { key: self.key.duplicate(), ..*self }
    }
}

impl PartialEq for AnyVerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        (self.algorithm, self.required_prehash, self.as_bytes())
            == (other.algorithm, other.required_prehash, other.as_bytes())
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

//! A public key of any algorithm.

use alloc::boxed::Box;
use core::any::Any;
use core::hash::{Hash, Hasher};

use signature::Verifier;

use super::algorithm::Algorithm;
use super::erased::Verifying;
use super::limits::Limits;
use super::message::{AnyMessage, AnyMessageHasher};
use super::signature::AnySignature;
use crate::{Error, PreHash, Suite, VerifyingKey};

/// A [`VerifyingKey`] whose [`Algorithm`] is known only at run time. Its methods have the errors of that key's, and
/// [`Error::NoContext`] for a set that is not ML-DSA. `From` and `TryFrom` convert references between the two.
///
/// A key from outside chooses its own algorithm. If only some will do, check [`Self::algorithm`]. A key from a JWK or
/// COSE_Key does only what its `use` and `key_ops` allow, and otherwise gives [`Error::UnusableKey`].
pub struct AnyVerifyingKey {
    algorithm: Algorithm,
    key: Box<dyn Verifying>,
    /// Those of its private key too.
    pub(crate) limits: Limits,
}

impl AnyVerifyingKey {
    pub(super) fn new(algorithm: Algorithm, key: Box<dyn Verifying>) -> Self {
        Self { algorithm, key, limits: Limits::NONE }
    }

    /// As [`VerifyingKey::from_bytes`].
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(algorithm, (algorithm.0.verifying_key)(bytes)?))
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The key as its specification encodes it.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    /// The hash of HashML-DSA, if the key was stored under one of that mode's identifiers. Such a key takes only
    /// [`AnyMessage::prehashed`] with this hash, and gives [`Error::UnusableKey`] for any other message.
    pub fn required_prehash(&self) -> Option<PreHash> {
        self.limits.prehash
    }

    /// As [`VerifyingKey::prepare`].
    #[must_use]
    pub fn prepare(&self) -> Self {
        Self { key: self.key.copy(true), ..*self }
    }

    /// As [`VerifyingKey::hasher`].
    pub fn hasher(&self) -> Result<AnyMessageHasher, Error> {
        self.hasher_with_context(&[])
    }

    /// As [`VerifyingKey::hasher_with_context`].
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<AnyMessageHasher, Error> {
        self.limits.allow_verifying(None)?;
        self.key.hasher(context)
    }

    /// As [`VerifyingKey::verify_message`]. A signature of the wrong length gives [`Error::Length`].
    pub fn verify_message(&self, message: &AnyMessage<'_>, signature: &AnySignature) -> Result<(), Error> {
        self.limits.allow_verifying(message.prehash())?;
        self.key.verify(message, signature)
    }

    /// As [`VerifyingKey::verify_with_context`].
    pub fn verify_with_context(&self, message: &[u8], context: &[u8], signature: &AnySignature) -> Result<(), Error> {
        self.verify_message(&AnyMessage::with_context(message, context)?, signature)
    }

    /// The error for a conversion to a typed key of another algorithm.
    pub(super) fn is_not<A: Suite>(&self) -> Error {
        Error::WrongAlgorithm { expected: A::FACTS.name, actual: self.algorithm.name() }
    }
}

impl<A: Suite> From<&VerifyingKey<A>> for AnyVerifyingKey {
    fn from(key: &VerifyingKey<A>) -> Self {
        Self::new(Algorithm::of::<A>(), key.copy(false))
    }
}

impl<A: Suite> TryFrom<&AnyVerifyingKey> for VerifyingKey<A> {
    type Error = Error;

    fn try_from(any: &AnyVerifyingKey) -> Result<Self, Error> {
        any.limits.allow_verifying(None)?;
        <dyn Any>::downcast_ref(&*any.key).cloned().ok_or(any.is_not::<A>())
    }
}

impl Verifier<AnySignature> for AnyVerifyingKey {
    fn verify(&self, message: &[u8], signature: &AnySignature) -> signature::Result<()> {
        Ok(self.verify_with_context(message, &[], signature)?)
    }
}

crate::public_bytes::public_bytes!(AnyVerifyingKey, |key| key.algorithm.name());

impl Clone for AnyVerifyingKey {
    fn clone(&self) -> Self {
        Self { key: self.key.copy(false), ..*self }
    }
}

impl PartialEq for AnyVerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        (self.algorithm, self.limits.prehash, self.as_bytes())
            == (other.algorithm, other.limits.prehash, other.as_bytes())
    }
}

impl Eq for AnyVerifyingKey {}

impl Hash for AnyVerifyingKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.algorithm, self.as_bytes()).hash(state);
    }
}

//! A private key of any algorithm.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;

use signature::rand_core::TryCryptoRng;
use signature::{KeypairRef, RandomizedSigner};
use subtle::ConstantTimeEq;
use zeroize::ZeroizeOnDrop;

use super::algorithm::Algorithm;
use super::erased::Signing;
use super::message::{AnyMessage, AnyMessageHasher};
use super::signature::AnySignature;
use super::verifying_key::AnyVerifyingKey;
use crate::signing_key::{draw, hedged};
use crate::{Error, Item, Randomness, SigningKey, Suite};

/// A [`SigningKey`] whose [`Algorithm`] is known only at run time. It lives on the heap and is wiped on drop. Its
/// methods have the errors of that key's, and [those](AnyVerifyingKey) of a run-time public key. `From` and `TryFrom`
/// convert references between the two.
///
/// ```
/// use lattisig::signature::{Signer, Verifier};
/// use lattisig::AnySigningKey;
///
/// let key = AnySigningKey::generate("ml-dsa-44".parse()?)?;
/// let signature = key.sign(b"hello");
/// key.verifying_key().verify(b"hello", &signature)?;
/// # Ok::<(), lattisig::Error>(())
/// ```
pub struct AnySigningKey {
    key: Box<dyn Signing>,
    pub(crate) public: AnyVerifyingKey,
}

impl AnySigningKey {
    fn new(algorithm: Algorithm, key: Box<dyn Signing>) -> Self {
        Self { public: AnyVerifyingKey::new(algorithm, key.public().copy(false)), key }
    }

    /// As [`SigningKey::generate`].
    #[cfg(feature = "getrandom")]
    pub fn generate(algorithm: Algorithm) -> Result<Self, Error> {
        Self::generate_with_rng(algorithm, &mut getrandom::SysRng)
    }

    /// As [`SigningKey::generate_with_rng`].
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(algorithm: Algorithm, rng: &mut R) -> Result<Self, Error> {
        Ok(Self::new(algorithm, (algorithm.0.generate)(&mut |bytes| draw(rng, bytes))?))
    }

    /// As [`SigningKey::from_bytes`].
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(algorithm, (algorithm.0.signing_key)(bytes)?))
    }

    /// As [`SigningKey::from_seed`]. A composite gives [`Error::NoSuchFormat`].
    pub fn from_seed(algorithm: Algorithm, seed: &[u8]) -> Result<Self, Error> {
        algorithm.facts().check(Item::Seed, seed.len())?;
        Self::from_bytes(algorithm, seed)
    }

    /// As [`SigningKey::from_expanded`]. For a composite it is [`Self::from_bytes`].
    pub fn from_expanded(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        algorithm.facts().check(Item::PrivateKey, bytes.len())?;
        Self::from_bytes(algorithm, bytes)
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm()
    }

    /// As [`SigningKey::as_bytes`].
    pub fn as_bytes(&self) -> &[u8] {
        self.seed().unwrap_or(self.whole())
    }

    /// As [`SigningKey::seed`].
    pub fn seed(&self) -> Option<&[u8]> {
        self.key.seed()
    }

    /// As [`SigningKey::as_expanded`]. A composite has none.
    pub fn as_expanded(&self) -> Option<&[u8]> {
        (!self.algorithm().is_composite()).then(|| self.whole())
    }

    pub(crate) fn whole(&self) -> &[u8] {
        self.key.whole()
    }

    /// The public key.
    pub fn verifying_key(&self) -> &AnyVerifyingKey {
        &self.public
    }

    /// As [`SigningKey::prepare`].
    #[must_use]
    pub fn prepare(&self) -> Self {
        Self { key: self.key.copy(true), public: self.public.clone() }
    }

    /// As [`SigningKey::hasher`].
    pub fn hasher(&self) -> Result<AnyMessageHasher, Error> {
        self.hasher_with_context(&[])
    }

    /// As [`SigningKey::hasher_with_context`].
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<AnyMessageHasher, Error> {
        self.public.limits.allow_signing(None)?;
        self.key.hasher(context)
    }

    /// As [`SigningKey::sign_message_with`].
    pub fn sign_message_with(
        &self,
        message: &AnyMessage<'_>,
        randomness: Randomness<'_>,
    ) -> Result<AnySignature, Error> {
        self.public.limits.allow_signing(message.prehash())?;
        self.key.sign(message, randomness)
    }

    /// As [`SigningKey::sign_message_with_rng`].
    pub fn sign_message_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &AnyMessage<'_>,
    ) -> Result<AnySignature, Error> {
        hedged(rng, |randomness| self.sign_message_with(message, randomness))
    }

    /// As [`SigningKey::sign_message`].
    #[cfg(feature = "getrandom")]
    pub fn sign_message(&self, message: &AnyMessage<'_>) -> Result<AnySignature, Error> {
        self.sign_message_with_rng(&mut getrandom::SysRng, message)
    }

    /// As [`SigningKey::sign_with_context`].
    #[cfg(feature = "getrandom")]
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<AnySignature, Error> {
        self.sign_message(&AnyMessage::with_context(message, context)?)
    }

    /// As [`SigningKey::sign_deterministic`].
    pub fn sign_deterministic(&self, message: &[u8]) -> Result<AnySignature, Error> {
        self.sign_message_with(&AnyMessage::new(message), Randomness::Deterministic)
    }
}

impl<A: Suite> From<&SigningKey<A>> for AnySigningKey {
    fn from(key: &SigningKey<A>) -> Self {
        Self::new(Algorithm::of::<A>(), Signing::copy(key, false))
    }
}

impl<A: Suite> TryFrom<&AnySigningKey> for SigningKey<A> {
    type Error = Error;

    fn try_from(any: &AnySigningKey) -> Result<Self, Error> {
        any.public.limits.allow_signing(None)?;
        lattisig_core::without_copies(|| <dyn Any>::downcast_ref(&*any.key).cloned().ok_or(any.public.is_not::<A>()))
    }
}

impl RandomizedSigner<AnySignature> for AnySigningKey {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<AnySignature> {
        Ok(self.sign_message_with_rng(rng, &AnyMessage::new(message))?)
    }
}

#[cfg(feature = "getrandom")]
impl signature::Signer<AnySignature> for AnySigningKey {
    fn try_sign(&self, message: &[u8]) -> signature::Result<AnySignature> {
        Ok(self.sign_message(&AnyMessage::new(message))?)
    }
}

impl AsRef<AnyVerifyingKey> for AnySigningKey {
    fn as_ref(&self) -> &AnyVerifyingKey {
        &self.public
    }
}

impl KeypairRef for AnySigningKey {
    type VerifyingKey = AnyVerifyingKey;
}

impl Clone for AnySigningKey {
    fn clone(&self) -> Self {
        Self { key: self.key.copy(false), public: self.public.clone() }
    }
}

/// Compares the secrets in constant time. Whether the seeds are known does not count.
impl PartialEq for AnySigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.public == other.public && self.whole().ct_eq(other.whole()).into()
    }
}

impl Eq for AnySigningKey {}

impl ZeroizeOnDrop for AnySigningKey {}

impl fmt::Debug for AnySigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnySigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

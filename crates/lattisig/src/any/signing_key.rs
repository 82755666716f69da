//! A private key of any algorithm.

use alloc::boxed::Box;
use core::fmt;

use signature::rand_core::TryCryptoRng;
use signature::{KeypairRef, RandomizedSigner};
use subtle::ConstantTimeEq;
use zeroize::ZeroizeOnDrop;

use super::erased::{Private, WithOurError};
use super::stream::Stream;
use super::{Algorithm, AnyMessage, AnyMessageHasher, AnySignature, AnyVerifyingKey, SigningStream};
use crate::signing::hedged;
use crate::{Error, Item, Randomness};

/// A private key whose [`Algorithm`] is known only at run time. It lives on the heap and is wiped on
/// drop. `From` and `TryFrom` convert references to it from and to the typed keys.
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
    pub(super) key: Box<dyn Private>,
    pub(crate) public: AnyVerifyingKey,
}

impl AnySigningKey {
    pub(super) fn new(algorithm: Algorithm, key: Box<dyn Private>) -> Self {
        Self { public: AnyVerifyingKey::new(algorithm, key.public()), key }
    }

    /// A new key, from the system's randomness.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn generate(algorithm: Algorithm) -> Result<Self, Error> {
        Self::generate_with_rng(algorithm, &mut getrandom::SysRng)
    }

    /// A new key, from `rng`.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(algorithm: Algorithm, rng: &mut R) -> Result<Self, Error> {
        Ok(Self::new(algorithm, (algorithm.0.generate)(&mut WithOurError(rng))?))
    }

    /// The key of a [`seed`](Self::seed) or of [`as_bytes`](Self::as_bytes), told apart by length.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] or [`Error::CorruptPrivateKey`]; for a composite, [`Error::CompositeLength`] or
    /// [`Error::InvalidTraditionalKey`]; for SKCN, [`Error::UnusableMatrixSeed`].
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(algorithm, (algorithm.0.private_from_bytes)(bytes)?))
    }

    /// [`Self::from_bytes`] for a seed alone.
    ///
    /// # Errors
    ///
    /// The same, or [`Error::NoSuchFormat`] for a composite.
    pub fn from_seed(algorithm: Algorithm, seed: &[u8]) -> Result<Self, Error> {
        (algorithm.0.check_len)(Item::Seed, seed)?;
        Self::from_bytes(algorithm, seed)
    }

    /// [`Self::from_bytes`] for an expanded key alone.
    ///
    /// # Errors
    ///
    /// The same, or [`Error::NoSuchFormat`] for a composite.
    pub fn from_expanded(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        (algorithm.0.check_len)(Item::PrivateKey, bytes)?;
        Self::from_bytes(algorithm, bytes)
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm
    }

    /// The seed, unless the key is a composite or came from its expanded form. It is secret.
    pub fn seed(&self) -> Option<&[u8]> {
        self.key.known_seed()
    }

    /// The private key as its specification encodes it: the expanded key, or both halves of a
    /// composite. It is secret.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.bytes()
    }

    /// [`Self::as_bytes`], unless the key is a composite, which has no expanded form.
    pub fn as_expanded(&self) -> Option<&[u8]> {
        (!self.algorithm().is_composite()).then(|| self.as_bytes())
    }

    /// A faster copy of this key, with its tables on the heap. It pays from the second signature on.
    #[must_use]
    pub fn prepare(&self) -> Self {
        Self { key: self.key.prepared(), public: self.public.clone() }
    }

    /// The public key.
    pub fn verifying_key(&self) -> &AnyVerifyingKey {
        &self.public
    }

    /// Starts a message that comes in pieces. The context may be empty.
    ///
    /// ```
    /// use lattisig::{Algorithm, AnySigningKey};
    ///
    /// let key = AnySigningKey::generate(Algorithm::ML_DSA_65)?;
    /// let mut stream = key.stream(b"backups")?;
    /// std::io::copy(&mut &b"any reader"[..], &mut stream)?;
    /// let signature = stream.sign()?;
    /// key.verifying_key().verify_with_context(b"any reader", b"backups", &signature)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::NoContext`] for Dilithium and SKCN.
    pub fn stream(&self, context: &[u8]) -> Result<SigningStream<'_>, Error> {
        Ok(SigningStream(Stream { key: self, hasher: self.hasher_with_context(context)? }))
    }

    /// [`Self::hasher_with_context`] with the empty context.
    ///
    /// # Errors
    ///
    /// See [`AnyVerifyingKey::required_prehash`].
    pub fn hasher(&self) -> Result<AnyMessageHasher, Error> {
        self.hasher_with_context(&[])
    }

    /// Starts a message that comes in pieces, for [`Self::sign_message_with`] or its kin.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`].
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<AnyMessageHasher, Error> {
        self.public.may_sign.and(self.public.check_mode(None))?;
        Ok(AnyMessageHasher(self.algorithm(), self.key.start(context)?))
    }

    /// Signs any form of message with the given randomness. The other signing methods end here.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`], [`Error::UnusableKey`] for a form or a use that the key does not allow,
    /// [`Error::WeakPreHash`], or in theory [`Error::TooManyAttempts`].
    pub fn sign_message_with(
        &self,
        message: &AnyMessage<'_>,
        randomness: Randomness<'_>,
    ) -> Result<AnySignature, Error> {
        self.public.may_sign.and(self.public.check_mode(message.prehash()))?;
        self.key.sign_form(&message.0, randomness)
    }

    /// Signs any form of message, hedged with 32 bytes from `rng`.
    ///
    /// # Errors
    ///
    /// Those of [`Self::sign_message_with`], or [`Error::Randomness`].
    pub fn sign_message_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &AnyMessage<'_>,
    ) -> Result<AnySignature, Error> {
        hedged(rng, |randomness| self.sign_message_with(message, randomness))
    }

    /// Signs any form of message, hedged with the system's randomness.
    ///
    /// # Errors
    ///
    /// Those of [`Self::sign_message_with_rng`].
    #[cfg(feature = "getrandom")]
    pub fn sign_message(&self, message: &AnyMessage<'_>) -> Result<AnySignature, Error> {
        self.sign_message_with_rng(&mut getrandom::SysRng, message)
    }

    /// Signs a message that is bound to a context, which the verifier must give too.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`], or [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<AnySignature, Error> {
        self.sign_message(&AnyMessage(super::message::Form::Whole { message, context }))
    }

    /// Signs without randomness: one key and message always give one signature.
    ///
    /// # Errors
    ///
    /// In theory, [`Error::TooManyAttempts`].
    pub fn sign_deterministic(&self, message: &[u8]) -> Result<AnySignature, Error> {
        self.sign_message_with(&AnyMessage::new(message), Randomness::Deterministic)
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
        Ok(self.sign_with_context(message, &[])?)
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
        Self { key: self.key.duplicate(), public: self.public.clone() }
    }
}

/// Compares the secrets in constant time. Whether the seeds are known does not count.
impl PartialEq for AnySigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.public == other.public && self.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

impl Eq for AnySigningKey {}

impl ZeroizeOnDrop for AnySigningKey {}

impl fmt::Debug for AnySigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnySigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

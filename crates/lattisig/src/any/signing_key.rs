//! A private key of any algorithm.

use alloc::boxed::Box;
use core::fmt;

use signature::rand_core::TryCryptoRng;
use signature::{KeypairRef, RandomizedSigner};
use subtle::ConstantTimeEq;
use zeroize::ZeroizeOnDrop;

use super::erased::{Private, WithOurError};
use super::{Algorithm, AnySignature, AnyVerifyingKey, SigningStream};
use crate::{Error, Randomness};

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
    public: AnyVerifyingKey,
}

impl AnySigningKey {
    pub(super) fn new(algorithm: Algorithm, key: Box<dyn Private>) -> Self {
        Self { public: AnyVerifyingKey { algorithm, key: key.public() }, key }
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

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm
    }

    /// The seed, unless the key is a composite or came from its expanded form. It is secret.
    pub fn seed(&self) -> Option<&[u8]> {
        self.key.seed()
    }

    /// The private key as its specification encodes it: the expanded key, or both halves of a
    /// composite. It is secret.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.bytes()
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
        self.key.start(context).map(SigningStream)
    }

    /// Signs a message that is bound to a context, which the verifier must give too.
    ///
    /// # Errors
    ///
    /// Those of [`Self::stream`], or [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<AnySignature, Error> {
        self.stream(context)?.chain(message).sign()
    }

    /// Signs without randomness: one key and message always give one signature.
    ///
    /// # Errors
    ///
    /// In theory, [`Error::TooManyAttempts`].
    pub fn sign_deterministic(&self, message: &[u8]) -> Result<AnySignature, Error> {
        self.stream(&[])?.chain(message).sign_with(Randomness::Deterministic)
    }
}

impl RandomizedSigner<AnySignature> for AnySigningKey {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<AnySignature> {
        Ok(self.stream(&[])?.chain(message).sign_with_rng(rng)?)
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
        Self::new(self.algorithm(), self.key.duplicate())
    }
}

/// Compares the secrets in constant time. Whether the seeds are known does not count.
impl PartialEq for AnySigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.algorithm() == other.algorithm() && self.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

impl Eq for AnySigningKey {}

impl ZeroizeOnDrop for AnySigningKey {}

impl fmt::Debug for AnySigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnySigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

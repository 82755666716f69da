//! The private key.

use core::fmt;

use lattisig_core::{PrivateKey, without_copies};
use signature::rand_core::TryCryptoRng;
use subtle::{Choice, ConstantTimeEq};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::signature_bytes::Signature;
use crate::suite::{Messages, MlDsaSuite, Private, Suite, in_place};
use crate::verifying_key::VerifyingKey;
use crate::{Error, ParameterSet, Randomness, plain};

/// A private key and its public key, of a parameter set or a composite. It is wiped on drop.
///
/// Signing is hedged unless the method's name says otherwise: fresh random bytes are hashed with the
/// key and the message, so a broken generator cannot give the key away. A generator that fails gives
/// [`Error::Randomness`].
///
/// ```
/// use lattisig::signature::{Signer, Verifier};
/// use lattisig::{MlDsa65, SigningKey};
///
/// let key = SigningKey::<MlDsa65>::generate()?;
/// let signature = key.sign(b"hello");
///
/// let restored = SigningKey::<MlDsa65>::from_bytes(key.as_bytes())?;
/// restored.verifying_key().verify(b"hello", &signature)?;
/// # Ok::<(), lattisig::Error>(())
/// ```
pub struct SigningKey<A: Suite> {
    pub(crate) private: A::Private,
    pub(crate) public: VerifyingKey<A>,
}

impl<A: Suite> SigningKey<A> {
    /// A new key, from the system's randomness.
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, Error> {
        Self::generate_with_rng(&mut getrandom::SysRng)
    }

    /// A new key, from `rng`.
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        A::Private::generate(&mut |bytes| draw(rng, bytes))
    }

    /// The key of [`Self::as_bytes`]: a seed or an expanded key, told apart by length, or both halves of a composite.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_expanded`], or for a composite [`Error::InvalidTraditionalKey`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        A::Private::from_bytes(bytes)
    }

    /// All that you need to store: the seed if it is known, else the expanded key, or both halves of a composite.
    /// It is secret.
    pub fn as_bytes(&self) -> &[u8] {
        self.seed().unwrap_or(self.private.whole())
    }

    /// The seed, unless the key is a composite or came from its expanded form. It is secret.
    pub fn seed(&self) -> Option<&[u8]> {
        self.private.seed()
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey<A> {
        &self.public
    }

    /// A copy of this key that signs faster, with tables on the heap. It pays from the second signature on, and
    /// threads can share it without locks.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn prepare(&self) -> Self {
        self.copy(true)
    }

    pub(crate) fn copy(&self, prepare: bool) -> Self {
        without_copies(|| Self { private: self.private.copy(prepare), public: self.public.clone() })
    }

    /// Starts a message that comes in pieces. Pass its [`finish`](crate::MessageHasher::finish) to
    /// [`Self::sign_message_with`] or its kin.
    pub fn hasher(&self) -> A::Hasher {
        self.private.hasher(&[]).expect("every algorithm takes the empty context")
    }

    /// Signs any form of message with the given randomness. The other signing methods end here, with its errors.
    ///
    /// # Errors
    ///
    /// [`Error::HasherOfAnotherKey`], [`Error::WeakPreHash`], or in theory [`Error::TooManyAttempts`].
    /// [`Error::InvalidTraditionalKey`] for an RSA half that fails its check of the signature.
    pub fn sign_message_with(
        &self,
        message: &A::Message<'_>,
        randomness: Randomness<'_>,
    ) -> Result<Signature<A>, Error> {
        self.private.sign(message, randomness, Signature)
    }

    /// Signs any form of message, hedged with 32 bytes from `rng`.
    pub fn sign_message_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &A::Message<'_>,
    ) -> Result<Signature<A>, Error> {
        hedged(rng, |randomness| self.sign_message_with(message, randomness))
    }

    /// Signs any form of message, hedged with the system's randomness.
    #[cfg(feature = "getrandom")]
    pub fn sign_message(&self, message: &A::Message<'_>) -> Result<Signature<A>, Error> {
        self.sign_message_with_rng(&mut getrandom::SysRng, message)
    }

    /// Signs without randomness: one key and message always give one signature.
    pub fn sign_deterministic(&self, message: &[u8]) -> Result<Signature<A>, Error> {
        self.sign_message_with(in_place(&A::Hasher::framed(None, &[], message))?, Randomness::Deterministic)
    }
}

impl<A: MlDsaSuite> SigningKey<A> {
    /// Signs a message that is bound to a context of up to 255 bytes, which the verifier must give too.
    #[cfg(feature = "getrandom")]
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<Signature<A>, Error> {
        self.sign_message(in_place(&A::Hasher::framed(None, context, message))?)
    }

    /// [`Self::hasher`] for a message that is bound to a context.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<A::Hasher, Error> {
        self.private.hasher(context)
    }
}

impl<P: ParameterSet> SigningKey<P> {
    /// The key of a seed: 32 secret random bytes, or 96 in round 2.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_seed(seed: &[u8]) -> Result<Self, Error> {
        plain::build(|backend| PrivateKey::from_seed(backend, seed))
    }

    /// A private key as its specification encodes it. The ranges of s1 and s2 are checked, and t0
    /// and tr are computed again.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::CorruptPrivateKey`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_expanded(bytes: &[u8]) -> Result<Self, Error> {
        plain::build(|backend| PrivateKey::from_expanded(backend, bytes))
    }

    /// The private key as its specification encodes it, without the seed. It is secret.
    pub fn as_expanded(&self) -> &[u8] {
        self.private.whole()
    }
}

pub(crate) fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R, bytes: &mut [u8]) -> Result<(), Error> {
    rng.try_fill_bytes(bytes).map_err(|_| Error::Randomness)
}

/// Calls `sign` with 32 fresh bytes from `rng`, and wipes them.
#[inline]
pub(crate) fn hedged<R: TryCryptoRng + ?Sized, S>(
    rng: &mut R,
    sign: impl FnOnce(Randomness<'_>) -> Result<S, Error>,
) -> Result<S, Error> {
    let mut rnd = Zeroizing::new([0; 32]);
    draw(rng, &mut *rnd)?;
    sign(Randomness::Hedged(&rnd))
}

impl<A: Suite> Clone for SigningKey<A> {
    fn clone(&self) -> Self {
        self.copy(false)
    }
}

/// Whether the seeds are known, or the keys prepared, does not count.
impl<A: Suite> ConstantTimeEq for SigningKey<A> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.private.whole().ct_eq(other.private.whole())
    }
}

impl<A: Suite> PartialEq for SigningKey<A> {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl<A: Suite> Eq for SigningKey<A> {}

impl<A: Suite> ZeroizeOnDrop for SigningKey<A> {}

impl<A: Suite> fmt::Debug for SigningKey<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

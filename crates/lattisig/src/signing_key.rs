//! The private key.

use core::fmt;

use lattisig_core::{PrivateKey, PublicKey, without_copies};
use signature::rand_core::TryCryptoRng;
use subtle::{Choice, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use crate::{Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, Randomness, Signature, VerifyingKey};

/// A private key and its public key. It holds nothing on the heap, and is wiped on drop.
///
/// Signing is hedged unless the method's name says otherwise: fresh random bytes are hashed with the
/// key and the message, so a broken generator cannot give the key away.
///
/// ```
/// use lattisig::signature::{Signer, Verifier};
/// use lattisig::{MlDsa65, SigningKey};
///
/// let key = SigningKey::<MlDsa65>::generate()?;
/// let signature = key.sign(b"hello");
///
/// // The seed is all that you need to store.
/// let restored = SigningKey::<MlDsa65>::from_seed(key.seed().unwrap())?;
/// restored.verifying_key().verify(b"hello", &signature)?;
/// # Ok::<(), lattisig::Error>(())
/// ```
pub struct SigningKey<P: ParameterSet> {
    pub(crate) private: PrivateKey<P>,
    public: VerifyingKey<P>,
}

impl<P: ParameterSet> SigningKey<P> {
    /// A new key, from the system's randomness.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, Error> {
        Self::generate_with_rng(&mut getrandom::SysRng)
    }

    /// A new key, from `rng`.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        Self::build(|backend| {
            PrivateKey::generate(backend, |seed| rng.try_fill_bytes(seed).map_err(|_| Error::Randomness))
        })
    }

    /// The key of a seed: 32 secret random bytes, or 96 in round 2.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_seed(seed: &[u8]) -> Result<Self, Error> {
        Self::build(|backend| PrivateKey::from_seed(backend, seed))
    }

    /// A private key as its specification encodes it. The ranges of s1 and s2 are checked, and t0
    /// and tr are computed again.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::CorruptPrivateKey`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_expanded(bytes: &[u8]) -> Result<Self, Error> {
        Self::build(|backend| PrivateKey::from_expanded(backend, bytes))
    }

    /// The key of a seed or of an expanded key. No set has the two of one length.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_expanded`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() == P::SEED_LEN { Self::from_seed(bytes) } else { Self::from_expanded(bytes) }
    }

    fn build(make: impl FnOnce(Backend) -> Result<(PrivateKey<P>, PublicKey<P>), Error>) -> Result<Self, Error> {
        without_copies(|| {
            make(Backend::detect()).map(|(private, public)| Self { private, public: VerifyingKey(public) })
        })
    }

    /// The seed, unless the key came from its expanded form. It is secret.
    pub fn seed(&self) -> Option<&[u8]> {
        self.private.seed()
    }

    /// The private key as its specification encodes it. It is secret.
    pub fn as_expanded(&self) -> &[u8] {
        self.private.as_expanded()
    }

    /// [`Self::as_expanded`], by the name that composite and run-time keys have for it.
    pub fn as_bytes(&self) -> &[u8] {
        self.as_expanded()
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey<P> {
        &self.public
    }

    /// Starts a message that comes in pieces. Pass its [`finish`](MessageHasher::finish) to
    /// [`sign_message`](Self::sign_message_with_rng) or its kin.
    pub fn hasher(&self) -> MessageHasher<P> {
        self.private.hasher(Backend::detect())
    }

    /// Signs any form of message with the given randomness. The other signing methods end here.
    ///
    /// # Errors
    ///
    /// [`Error::HasherOfAnotherKey`], [`Error::WeakPreHash`], or in theory [`Error::TooManyAttempts`].
    pub fn sign_message_with(
        &self,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
    ) -> Result<Signature<P>, Error> {
        let backend = Backend::detect();
        // The largest sets' tables would leave a caller nothing of the 128 KiB that musl gives a thread.
        #[cfg(feature = "std")]
        if size_of::<crate::SigningTables<P>>() > 64 << 10 {
            let mut tables = bytemuck::zeroed_box();
            self.private.prepare(backend, &mut tables);
            return self.private.sign_prepared(backend, &tables, message, randomness).map(Signature);
        }
        self.private.sign(backend, message, randomness).map(Signature)
    }
}

impl<P: MlDsa> SigningKey<P> {
    /// [`Self::hasher`] for a message that is bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        self.private.hasher_with_context(Backend::detect(), context)
    }
}

crate::signing::signing_methods!(SigningKey<P>);

impl<P: ParameterSet> Clone for SigningKey<P> {
    fn clone(&self) -> Self {
        without_copies(|| Self { private: self.private.clone(), public: self.public.clone() })
    }
}

/// Two keys are equal if their expanded forms are, whether or not their seeds are known.
impl<P: ParameterSet> ConstantTimeEq for SigningKey<P> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.private.ct_eq(&other.private)
    }
}

impl<P: ParameterSet> PartialEq for SigningKey<P> {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl<P: ParameterSet> Eq for SigningKey<P> {}

impl<P: ParameterSet> ZeroizeOnDrop for SigningKey<P> {}

impl<P: ParameterSet> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

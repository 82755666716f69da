//! The private key, and its tables.

use core::convert::identity;
use core::fmt;

use subtle::{Choice, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use crate::algorithms::keygen;
use crate::algorithms::sign::Signer;
use crate::algorithms::signing_tables::{Tables, transform_all_t0};
use crate::message::{Digest, known_tr};
use crate::poly::NttPoly;
use crate::randomness::check_drawn;
use crate::secret::{wipe, without_copies};
use crate::sets::steps;
use crate::{Backend, ByteArray, Error, Item, Message, MessageHasher, ParameterSet, PublicKey, Randomness};

/// An expanded private key that is known to be consistent, and its seed if that is known. Wiped on
/// drop.
///
/// ```
/// use lattisig_core::{Backend, Message, MlDsa65, PrivateKey, Randomness};
///
/// let backend = Backend::detect();
/// let (seed, rnd) = ([1; 32], [2; 32]); // Draw both from a secure generator.
/// let (private, public) = PrivateKey::<MlDsa65>::from_seed(backend, &seed)?;
/// let message = Message::new(b"hello");
/// let signature = private.sign(backend, &message, Randomness::Hedged(&rnd))?;
/// public.verify(backend, &message, &signature)?;
/// # Ok::<(), lattisig_core::Error>(())
/// ```
pub struct PrivateKey<P: ParameterSet> {
    expanded: P::PrivateKeyBytes,
    seed: P::SeedBytes,
    has_seed: bool,
}

impl<P: ParameterSet> PrivateKey<P> {
    /// The key pair of a seed of [`ParameterSet::SEED_LEN`] secret random bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_seed(backend: Backend, seed: &[u8]) -> Result<(Self, PublicKey<P>), Error> {
        Item::Seed.check::<P>(seed)?;
        Self::build(|key, public| {
            key.seed.as_mut().copy_from_slice(seed);
            key.has_seed = true;
            keygen::generate::<P>(steps::<P>(backend), seed, key.expanded.as_mut(), public)
        })
    }

    /// A new key pair, from the seed that `fill` draws. A seed that SKCN cannot use is drawn again.
    ///
    /// # Errors
    ///
    /// Those of `fill`, or [`Error::Randomness`] if it is stuck on one value or gives only unusable seeds.
    pub fn generate(
        backend: Backend,
        mut fill: impl FnMut(&mut [u8]) -> Result<(), Error>,
    ) -> Result<(Self, PublicKey<P>), Error> {
        Self::build(|key, public| {
            key.has_seed = true;
            // A working generator gives 8 unusable seeds in a row with a probability below 2⁻²⁵⁶.
            for _ in 0..8 {
                fill(key.seed.as_mut())?;
                check_drawn(key.seed.as_ref())?;
                match keygen::generate::<P>(steps::<P>(backend), key.seed.as_ref(), key.expanded.as_mut(), public) {
                    Err(Error::UnusableMatrixSeed) => {}
                    result => return result,
                }
            }
            Err(Error::Randomness)
        })
    }

    /// The key pair of a private key as its specification encodes it. The ranges of s1 and s2 are
    /// checked, and t0 and tr are computed again, which takes as long as making a key.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::CorruptPrivateKey`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_expanded(backend: Backend, expanded: &[u8]) -> Result<(Self, PublicKey<P>), Error> {
        Item::PrivateKey.check::<P>(expanded)?;
        Self::build(|key, public| keygen::load::<P>(steps::<P>(backend), expanded, key.expanded.as_mut(), public))
    }

    fn build(fill: impl FnOnce(&mut Self, &mut [u8]) -> Result<(), Error>) -> Result<(Self, PublicKey<P>), Error> {
        without_copies(|| {
            let mut key = Self { expanded: ByteArray::ZERO, seed: ByteArray::ZERO, has_seed: false };
            let mut public = PublicKey::<P>(ByteArray::ZERO);
            fill(&mut key, public.0.as_mut())?;
            Ok((key, public))
        })
    }

    /// The seed, unless the key came from its expanded form.
    pub fn seed(&self) -> Option<&[u8]> {
        self.has_seed.then_some(self.seed.as_ref())
    }

    /// The private key as its specification encodes it.
    pub fn as_expanded(&self) -> &[u8] {
        self.expanded.as_ref()
    }

    fn tr(&self) -> &[u8] {
        P::PARAMS.private.tr.of(self.as_expanded())
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self, backend: Backend) -> MessageHasher<P> {
        MessageHasher::new(backend, known_tr(self.tr()), &Message::new(&[]))
    }

    /// Signs, with the key's tables on the stack.
    ///
    /// # Errors
    ///
    /// [`Error::HasherOfAnotherKey`], [`Error::WeakPreHash`], or in theory [`Error::TooManyAttempts`].
    pub fn sign(
        &self,
        backend: Backend,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
    ) -> Result<P::SignatureBytes, Error> {
        self.sign_as(backend, None, message, randomness, identity)
    }

    /// For `lattisig`: wrapping the signature afterwards would take the stack of another copy.
    #[doc(hidden)]
    #[inline]
    pub fn sign_as<S>(
        &self,
        backend: Backend,
        tables: Option<&SigningTables<P>>,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        wrap: impl FnOnce(P::SignatureBytes) -> S,
    ) -> Result<S, Error> {
        match tables {
            Some(tables) => self.signer(backend, tables)?.sign(message, randomness, wrap),
            None => self.sign_unprepared(backend, message, randomness, wrap),
        }
    }

    // Inlined, the tables would stay in the caller's frame through its other calls.
    #[inline(never)]
    fn sign_unprepared<S>(
        &self,
        backend: Backend,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        wrap: impl FnOnce(P::SignatureBytes) -> S,
    ) -> Result<S, Error> {
        let (steps, private) = (steps::<P>(backend), self.as_expanded());
        let mut tables: Tables<P> = const { bytemuck::zeroed() };
        tables.fill(steps, private)?;
        Signer { steps, private, tables: &tables, t0_hat: None }.sign(message, randomness, wrap)
    }

    /// Fills `tables` in place, for [`Self::sign_prepared`].
    pub fn prepare(&self, backend: Backend, tables: &mut SigningTables<P>) {
        transform_all_t0::<P>(steps::<P>(backend), self.as_expanded(), tables.t0_hat.as_mut());
        // The matrix was sampled once when the key was made, so this succeeds.
        tables.filled = tables.tables.fill(steps::<P>(backend), self.as_expanded()).is_ok();
        tables.tr[..self.tr().len()].copy_from_slice(self.tr());
    }

    /// [`Self::sign`] without the work that depends on the key alone.
    ///
    /// # Errors
    ///
    /// [`Error::NotPrepared`] if `tables` are not this key's.
    pub fn sign_prepared(
        &self,
        backend: Backend,
        tables: &SigningTables<P>,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
    ) -> Result<P::SignatureBytes, Error> {
        self.sign_as(backend, Some(tables), message, randomness, identity)
    }

    #[inline]
    pub(crate) fn signer<'a>(&'a self, backend: Backend, tables: &'a SigningTables<P>) -> Result<Signer<'a, P>, Error> {
        if !tables.filled || !tables.tr.starts_with(self.tr()) {
            return Err(Error::NotPrepared);
        }
        let (private, t0_hat) = (self.as_expanded(), Some(tables.t0_hat.as_ref()));
        Ok(Signer { steps: steps::<P>(backend), private, tables: &tables.tables, t0_hat })
    }

    /// Starts a message that comes in pieces, bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::NoContext`] for a set that is not ML-DSA.
    pub fn hasher_with_context(&self, backend: Backend, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        Ok(MessageHasher::new(backend, known_tr(self.tr()), &Message::framed(None, context, &[])?))
    }
}

/// Compares the expanded keys, so it does not matter whether the seed is known.
impl<P: ParameterSet> ConstantTimeEq for PrivateKey<P> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.as_expanded().ct_eq(other.as_expanded())
    }
}

// A derived clone would leave parts of the seed where `memcpy` saves registers.
impl<P: ParameterSet> Clone for PrivateKey<P> {
    fn clone(&self) -> Self {
        without_copies(|| Self { ..*self })
    }
}

impl<P: ParameterSet> Drop for PrivateKey<P> {
    fn drop(&mut self) {
        wipe(&mut self.expanded);
        wipe(&mut self.seed);
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for PrivateKey<P> {}

impl<P: ParameterSet> fmt::Debug for PrivateKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PrivateKey<{}>(..)", P::NAME)
    }
}

/// Storage for a private key's matrix and secret vectors: 26, 44 and 74 KiB for the ML-DSA sets.
/// It is filled in place, so it can be a `static`. The secrets are wiped on drop.
///
/// ```
/// use lattisig_core::{Backend, Message, MlDsa44, PrivateKey, Randomness, SigningTables};
///
/// let backend = Backend::detect();
/// let (private, public) = PrivateKey::<MlDsa44>::from_seed(backend, &[1; 32])?;
/// let mut tables = SigningTables::new();
/// private.prepare(backend, &mut tables);
/// let message = Message::new(b"hello");
/// let signature = private.sign_prepared(backend, &tables, &message, Randomness::Deterministic)?;
/// public.verify(backend, &message, &signature)?;
/// # Ok::<(), lattisig_core::Error>(())
/// ```
pub struct SigningTables<P: ParameterSet> {
    tables: Tables<P>,
    t0_hat: P::K<NttPoly>,
    /// Of the key that filled them.
    tr: Digest,
    filled: bool,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> bytemuck::Zeroable for SigningTables<P> {}

impl<P: ParameterSet> SigningTables<P> {
    /// Empty tables.
    #[inline(always)]
    pub const fn new() -> Self {
        const { bytemuck::zeroed() }
    }

    /// Wipes the secrets, for tables that are never dropped.
    pub fn clear(&mut self) {
        self.tables.wipe();
        wipe(&mut self.t0_hat);
        self.filled = false;
    }
}

impl<P: ParameterSet> Default for SigningTables<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: ParameterSet> Drop for SigningTables<P> {
    fn drop(&mut self) {
        wipe(&mut self.t0_hat);
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for SigningTables<P> {}

impl<P: ParameterSet> fmt::Debug for SigningTables<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SigningTables<{}>(..)", P::NAME)
    }
}

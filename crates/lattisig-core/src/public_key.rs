//! The public key, and its tables.

use core::fmt;

use crate::algorithms::verify::{self, Job, Key, verify_each};
use crate::message::{known_tr, tr_of};
use crate::sets::steps;
use crate::{Backend, ByteArray, Error, Item, Message, MessageHasher, ParameterSet};

/// A public key: its bytes and nothing else.
///
/// ```
/// use lattisig_core::{Backend, Error, Message, MlDsa65, PrivateKey, PublicKey, Randomness};
///
/// let backend = Backend::detect();
/// let (private, public) = PrivateKey::<MlDsa65>::from_seed(backend, &[1; 32])?;
/// let signature = private.sign(backend, &Message::new(b"yes"), Randomness::Deterministic)?;
///
/// let public = PublicKey::<MlDsa65>::from_bytes(public.as_bytes())?;
/// assert_eq!(public.verify(backend, &Message::new(b"yes"), &signature), Ok(()));
/// assert_eq!(public.verify(backend, &Message::new(b"no"), &signature), Err(Error::InvalidSignature));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey<P: ParameterSet>(pub(crate) P::PublicKeyBytes);

impl<P: ParameterSet> PublicKey<P> {
    /// Any bytes of the right length are a key, as in FIPS 204, even a [blank one](Error::BlankKey). An SKCN key
    /// whose matrix cannot be sampled is refused when it is used.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Item::PublicKey.check::<P>(bytes)?;
        let mut key = Self(ByteArray::ZERO);
        key.0.as_mut().copy_from_slice(bytes);
        Ok(key)
    }

    /// The key as its specification encodes it.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self, backend: Backend) -> MessageHasher<P> {
        MessageHasher::new(backend, tr_of::<P, _>(self.as_bytes()), &Message::new(&[]))
    }

    /// Verifies a signature.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`], [`Error::MalformedSignature`], [`Error::Length`], or for SKCN
    /// [`Error::UnusableMatrixSeed`].
    pub fn verify(&self, backend: Backend, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        verify_one(backend, Ok(Key::Bytes(self.as_bytes())), message, signature)
    }

    /// Fills `tables` in place. They then verify as this key does.
    pub fn prepare(&self, backend: Backend, tables: &mut VerifyingTables<P>) {
        tables.usable = tables.tables.fill(steps::<P>(backend), self.as_bytes()).is_ok();
        tables.filled = true;
    }

    /// Starts a message that comes in pieces, bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::NoContext`] for a set that is not ML-DSA.
    pub fn hasher_with_context(&self, backend: Backend, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        Ok(MessageHasher::new(backend, tr_of::<P, _>(self.as_bytes()), &Message::framed(None, context, &[])?))
    }
}

#[inline(never)]
pub(crate) fn verify_one<P: ParameterSet>(
    backend: Backend,
    key: Result<Key<'_, P>, Error>,
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    let steps = steps::<P>(backend);
    let [verdict] = verify_each(steps, &mut [Job::new(steps, key, message, signature)]);
    verdict
}

impl<P: ParameterSet> fmt::Debug for PublicKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey<{}>(", P::NAME)?;
        self.as_bytes().iter().take(8).try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str("..)")
    }
}

/// Storage for a public key's matrix and transformed t1: 20, 36 and 64 KiB for the ML-DSA sets. It
/// is filled in place, so it can be a `static`.
///
/// ```
/// use lattisig_core::{Backend, Message, MlDsa44, PrivateKey, Randomness, VerifyingTables};
///
/// let backend = Backend::detect();
/// let (private, public) = PrivateKey::<MlDsa44>::from_seed(backend, &[1; 32])?;
/// let signature = private.sign(backend, &Message::new(b"hello"), Randomness::Deterministic)?;
///
/// let mut tables = VerifyingTables::new();
/// public.prepare(backend, &mut tables);
/// tables.verify(backend, &Message::new(b"hello"), &signature)?;
/// # Ok::<(), lattisig_core::Error>(())
/// ```
pub struct VerifyingTables<P: ParameterSet> {
    tables: verify::Tables<P>,
    filled: bool,
    usable: bool,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> bytemuck::Zeroable for VerifyingTables<P> {}

impl<P: ParameterSet> VerifyingTables<P> {
    /// Empty tables.
    #[inline(always)]
    pub const fn new() -> Self {
        const { bytemuck::zeroed() }
    }

    #[inline]
    pub(crate) fn key(&self) -> Result<Key<'_, P>, Error> {
        match (self.filled, self.usable) {
            (false, _) => Err(Error::NotPrepared),
            (true, false) => Err(Error::UnusableMatrixSeed),
            (true, true) => Ok(Key::Tables(&self.tables)),
        }
    }

    /// [`PublicKey::hasher`], without hashing the key again.
    ///
    /// # Errors
    ///
    /// [`Error::NotPrepared`] for empty tables.
    pub fn hasher(&self, backend: Backend) -> Result<MessageHasher<P>, Error> {
        self.hasher_after(backend, &Message::new(&[]))
    }

    fn hasher_after(&self, backend: Backend, start: &Message<'_, P>) -> Result<MessageHasher<P>, Error> {
        // Their tr is zero, so μ would be bound to no key.
        self.filled.then(|| MessageHasher::new(backend, known_tr(self.tables.tr()), start)).ok_or(Error::NotPrepared)
    }

    /// [`PublicKey::verify`] without the work that depends on the key alone.
    ///
    /// # Errors
    ///
    /// Those of [`PublicKey::verify`], and [`Error::NotPrepared`] for empty tables.
    pub fn verify(&self, backend: Backend, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        verify_one(backend, self.key(), message, signature)
    }

    /// [`PublicKey::hasher_with_context`], without hashing the key again.
    ///
    /// # Errors
    ///
    /// The same, or [`Error::NotPrepared`] for empty tables.
    pub fn hasher_with_context(&self, backend: Backend, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        self.hasher_after(backend, &Message::framed(None, context, &[])?)
    }
}

impl<P: ParameterSet> Default for VerifyingTables<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: ParameterSet> fmt::Debug for VerifyingTables<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingTables<{}>(..)", P::NAME)
    }
}

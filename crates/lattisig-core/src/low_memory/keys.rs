//! The public face of the low-memory path.

use core::fmt;
use core::marker::PhantomData;

use super::keygen::{check, generate};
use super::{Signing, Verdict, checks, sign, verify};
use crate::message::{known_tr, tr_of};
use crate::params::SEED_LEN;
use crate::schemes::hash;
use crate::secret::Secret;
use crate::{Backend, Error, Item, Message, MessageHasher, MlDsa, ParameterSet, Randomness};

/// Writes the expanded private key and the public key of `seed`. The caller wipes `private` when it
/// is done with it.
///
/// # Errors
///
/// [`Error::Length`] for any of the three, or for SKCN [`Error::UnusableMatrixSeed`]. No secret is
/// then left in `private`.
pub fn keygen<'a, P: ParameterSet>(
    seed: &[u8],
    private: &'a mut [u8],
    public: &mut [u8],
) -> Result<SigningKeyRef<'a, P>, Error> {
    generate::<P>(&mut { Backend::PORTABLE }, seed, private, Some(public))?;
    Ok(SigningKeyRef::checked(private))
}

/// Writes the public key of `seed`. The expanded key is on the stack meanwhile.
///
/// # Errors
///
/// As [`keygen()`].
pub fn public_key_from_seed<P: ParameterSet>(seed: &[u8], public: &mut [u8]) -> Result<(), Error> {
    let mut private = Secret::<P::PrivateKeyBytes>::ZERO;
    keygen::<P>(seed, private.as_mut(), public).map(drop)
}

/// Signs on a device that stores only its seed. The expanded key is on the stack meanwhile.
///
/// # Errors
///
/// As [`keygen()`] and [`SigningKeyRef::sign`].
pub fn sign_from_seed<P: ParameterSet>(
    seed: &[u8],
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    sign::sign_from_seed(&mut { Backend::PORTABLE }, seed, message, randomness, signature)
}

/// The known-answer test for power-on: makes a fixed key, signs, verifies, and refuses another message.
///
/// It needs the stack of [`sign_from_seed`] and of a signature.
///
/// # Errors
///
/// [`Error::FaultDetected`].
pub fn self_test<P: MlDsa>() -> Result<(), Error> {
    checks::self_test::<P>(&mut { Backend::PORTABLE })
}

/// A borrowed expanded private key that is known to be consistent.
///
/// ```
/// use lattisig_core::low_memory::{self, SigningKeyRef};
/// use lattisig_core::{Message, MlDsa44, ParameterSet, Randomness};
///
/// let mut private = [0; MlDsa44::PRIVATE_KEY_LEN];
/// let mut public = [0; MlDsa44::PUBLIC_KEY_LEN];
/// low_memory::keygen::<MlDsa44>(&[1; 32], &mut private, &mut public)?;
///
/// let key = SigningKeyRef::<MlDsa44>::from_expanded(&private)?;
/// let mut signature = [0; MlDsa44::SIGNATURE_LEN];
/// key.sign(&Message::new(b"challenge"), Randomness::Deterministic, &mut signature)?;
/// # Ok::<(), lattisig_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct SigningKeyRef<'a, P> {
    pub(super) expanded: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> SigningKeyRef<'a, P> {
    /// For `lattisig-c`, which keeps what [`keygen()`] wrote in a struct of its own. Nothing is checked.
    #[doc(hidden)]
    pub fn from_keygen(expanded: &'a P::PrivateKeyBytes) -> Self {
        Self { expanded: expanded.as_ref(), set: PhantomData }
    }

    /// Checks the key, which takes as long as making it. Keep the result to sign many times.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::CorruptPrivateKey`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_expanded(expanded: &'a [u8]) -> Result<Self, Error> {
        check::<P>(&mut { Backend::PORTABLE }, expanded, None)?;
        Ok(Self::checked(expanded))
    }

    pub(super) fn checked(expanded: &'a [u8]) -> Self {
        Self { expanded, set: PhantomData }
    }

    /// Computes the public key again.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn write_public_key(&self, public: &mut [u8]) -> Result<(), Error> {
        check::<P>(&mut { Backend::PORTABLE }, self.expanded, Some(public))
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self) -> MessageHasher<P> {
        self.hasher_after(&Message::new(&[]))
    }

    #[inline]
    fn hasher_after(&self, start: &Message<'_, P>) -> MessageHasher<P> {
        MessageHasher::new(Backend::PORTABLE, known_tr(P::PARAMS.private.tr.of(self.expanded)), start)
    }

    /// Writes a signature. Until the call returns, the buffer holds parts of rejected attempts, which
    /// are secret: do not let another task or a peripheral read it meanwhile.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::HasherOfAnotherKey`], [`Error::WeakPreHash`], or in theory
    /// [`Error::TooManyAttempts`], after which the buffer is zero.
    pub fn sign(
        &self,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.start_signing(message, randomness).finish(&mut { Backend::PORTABLE }, signature)
    }

    /// [`Self::sign`], a few attempts at a time.
    #[inline(always)]
    pub fn start_signing<'s>(&self, message: &'s Message<'_, P>, randomness: Randomness<'s>) -> Signing<'s, P>
    where
        'a: 's,
    {
        Signing::new(self.expanded, message, randomness)
    }

    /// [`Self::sign`], but the signature is let out only if it verifies under `public`. One that a fault
    /// has damaged can give away the key.
    ///
    /// # Errors
    ///
    /// As [`Self::sign`], or [`Error::FaultDetected`], after which the buffer is zero.
    pub fn sign_checked(
        &self,
        public: &VerifyingKeyRef<'_, P>,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        checks::sign_checked(&mut { Backend::PORTABLE }, self.expanded, public.bytes, message, randomness, signature)
    }

    /// Tests a new key pair by signing and verifying. The signature is on the stack meanwhile.
    ///
    /// # Errors
    ///
    /// [`Error::FaultDetected`].
    pub fn pairwise_test(&self, public: &VerifyingKeyRef<'_, P>) -> Result<(), Error> {
        checks::pairwise_test::<P>(&mut { Backend::PORTABLE }, self.expanded, public.bytes)
    }
}

impl<P: MlDsa> SigningKeyRef<'_, P> {
    /// Starts a message that comes in pieces, bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        Ok(self.hasher_after(&Message::with_context(&[], context)?))
    }
}

impl<P: ParameterSet> fmt::Debug for SigningKeyRef<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SigningKeyRef<{}>(..)", P::NAME)
    }
}

/// Refuses a public key whose t1 is erased or zeroed memory.
///
/// # Errors
///
/// [`Error::BlankKey`].
#[inline(always)]
pub fn check_not_blank(public: &[u8]) -> Result<(), Error> {
    if is_blank(public.get(SEED_LEN..).unwrap_or_default()) { Err(Error::BlankKey) } else { Ok(()) }
}

/// With a coefficient of t1 all zeros or all ones, t1·2ᵈ is small mod q, so z = 0 passes. Pages may be of either kind.
#[inline(always)]
pub(super) fn is_blank(t1: &[u8]) -> bool {
    t1.iter().all(|&byte| byte == 0 || byte == 0xff)
}

/// A borrowed public key. See the [module's example](super).
#[derive(Clone, Copy)]
pub struct VerifyingKeyRef<'a, P> {
    pub(super) bytes: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> VerifyingKeyRef<'a, P> {
    /// Takes any bytes of the right length but a blank key, whose t1 is erased or zeroed memory. That is what a
    /// device holds before it is provisioned, and anyone can sign for it.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] or [`Error::BlankKey`].
    #[inline]
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let key = Self::even_if_blank(bytes)?;
        check_not_blank(bytes).map(|()| key)
    }

    /// For this project's tests, which need such a key to craft signatures.
    #[doc(hidden)]
    #[inline]
    pub fn even_if_blank(bytes: &'a [u8]) -> Result<Self, Error> {
        Item::PublicKey.check::<P>(bytes)?;
        Ok(Self { bytes, set: PhantomData })
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self) -> MessageHasher<P> {
        MessageHasher::new(Backend::PORTABLE, tr_of::<P, _>(self.bytes), &Message::new(&[]))
    }

    /// Verifies a signature. It and the key are read more than once, so neither may lie in memory that an attacker
    /// could change during the call. For a key in external flash, use [`PinnedKey`](super::PinnedKey).
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`], [`Error::MalformedSignature`], [`Error::Length`], or for SKCN
    /// [`Error::UnusableMatrixSeed`].
    pub fn verify(&self, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        verify::verify(&mut { Backend::PORTABLE }, self.bytes, message, signature)
    }

    /// [`Self::verify`], so that no single instruction skipped within it turns a refusal into acceptance.
    /// Accepting takes twice as long.
    ///
    /// The message was made only once, before this call, and a skip there could shorten it. To protect that
    /// too, make it inside [`Verdict::of`].
    #[inline(always)]
    pub fn verify_hardened(&self, message: &Message<'_, P>, signature: &[u8]) -> Verdict {
        // A skip could have passed over the test for a blank key, so each run makes it again.
        Verdict::of(|| Self::from_bytes(self.bytes)?.verify(message, signature))
    }
}

impl<P: MlDsa> VerifyingKeyRef<'_, P> {
    /// The hash by which a [`PinnedKey`](super::PinnedKey) knows this key.
    pub fn pin(&self) -> [u8; 64] {
        let mut pin = [0; 64];
        hash(&mut { Backend::PORTABLE }, &[self.bytes], &mut [&mut pin]);
        pin
    }

    /// Starts a message that comes in pieces, bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        Ok(MessageHasher::new(Backend::PORTABLE, tr_of::<P, _>(self.bytes), &Message::with_context(&[], context)?))
    }
}

impl<P: ParameterSet> fmt::Debug for VerifyingKeyRef<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKeyRef<{}>(..)", P::NAME)
    }
}

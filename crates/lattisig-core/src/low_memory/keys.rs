//! The public face of the low-memory path.

use core::fmt;
use core::marker::PhantomData;

use zeroize::Zeroize;

use super::keygen::{check, generate};
use super::{sign, verify};
use crate::message::{known_tr, tr_of};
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
    Item::Seed.check::<P>(seed)?;
    Item::PrivateKey.check::<P>(private)?;
    Item::PublicKey.check::<P>(public)?;
    generate::<P>(seed, private, Some(public)).inspect_err(|_| private.zeroize())?;
    Ok(SigningKeyRef { expanded: private, set: PhantomData })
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
    Item::Seed.check::<P>(seed)?;
    Item::Signature.check::<P>(signature)?;
    let mut private = Secret::<P::PrivateKeyBytes>::ZERO;
    generate::<P>(seed, private.as_mut(), None)?;
    SigningKeyRef { expanded: private.as_ref(), set: PhantomData }.sign(message, randomness, signature)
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
    expanded: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> SigningKeyRef<'a, P> {
    /// Checks the key, which takes as long as making it. Keep the result to sign many times.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::CorruptPrivateKey`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn from_expanded(expanded: &'a [u8]) -> Result<Self, Error> {
        Item::PrivateKey.check::<P>(expanded)?;
        check::<P>(expanded, None)?;
        Ok(Self { expanded, set: PhantomData })
    }

    /// Computes the public key again.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn write_public_key(&self, public: &mut [u8]) -> Result<(), Error> {
        Item::PublicKey.check::<P>(public)?;
        check::<P>(self.expanded, Some(public))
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
    /// [`Error::Length`], or in theory [`Error::TooManyAttempts`], after which the buffer is zero.
    pub fn sign(
        &self,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        Item::Signature.check::<P>(signature)?;
        sign::sign(self.expanded, message, randomness, signature).inspect_err(|_| signature.zeroize())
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

/// A borrowed public key. See the [module's example](super).
#[derive(Clone, Copy)]
pub struct VerifyingKeyRef<'a, P> {
    bytes: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> VerifyingKeyRef<'a, P> {
    /// Any bytes of the right length are a key.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    #[inline]
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Item::PublicKey.check::<P>(bytes)?;
        Ok(Self { bytes, set: PhantomData })
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self) -> MessageHasher<P> {
        MessageHasher::new(Backend::PORTABLE, tr_of::<P, _>(self.bytes), &Message::new(&[]))
    }

    /// Verifies a signature. It and the key are read more than once, so copy them out of any memory
    /// that an attacker could change during the call, such as external flash.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`], [`Error::MalformedSignature`], [`Error::Length`], or for SKCN
    /// [`Error::UnusableMatrixSeed`].
    pub fn verify(&self, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        Item::Signature.check::<P>(signature)?;
        verify::verify(self.bytes, message, signature)
    }
}

impl<P: MlDsa> VerifyingKeyRef<'_, P> {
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

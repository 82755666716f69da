//! A public key that the device knows only by its hash, and that streams past the verifier.

use core::fmt;
use core::marker::PhantomData;

use super::keys::is_blank;
use super::steps;
use super::verify::{Key, verify};
use crate::backend::N;
use crate::message::{Digest, known_tr};
use crate::params::SEED_LEN;
use crate::poly::Poly;
use crate::streams::{Permute, Sponge};
use crate::{Backend, Error, Message, MessageHasher, MlDsa};

/// A public key that lies in memory that you cannot trust or borrow, such as an external flash chip.
///
/// The device keeps only the key's *pin*: its 64 bytes of SHAKE-256, which FIPS 204 calls tr.
/// [`VerifyingKeyRef::pin`](super::VerifyingKeyRef::pin) gives it, and `lattisig inspect` prints it.
///
/// ```
/// use lattisig_core::low_memory::{self, PinnedKey, VerifyingKeyRef};
/// use lattisig_core::{Message, MlDsa65, ParameterSet, Randomness};
///
/// let (mut chip, mut signature) = ([0; MlDsa65::PUBLIC_KEY_LEN], [0; MlDsa65::SIGNATURE_LEN]);
/// let message = Message::<MlDsa65>::new(b"an image");
/// low_memory::public_key_from_seed::<MlDsa65>(&[1; 32], &mut chip)?;
/// low_memory::sign_from_seed(&[1; 32], &message, Randomness::Deterministic, &mut signature)?;
/// let pin = VerifyingKeyRef::<MlDsa65>::from_bytes(&chip)?.pin();
///
/// // On the device:
/// let read = |offset: usize, buffer: &mut [u8]| {
///     buffer.copy_from_slice(&chip[offset..][..buffer.len()]);
///     Ok::<(), ()>(())
/// };
/// PinnedKey::new(&pin).verify(read, &message, &signature)?;
/// # Ok::<(), lattisig_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct PinnedKey<'a, P> {
    pub(super) pin: &'a Digest,
    set: PhantomData<P>,
}

impl<'a, P: MlDsa> PinnedKey<'a, P> {
    /// Takes the pin, from memory that an attacker cannot change. An erased or zeroed one matches no key.
    pub const fn new(pin: &'a [u8; 64]) -> Self {
        Self { pin, set: PhantomData }
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self) -> MessageHasher<P> {
        MessageHasher::new(Backend::PORTABLE, known_tr(self.pin), &Message::new(&[]))
    }

    /// Starts a message that comes in pieces, bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        Ok(MessageHasher::new(Backend::PORTABLE, known_tr(self.pin), &Message::with_context(&[], context)?))
    }

    /// Verifies a signature, which counts only if the key that was read has this pin.
    ///
    /// `read(offset, buffer)` fills the buffer with the key's bytes from that offset on. It is asked for each byte at
    /// most once, and in order. Offsets and lengths are multiples of 32.
    ///
    /// The signature is read more than once, so copy it to RAM first.
    ///
    /// # Errors
    ///
    /// [`Error::KeyNotRead`], [`Error::NotThePinnedKey`], [`Error::BlankKey`], [`Error::InvalidSignature`],
    /// [`Error::MalformedSignature`] or [`Error::Length`].
    pub fn verify<E>(
        &self,
        read: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
        message: &Message<'_, P>,
        signature: &[u8],
    ) -> Result<(), Error> {
        self.verify_with(&mut { Backend::PORTABLE }, read, message, signature)
    }

    // Inlined, the stream would stay on the stack while the caller hashes its message.
    #[inline(never)]
    pub(super) fn verify_with<E>(
        &self,
        keccak: &mut impl Permute,
        read: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
        message: &Message<'_, P>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let mut key = Stream { pin: self.pin, read, rho: [0; SEED_LEN], hash: Sponge::H, is_blank: true };
        (key.read)(0, &mut key.rho).map_err(|_| Error::KeyNotRead(0))?;
        key.hash.absorb(keccak, &key.rho);
        match verify(keccak, &mut key, message, signature) {
            // Only these two come after the key's last byte.
            verdict @ (Ok(()) | Err(Error::InvalidSignature)) => key.check(keccak).and(verdict),
            refusal => refusal,
        }
    }
}

impl<P: MlDsa> fmt::Debug for PinnedKey<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PinnedKey<{}>(..)", P::NAME)
    }
}

/// A key that is being read. The bytes that are hashed are the very ones that are used.
struct Stream<'a, R> {
    pin: &'a Digest,
    read: R,
    rho: [u8; SEED_LEN],
    hash: Sponge,
    /// Of t1 so far.
    is_blank: bool,
}

impl<R> Stream<'_, R> {
    #[inline(never)]
    fn check(&mut self, keccak: &mut impl Permute) -> Result<(), Error> {
        self.hash.pad();
        if self.is_blank {
            Err(Error::BlankKey)
        } else if self.hash.squeeze_some(keccak).iter().take(self.pin.len()).eq(self.pin) {
            Ok(())
        } else {
            Err(Error::NotThePinnedKey)
        }
    }
}

/// The coefficients of t1 in one read, at ten bits each. A whole row would deepen the stack.
const PIECE: usize = N / 2;

impl<P: MlDsa, E, R: FnMut(usize, &mut [u8]) -> Result<(), E>> Key<P> for &mut Stream<'_, R> {
    #[inline(always)]
    fn absorb_tr(&self, keccak: &mut impl Permute, hash: &mut Sponge) {
        hash.absorb(keccak, self.pin);
    }

    #[inline(always)]
    fn rho(&self) -> &[u8] {
        &self.rho
    }

    #[inline(never)]
    fn unpack_t1(&mut self, keccak: &mut impl Permute, i: usize, t1: &mut Poly) -> Result<(), Error> {
        let (steps, mut bytes) = (steps::<P>(), [0; PIECE * 10 / 8]);
        let mut offset = SEED_LEN + i * steps.p.codes.t1.poly_len();
        for t1 in t1.as_chunks_mut::<PIECE>().0 {
            (self.read)(offset, &mut bytes).map_err(|_| Error::KeyNotRead(offset))?;
            self.hash.absorb(keccak, &bytes);
            self.is_blank &= is_blank(&bytes);
            steps.backend.unpack(steps.p.codes.t1, &bytes, t1);
            offset += bytes.len();
        }
        Ok(())
    }
}

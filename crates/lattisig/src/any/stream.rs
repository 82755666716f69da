//! Messages that come in pieces, for the run-time keys.

use core::fmt;

use signature::rand_core::TryCryptoRng;

use crate::signing::hedged;
use crate::{AnyMessageHasher, AnySignature, AnySigningKey, AnyVerifyingKey, Error, Randomness};

/// A message on its way to a signature, in constant memory. See
/// [`AnySigningKey::stream`](crate::AnySigningKey::stream).
#[must_use = "nothing is signed until the stream is finished"]
pub struct SigningStream<'a>(pub(super) Stream<'a, AnySigningKey>);

/// A message on its way to a verdict, in constant memory. See
/// [`AnyVerifyingKey::stream`](crate::AnyVerifyingKey::stream).
#[must_use = "nothing is verified until the stream is finished"]
pub struct VerifyingStream<'a>(pub(super) Stream<'a, AnyVerifyingKey>);

pub(super) struct Stream<'a, K> {
    pub key: &'a K,
    pub hasher: AnyMessageHasher,
}

impl SigningStream<'_> {
    /// Signs the message, hedged with the system's randomness.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn sign(self) -> Result<AnySignature, Error> {
        self.sign_with_rng(&mut getrandom::SysRng)
    }

    /// Signs the message, hedged with 32 bytes from `rng`.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn sign_with_rng<R: TryCryptoRng + ?Sized>(self, rng: &mut R) -> Result<AnySignature, Error> {
        hedged(rng, |randomness| self.sign_with(randomness))
    }

    /// Signs the message with the given randomness, such as [`Randomness::Deterministic`].
    ///
    /// # Errors
    ///
    /// In theory, [`Error::TooManyAttempts`].
    pub fn sign_with(self, randomness: Randomness<'_>) -> Result<AnySignature, Error> {
        self.0.key.sign_message_with(&self.0.hasher.finish(), randomness)
    }
}

impl VerifyingStream<'_> {
    /// Verifies the message.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`], [`Error::MalformedSignature`], [`Error::Length`],
    /// [`Error::CompositeLength`], or for SKCN [`Error::UnusableMatrixSeed`].
    pub fn verify(self, signature: &AnySignature) -> Result<(), Error> {
        self.0.key.verify_message(&self.0.hasher.finish(), signature)
    }
}

macro_rules! streams {
    ($($stream:ident),*) => {$(
        impl $stream<'_> {
            /// Appends to the message.
            pub fn update(&mut self, piece: &[u8]) {
                self.0.hasher.update(piece);
            }
        }

        #[cfg(feature = "std")]
        crate::io::write_is_update!([] $stream<'_>);

        impl fmt::Debug for $stream<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($stream)).finish_non_exhaustive()
            }
        }
    )*};
}

streams!(SigningStream, VerifyingStream);

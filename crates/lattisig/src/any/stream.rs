//! Messages that come in pieces, for the run-time keys.

use alloc::boxed::Box;
use core::fmt;

use signature::rand_core::TryCryptoRng;

use super::erased::{Signing, Verifying};
use crate::signing::hedged;
use crate::{AnySignature, Error, Randomness};

/// A message on its way to a signature, in constant memory. See
/// [`AnySigningKey::stream`](crate::AnySigningKey::stream).
#[must_use = "nothing is signed until the stream is finished"]
pub struct SigningStream<'a>(pub(super) Box<dyn Signing + 'a>);

/// A message on its way to a verdict, in constant memory. See
/// [`AnyVerifyingKey::stream`](crate::AnyVerifyingKey::stream).
#[must_use = "nothing is verified until the stream is finished"]
pub struct VerifyingStream<'a>(pub(super) Box<dyn Verifying + 'a>);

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
        self.0.finish(randomness)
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
        self.0.finish(signature.as_bytes())
    }
}

macro_rules! streams {
    ($($stream:ident),*) => {$(
        impl $stream<'_> {
            /// Appends to the message.
            pub fn update(&mut self, piece: &[u8]) {
                self.0.update(piece);
            }

            pub(super) fn chain(mut self, piece: &[u8]) -> Self {
                self.update(piece);
                self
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

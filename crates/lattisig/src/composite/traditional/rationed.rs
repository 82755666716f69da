//! The generator for the traditional halves, whose crates draw until they get a scalar or a prime.

use lattisig_core::check_drawn;
use signature::rand_core::{TryCryptoRng, TryRng, utils};

use crate::Error;

/// Fails on bytes that anyone could guess, and after so many bytes, so that a stuck generator ends in an error.
pub struct Rationed<'a, R: ?Sized> {
    pub rng: &'a mut R,
    pub bytes_left: usize,
}

impl<R: TryCryptoRng + ?Sized> TryRng for Rationed<'_, R> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.bytes_left = self.bytes_left.checked_sub(bytes.len()).ok_or(Error::Randomness)?;
        self.rng.try_fill_bytes(bytes).map_err(|_| Error::Randomness)?;
        check_drawn(bytes)
    }
}

impl<R: TryCryptoRng + ?Sized> TryCryptoRng for Rationed<'_, R> {}

//! Generators for tests, most of which misbehave.

use std::convert::Infallible;
use std::fmt::Error;

use lattisig::rand_core::{TryCryptoRng, TryRng, utils};

/// Fills each buffer with these bytes, over and over.
pub struct Cycle<'a>(pub &'a [u8]);

impl TryRng for Cycle<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.iter_mut().zip(self.0.iter().cycle()).for_each(|(byte, next)| *byte = *next);
        Ok(())
    }
}

impl TryCryptoRng for Cycle<'_> {}

/// Fills each buffer with the next byte.
pub struct Counting(pub u8);

impl TryRng for Counting {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0 = self.0.wrapping_add(1);
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Counting {}

/// Always fails.
pub struct Broken;

impl TryRng for Broken {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        Err(Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        Err(Error)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Error> {
        Err(Error)
    }
}

impl TryCryptoRng for Broken {}

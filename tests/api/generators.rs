//! Generators that misbehave.

use std::convert::Infallible;
use std::fmt::Error;

use lattisig::rand_core::{TryCryptoRng, TryRng};

/// Gives one byte forever.
pub struct Constant(pub u8);

impl TryRng for Constant {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_ne_bytes([self.0; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_ne_bytes([self.0; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Constant {}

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

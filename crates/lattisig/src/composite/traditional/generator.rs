//! The generators that the crates of the traditional halves are given.

use lattisig_core::check_drawn;
use signature::rand_core::{TryCryptoRng, TryRng, utils};

use crate::Error;
use crate::suite::Draw;

/// A function that fills buffers, as a generator.
pub struct Generator<F>(pub F);

/// Those crates draw until they get a scalar or a prime. This fails on bytes that anyone could guess, and after so
/// many bytes, so that a stuck generator ends in an error.
pub fn rationed(draw: &mut Draw<'_>, mut bytes_left: usize) -> impl TryCryptoRng {
    Generator(move |bytes: &mut [u8]| {
        bytes_left = bytes_left.checked_sub(bytes.len()).ok_or(Error::Randomness)?;
        draw(bytes).and_then(|()| check_drawn(bytes))
    })
}

impl<E: core::error::Error, F: FnMut(&mut [u8]) -> Result<(), E>> TryRng for Generator<F> {
    type Error = E;

    fn try_next_u32(&mut self) -> Result<u32, E> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, E> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), E> {
        self.0(bytes)
    }
}

impl<E: core::error::Error, F: FnMut(&mut [u8]) -> Result<(), E>> TryCryptoRng for Generator<F> {}

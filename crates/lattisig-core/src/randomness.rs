//! Where a signature's masks come from, and the test of a key's generator.

use core::fmt;

use crate::Error;
use crate::secret::declassify;

/// What the signer mixes into the seed of its masks.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Randomness<'a> {
    /// Fresh random bytes, hashed with the key and the message. Prefer this. Bytes from a broken
    /// generator leave signing as safe as [`Self::Deterministic`].
    Hedged(&'a [u8; 32]),
    /// Nothing: one key and message always give one signature. Fault attacks are easier then, and a key
    /// that also signs under [the 2023 draft](crate::draft2023) is not safe.
    Deterministic,
    /// The seed itself: the randomized signing of Dilithium rounds 2 and 3.1, for test vectors. It has
    /// 48 bytes in round 2, 80 in SKCN, else 64. **A seed that is guessed or used twice gives away
    /// the key.**
    #[cfg(feature = "hazmat")]
    MaskSeed(&'a [u8]),
}

impl fmt::Debug for Randomness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hedged(_) => "Hedged(..)",
            Self::Deterministic => "Deterministic",
            #[cfg(feature = "hazmat")]
            Self::MaskSeed(_) => "MaskSeed(..)",
        })
    }
}

/// Refuses bytes for a key from a generator that is stuck on one byte or one word, which anyone could guess.
///
/// # Errors
///
/// [`Error::Randomness`]. A working generator gives it for 32 bytes with a probability of 2⁻¹⁹².
#[inline(never)]
pub fn check_drawn(bytes: &[u8]) -> Result<(), Error> {
    for seed in bytes.as_chunks::<32>().0 {
        let changes = seed.iter().zip(&seed[8..]).fold(0, |changes, (byte, later)| changes | byte ^ later);
        // Public: it is false for every key that is made.
        if declassify(changes == 0) {
            return Err(Error::Randomness);
        }
    }
    Ok(())
}

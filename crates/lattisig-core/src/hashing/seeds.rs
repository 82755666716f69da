//! The seeds that are hashed from secrets, on the fast path and in low memory alike.

use crate::params::{MAX_HASH_LEN, MAX_MASK_SEED_LEN, SEED_LEN};
use crate::schemes::{Scheme, Seeds};
use crate::secret::declassify_in_place;
use crate::streams::Permute;
use crate::{Error, ParameterSet, Randomness};

/// Algorithm 6, line 1: writes ρ and K to the private key, and returns ρ′.
#[inline]
pub fn expand_entropy<'a, P: ParameterSet>(
    keccak: &mut impl Permute,
    xi: &[u8],
    private: &mut [u8],
    buffer: &'a mut [u8; MAX_HASH_LEN],
) -> &'a [u8] {
    // Every private key starts with ρ ‖ K.
    let (rho, key) = private[..2 * SEED_LEN].split_at_mut(SEED_LEN);
    let sigma = &mut buffer[..P::PARAMS.secret_seed_len];
    P::Scheme::expand_entropy(keccak, &P::PARAMS.row, xi, Seeds { rho, sigma, key });
    // Public: ρ is part of the public key.
    declassify_in_place(rho);
    sigma
}

/// Algorithm 7, line 7: the seed ρ″ of the masks.
#[inline]
pub fn mask_seed<'a, P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    mu: &[u8],
    randomness: Randomness<'_>,
    buffer: &'a mut [u8; MAX_MASK_SEED_LEN],
) -> Result<&'a [u8], Error> {
    let (key, seed) = (P::PARAMS.private.key.of(private), &mut buffer[..P::PARAMS.mask_seed_len]);
    match randomness {
        Randomness::Hedged(rnd) => P::Scheme::hedged_mask_seed(keccak, key, rnd, mu, seed),
        Randomness::Deterministic => P::Scheme::deterministic_mask_seed(keccak, key, mu, seed),
        #[cfg(feature = "hazmat")]
        Randomness::MaskSeed(given) => {
            crate::Item::MaskSeed.check::<P>(given)?;
            seed.copy_from_slice(given);
        }
    }
    Ok(seed)
}

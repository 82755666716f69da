//! The seeds that are hashed from secrets, on the fast path and in low memory alike.

use crate::params::{MAX_HASH_LEN, MAX_MASK_SEED_LEN, SEED_LEN};
use crate::schemes::{Scheme, Seeds, hash};
use crate::secret::declassify_in_place;
use crate::streams::{Input, Permute, Sponge};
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

/// Algorithm 7, line 7: how the seed ρ″ of the masks is made.
pub enum MaskSeed<'a> {
    /// K ‖ rnd ‖ μ. We hedge the other schemes by the same rule.
    HashOf([&'a [u8]; 3]),
    Joined([&'a [u8]; 2]),
}

impl<'a> MaskSeed<'a> {
    /// Takes randomness that has passed [`Self::check`].
    #[inline]
    pub fn new<P: ParameterSet>(private: &'a [u8], randomness: Randomness<'a>, mu: &'a [u8]) -> Self {
        let key = P::PARAMS.private.key.of(private);
        let rnd = match randomness {
            Randomness::Hedged(rnd) => Some(&rnd[..]),
            Randomness::Deterministic => P::Scheme::FIXED_RND,
            #[cfg(feature = "hazmat")]
            Randomness::MaskSeed(given) => return Self::Joined([given, &[]]),
        };
        rnd.map_or(Self::Joined([key, mu]), |rnd| Self::HashOf([key, rnd, mu]))
    }

    #[inline]
    #[cfg_attr(not(feature = "hazmat"), allow(clippy::extra_unused_type_parameters))]
    pub fn check<P: ParameterSet>(randomness: Randomness<'_>) -> Result<(), Error> {
        match randomness {
            Randomness::Hedged(_) | Randomness::Deterministic => Ok(()),
            #[cfg(feature = "hazmat")]
            Randomness::MaskSeed(given) => crate::Item::MaskSeed.check::<P>(given),
        }
    }

    /// What is to be hashed, for a fresh `hash`.
    #[inline]
    pub fn input(self, hash: &'a mut Sponge) -> Option<Input<'a>> {
        if let Self::HashOf(parts) = self { Some(Input::new(hash, parts)) } else { None }
    }

    /// Writes the seed. `hash` is called if it is a hash.
    #[inline]
    pub fn write(self, seed: &mut [u8], hash: impl FnOnce(&[&[u8]], &mut [u8])) {
        match self {
            Self::HashOf(parts) => hash(&parts, seed),
            Self::Joined([first, second]) => {
                seed.iter_mut().zip(first.iter().chain(second)).for_each(|(seed, byte)| *seed = *byte);
            }
        }
    }
}

/// ρ″, for a signer with one Keccak state.
#[inline]
pub fn mask_seed<'a, P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    mu: &[u8],
    randomness: Randomness<'_>,
    buffer: &'a mut [u8; MAX_MASK_SEED_LEN],
) -> Result<&'a [u8], Error> {
    MaskSeed::check::<P>(randomness)?;
    let seed = &mut buffer[..P::PARAMS.mask_seed_len];
    MaskSeed::new::<P>(private, randomness, mu).write(seed, |parts, seed| hash(keccak, parts, &mut [seed]));
    Ok(seed)
}

//! What every experiment takes: a set, a size and a seed.

use lattisig_reference::{SETS, Set};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The set that the slides of Improved Sampling are taken to mean: round 2's recommended one.
pub const DEFAULT_SET: &str = "Dilithium3-R2";

pub type Generator = Xoshiro256PlusPlus;

#[derive(clap::Args, Clone, Copy)]
pub struct Seed {
    /// Decides every key, message and mask, whatever the number of cores
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Seed {
    /// A generator of its own for each piece of work, so that scheduling changes no result.
    pub fn generator(self, piece: usize) -> Generator {
        let base = Generator::seed_from_u64(self.seed).next_u64();
        Generator::seed_from_u64(base ^ piece as u64)
    }
}

/// Ignores case, `-` and `_`, as the `lattisig` command does.
pub fn parse_set(name: &str) -> Result<Set, String> {
    let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let found = SETS.into_iter().find(|set| letters(set.name) == letters(name));
    found.ok_or_else(|| format!("the sets are {}", SETS.map(|set| set.name).join(", ")))
}

/// A whole number from `MIN` to `MAX`, which may be written as `2e6`.
pub fn parse_count<const MIN: u64, const MAX: u64>(text: &str) -> Result<u64, String> {
    text.parse::<f64>()
        .ok()
        .filter(|count| count.fract() == 0.0 && (MIN as f64..=MAX as f64).contains(count))
        .map(|count| count as u64)
        .ok_or_else(|| format!("expected a whole number from {MIN} to {MAX}"))
}

/// Signatures made with one key. Keys differ a little in how often they restart, so a batch is
/// the independent sample behind every confidence interval.
pub const BATCH: u64 = 20;

/// At least 30 batches, so that their mean is near enough to normal.
pub fn parse_signatures(text: &str) -> Result<u64, String> {
    parse_count::<{ 30 * BATCH }, 10_000_000>(text).map(|count| count.next_multiple_of(BATCH))
}

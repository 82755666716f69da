//! The sets beside their reference, and seeded inputs.

use core::array::from_fn;
use core::ops::RangeInclusive;
use std::string::ToString;
use std::vec::Vec;

use lattisig_reference::Set;
use proptest::array::uniform;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::backend::Coefficients;
use crate::params::Params;
use crate::sets::Definition;
use crate::{Backend, ParameterSet};

/// The 11 sets whose numbers differ: all but the AES twins.
pub fn sets() -> impl Iterator<Item = (Set, &'static Params)> {
    macro_rules! pairs {
        ($($_:ident = $set:ty,)*) => { [$((Set::named(<$set>::NAME).unwrap(), <$set>::PARAMS)),*] };
    }
    crate::with_all_sets!(pairs).into_iter().filter(|(set, _)| !set.aes)
}

/// The first set for each value of `key`.
pub fn sets_by<K: PartialEq>(key: fn(&Set) -> K) -> impl Iterator<Item = (Set, &'static Params)> {
    sets().filter(move |(set, _)| sets().find(|(first, _)| key(first) == key(set)).unwrap().0 == *set)
}

/// A set for each modulus.
pub fn rings() -> impl Iterator<Item = (Set, &'static Params)> {
    sets_by(|set| set.q)
}

/// The values below `bound` in size.
pub fn below(bound: i32) -> RangeInclusive<i32> {
    1 - bound..=bound - 1
}

pub fn widen(a: &Coefficients) -> [i64; 256] {
    a.map(i64::from)
}

fn polynomial(range: &RangeInclusive<i32>) -> BoxedStrategy<Coefficients> {
    let ends = [*range.start(), *range.end()];
    // The ends in the pattern of a butterfly network, so that sums and differences all pull one way.
    let pattern = move |mask: usize| from_fn(|i| ends[((i | 256) & mask).count_ones() as usize % 2]);
    prop_oneof![2 => uniform(range.clone()), 1 => uniform(select(ends.to_vec())), 1 => (0..512usize).prop_map(pattern)]
        .boxed()
}

/// The harness of the kernels. Gives `check` every backend and a polynomial in each of `ranges`: all
/// at their lowest, all at their highest, then `cases` of mixed extremes or random values.
pub fn for_polynomials(cases: u32, ranges: &[RangeInclusive<i32>], check: &dyn Fn(Backend, &[Coefficients])) {
    let check = |inputs: Vec<Coefficients>| Backend::available().for_each(|backend| check(backend, &inputs));
    check(ranges.iter().map(|range| [*range.start(); 256]).collect());
    check(ranges.iter().map(|range| [*range.end(); 256]).collect());

    let rng_seed = RngSeed::Fixed(204);
    let config = Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let result = TestRunner::new(config).run(&Vec::from_iter(ranges.iter().map(polynomial)), |inputs| {
        check(inputs);
        Ok(())
    });
    result.unwrap();
}

/// `len` bytes that depend on `seed` alone.
pub fn noise(seed: usize, len: usize) -> Vec<u8> {
    let mut bytes = std::vec![0; len];
    <shake::Shake128 as shake::ExtendableOutput>::digest_xof(seed.to_string(), &mut bytes);
    bytes
}

//! The floor of an ML-DSA operation: its Keccak permutations in full lanes, its transforms and its products.

use lattisig::{Backend, ParameterSet};
use lattisig_core::floor::{Unit, repeat};

use crate::timing::Runner;

/// How many there are of each of [`UNITS`], or how long each takes.
pub type Amounts = [f64; 4];

const UNITS: [Unit; 4] = [Unit::Permutation, Unit::Transform, Unit::InverseTransform, Unit::Product];

/// One for each unit.
pub fn runners<P: ParameterSet>() -> [Runner<'static>; 4] {
    const CALLS: usize = 2000;
    UNITS.map(|unit| {
        let run = move || repeat::<P>(Backend::detect(), unit, CALLS);
        Runner::batch(run(), move || _ = run())
    })
}

/// In microseconds.
pub struct Floors {
    /// Key generation, signing and verifying.
    pub plain: [f64; 3],
    /// Signing and verifying.
    pub prepared: [f64; 2],
}

impl Floors {
    /// From the times of [`runners`].
    pub fn new<P: ParameterSet>(times: Amounts) -> Self {
        // FIPS 204, Table 1: k, l, the bits of a coefficient of w1, and the mean number of attempts.
        let (k, l, w1_bits, attempts) = match P::NAME {
            "ML-DSA-44" => (4.0, 4.0, 6.0, 4.25),
            "ML-DSA-65" => (6.0, 5.0, 4.0, 5.1),
            "ML-DSA-87" => (8.0, 7.0, 4.0, 3.85),
            name => panic!("{name} has no floor here"),
        };
        let time = |counts: Amounts| counts.iter().zip(times).map(|(count, time)| count * time).sum::<f64>();
        let hash = |len: f64| time([(len / 136.0).floor() + 1.0, 0.0, 0.0, 0.0]);
        let (short_hash, tr, commitment) = (hash(0.0), hash(P::PUBLIC_KEY_LEN as f64), hash(64.0 + 32.0 * k * w1_bits));

        // An entry of the matrix and a mask take five blocks each, and a polynomial of s1 or s2 two.
        let (matrix, a_times_vector) = (time([5.0 * k * l, 0.0, 0.0, 0.0]), time([0.0, l, k, k * l]));
        let keygen = short_hash + time([2.0 * (k + l), 0.0, 0.0, 0.0]) + matrix + a_times_vector + tr;
        let attempt = time([5.0 * l, 0.0, 0.0, 0.0]) + a_times_vector + commitment + short_hash;
        let sign = 2.0 * short_hash + attempts * attempt + time([0.0, 1.0, k, k]);
        let verify = 2.0 * short_hash + a_times_vector + time([0.0, 1.0, 0.0, k]) + commitment;
        let t_hat = time([0.0, k, 0.0, 0.0]);
        Self { plain: [keygen, sign + matrix + t_hat, verify + matrix + t_hat + tr], prepared: [sign, verify] }
    }
}

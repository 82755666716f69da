//! The chance that an attempt passes the tests on z and r0. Like the papers, this treats
//! coefficients as independent and leaves out the later tests on c·t0 and the hints.

use crate::mask::{Mask, standard_range};
use lattisig_reference::{Scheme, Set};

/// The variance of a coefficient of s1 or s2.
pub fn secret_variance(set: &Set) -> f64 {
    (set.eta * (set.eta + 1)) as f64 / 3.0
}

/// Each value of a coefficient of c·s1 with its probability, over random keys and challenges.
pub fn shift_distribution(set: &Set) -> Vec<(i64, f64)> {
    let values = 2 * set.eta as usize + 1;
    let mut chances = vec![1.0];
    for _ in 0..set.tau {
        let mut sum = vec![0.0; chances.len() + values - 1];
        for (i, chance) in chances.iter().enumerate() {
            sum[i..i + values].iter_mut().for_each(|sum| *sum += chance / values as f64);
        }
        chances = sum;
    }
    (-(set.tau as i64) * set.eta..).zip(chances).collect()
}

/// Equation 4 of the round 2 specification, before it is approximated.
pub fn z_passes(set: &Set) -> f64 {
    let range = standard_range(set);
    let share = (2 * set.z_bound() - 1) as f64 / (range.end() - range.start() + 1) as f64;
    share.powi(256 * set.l as i32)
}

/// The same for a thinned mask.
fn thinned_z_passes(set: &Set, mask: Mask) -> f64 {
    let bound = set.z_bound();
    let dropped = |y| 1.0 - mask.keeps(set, y);
    let range = standard_range(set);
    let band = (*range.start()..=-bound).chain(bound..=*range.end());
    let all = (2 * bound - 1) as f64 + band.map(|y| mask.keeps(set, y)).sum::<f64>();
    // A shift of u brings |u| values of the band into range in place of values that are all kept.
    let lost = |(u, chance): (i64, f64)| chance * (bound..bound + u.abs()).map(dropped).sum::<f64>();
    let passing = (2 * bound - 1) as f64 - shift_distribution(set).into_iter().map(lost).sum::<f64>();
    (passing / all).powi(256 * set.l as i32)
}

/// Section 3.3 of the round 2 specification, and section 4.3 of the SKCN paper.
pub fn r0_passes(set: &Set) -> f64 {
    let values = if set.scheme == Scheme::Skcn { set.q } else { 2 * set.gamma2 };
    ((2 * set.r0_bound() - 1) as f64 / values as f64).powi(256 * set.k as i32)
}

pub fn attempts(set: &Set) -> f64 {
    1.0 / (z_passes(set) * r0_passes(set))
}

pub fn thinned_attempts(set: &Set, mask: Mask) -> f64 {
    1.0 / (thinned_z_passes(set, mask) * r0_passes(set))
}

/// Equation 5, the approximation that the Dilithium specifications quote.
pub fn approximate_attempts(set: &Set) -> f64 {
    let per_unit = set.l as f64 / set.gamma1 as f64 + set.k as f64 / set.gamma2 as f64;
    (256.0 * set.beta as f64 * per_unit).exp()
}

//! A test, from public data, of whether z depends on c.
//!
//! It adds up the terms of every edge coefficient, weighted by the shift expected at its depth. If
//! z is independent of c, each sum is noise around 0 and their squares add up to a χ². Otherwise the
//! sums drift towards a multiple of s1.

use super::edge::{Edge, profile};
use crate::formula::secret_variance;
use crate::mask::Mask;
use crate::statistics::chi_squared_threshold;
use lattisig_reference::Set;

pub struct Detector {
    weights: Vec<f64>,
    sums: Vec<[f64; 256]>,
    /// The variance of one sum if z is independent of c.
    noise: f64,
}

impl Detector {
    pub fn new(set: &Set, mask: Mask) -> Self {
        let weights = profile(set, mask).into_iter().map(|(_, shift)| shift).collect();
        Self { weights, sums: vec![[0.0; 256]; set.l], noise: 0.0 }
    }

    pub fn observe(&mut self, edge: &Edge) {
        let weight = self.weights[edge.depth];
        let sums = &mut self.sums[edge.polynomial];
        for term in &edge.terms {
            sums[usize::from(term.index)] += weight * f64::from(term.sign);
        }
        self.noise += weight * weight * edge.terms.len() as f64 / (256 * self.sums.len()) as f64;
    }

    /// Whether independence is rejected at a level of one in a million.
    pub fn detects(&self) -> bool {
        let sums = self.sums.as_flattened();
        sums.iter().map(|sum| sum * sum).sum::<f64>() > self.noise * chi_squared_threshold(sums.len())
    }
}

/// The signatures after which these sums should detect the dependence, and after which scaling and
/// rounding them should give all of s1. `None` for a mask that leaks nothing.
pub fn prediction(set: &Set, mask: Mask) -> Option<[f64; 2]> {
    let n = 256 * set.l;
    let variance = secret_variance(set);
    let drift: f64 = profile(set, mask).iter().map(|(density, shift)| density * shift * shift).sum();
    // What one signature adds to the squared ratio of signal to noise in each sum.
    let gain = drift / (set.z_bound() as f64 * set.tau as f64 * variance);
    let detect = chi_squared_threshold(n) / n as f64 - 1.0;
    // The largest of n errors is at most about √(2 ln n) deviations, and must be below 1/2.
    let recover = variance * 8.0 * (n as f64).ln();
    (gain > 0.0).then(|| [detect / gain, recover / gain])
}

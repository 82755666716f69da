//! The public data that can leak: coefficients of z near the edge of its range.
//!
//! An accepted z is as likely as the mask y = z − c·s1 that led to it. Near the edge, that y lies in
//! the thinned band if c·s1 points inwards, so the z that get out are more often those where it
//! points outwards.

use crate::formula::{secret_variance, shift_distribution};
use crate::mask::Mask;
use lattisig_reference::{Poly, Set, Signature};

/// One such coefficient.
pub struct Edge {
    /// Which polynomial of z, and so of s1.
    pub polynomial: usize,
    /// How far |z| is below its largest value.
    pub depth: usize,
    /// The signed sum of coefficients of s1 that is the shift: how far c·s1 pushed z outwards.
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy)]
pub struct Term {
    pub index: u8,
    pub sign: i8,
}

impl Edge {
    pub fn shift(&self, s1: &[Poly]) -> i64 {
        let s = &s1[self.polynomial];
        self.terms.iter().map(|term| i64::from(term.sign) * s[usize::from(term.index)]).sum()
    }
}

/// The depths worth looking at: two standard deviations of c·s1.
pub fn window(set: &Set) -> usize {
    (2.0 * (set.tau as f64 * secret_variance(set)).sqrt()) as usize
}

/// The chance that the signer kept the mask value behind this depth and shift.
pub fn kept(set: &Set, mask: Mask, depth: usize, shift: i64) -> f64 {
    mask.keeps(set, set.z_bound() - 1 - depth as i64 - shift)
}

/// For each depth, how common it is compared with the standard mask, and the mean shift there.
pub fn profile(set: &Set, mask: Mask) -> Vec<(f64, f64)> {
    let shifts = shift_distribution(set);
    let at = |depth| {
        // Summing what is lost keeps the precision of a mask that loses very little.
        let lost = shifts.iter().map(|&(u, chance)| (u as f64, chance * (1.0 - kept(set, mask, depth, u))));
        let density = 1.0 - lost.clone().map(|(_, lost)| lost).sum::<f64>();
        (density, -lost.map(|(u, lost)| u * lost).sum::<f64>() / density)
    };
    (0..window(set)).map(at).collect()
}

/// The edge coefficients of a signature.
pub fn edges(set: &Set, signature: &Signature) -> Vec<Edge> {
    let (largest, window) = (set.z_bound() - 1, window(set));
    signature
        .z
        .as_flattened()
        .iter()
        .enumerate()
        .filter_map(move |(position, z)| {
            let depth = (largest - z.abs()) as usize;
            let n = position % 256;
            let term = |i: usize| {
                // X^256 = −1.
                let wrap = if i > n { -1 } else { 1 };
                Term { index: n.wrapping_sub(i) as u8, sign: (z.signum() * wrap * signature.c[i]) as i8 }
            };
            (depth < window).then(|| Edge {
                polynomial: position / 256,
                depth,
                terms: (0..256).filter(|&i| signature.c[i] != 0).map(term).collect(),
            })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Seed;
    use crate::signer::Signer;

    #[test]
    fn the_shift_is_what_c_s1_added_to_the_size_of_z() {
        let set = Set::named("Dilithium3-R2").unwrap();
        let key = Signer::generate(&set, &mut Seed { seed: 1 }.generator(0)).key;
        let y = std::array::from_fn(|n| [1, -1][n % 2] * (set.z_bound() - 25));
        let mut attempt = key.attempt(&[0; 48], vec![y; set.l]);
        // The signer would release no coefficient beyond the bound.
        for z in attempt.signature.z.as_flattened_mut() {
            *z *= i64::from(z.abs() < set.z_bound());
        }
        let found = edges(&set, &attempt.signature);
        assert!(found.len() > 500);
        for edge in found {
            assert_eq!(edge.depth as i64, 24 - edge.shift(&key.sk.s1));
        }
    }
}

//! Where edge coefficients come from: real signatures, or a simulation of just that part of them.

use super::edge::{Edge, Term, edges, kept, window};
use crate::mask::Mask;
use crate::options::{Generator, Seed};
use crate::signer::Signer;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub enum Source {
    Real,
    /// Leaves out A·y, the hash and the tests on r0 and the hints, none of which depends on whether
    /// a coefficient of z is near the edge. Each edge coefficient gets a challenge of its own.
    Simulated,
}

impl Source {
    /// Shows `observe` the edge coefficients of that many new signatures.
    pub fn draw(
        self,
        signer: &Signer,
        mask: Mask,
        signatures: u64,
        generator: &mut Generator,
        observe: impl FnMut(&Edge),
    ) {
        match self {
            Self::Real => {
                let seed = Seed { seed: generator.next_u64() };
                let sign = |index| {
                    let signature = signer.sign_any(mask, &mut seed.generator(index)).signature;
                    edges(&signer.key.set, &signature)
                };
                let all: Vec<Edge> = (0..signatures as usize).into_par_iter().flat_map_iter(sign).collect();
                all.iter().for_each(observe);
            }
            Self::Simulated => simulate(signer, mask, signatures, generator, observe),
        }
    }
}

/// Under the standard mask z is uniform and independent of c. Thinning removes each outcome with
/// the chance that its y is not kept; what that adds to the other outcomes is under 1 part in 10^4.
fn simulate(signer: &Signer, mask: Mask, signatures: u64, generator: &mut Generator, mut observe: impl FnMut(&Edge)) {
    let set = &signer.key.set;
    let window = window(set);
    let log_miss = (-2.0 * window as f64 / (2 * set.z_bound() - 1) as f64).ln_1p();
    let mut indices: [u8; 256] = std::array::from_fn(|i| i as u8);
    let mut edge = Edge { polynomial: 0, depth: 0, terms: Vec::new() };
    let mut coefficients = signatures * 256 * set.l as u64;
    loop {
        // The number of coefficients up to the next one in the window is geometric.
        let gap = 1 + ((1.0 - generator.random::<f64>()).ln() / log_miss) as u64;
        let Some(left) = coefficients.checked_sub(gap) else {
            return;
        };
        coefficients = left;

        let signs = generator.next_u64();
        let (chosen, _) = indices.partial_shuffle(generator, set.tau);
        let term = |(n, &index): (usize, &u8)| Term { index, sign: 1 - 2 * ((signs >> n) & 1) as i8 };
        edge.terms.clear();
        edge.terms.extend(chosen.iter().enumerate().map(term));
        edge.polynomial = generator.random_range(0..set.l);
        edge.depth = generator.random_range(0..window);
        if generator.random_bool(kept(set, mask, edge.depth, edge.shift(&signer.key.sk.s1))) {
            observe(&edge);
        }
    }
}

//! Core-SVP costs of lattice attacks, after appendix C of the round 2 specification. Lengths and
//! costs are base-2 logarithms throughout.

use serde::Serialize;
use std::f64::consts::{E, LN_2, PI, SQRT_2};

/// Below this, the formula for the slope does not hold.
const SMALLEST_BLOCK: usize = 50;

/// Sieving in dimension b costs base^(b/2), with these bases.
const CLASSICAL: f64 = 3.0 / 2.0;
const QUANTUM: f64 = 13.0 / 9.0;
/// Also the number of short vectors that a sieve leaves.
const PARANOID: f64 = 4.0 / 3.0;

fn sieve(base: f64, block: usize) -> f64 {
    block as f64 * base.log2() / 2.0
}

/// Each cost is at the block size best for it; `block_size` is the best for the quantum cost.
#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub block_size: usize,
    pub classical_bits: f64,
    pub quantum_bits: f64,
    pub paranoid_bits: f64,
}

impl Cost {
    const FREE: Self = Self { block_size: 0, classical_bits: 0.0, quantum_bits: 0.0, paranoid_bits: 0.0 };
}

/// The cheapest attack in a lattice of that dimension, given how many short vectors it needs at
/// each block size. `None` if it works at none.
fn cheapest(dimension: usize, vectors_needed: impl Fn(usize) -> Option<f64>) -> Option<Cost> {
    let mut runs = Vec::new();
    for block in SMALLEST_BLOCK..=dimension {
        let Some(vectors) = vectors_needed(block) else {
            continue;
        };
        let repeats = (vectors - sieve(PARANOID, block)).max(0.0);
        runs.push((block, repeats));
        if repeats == 0.0 {
            break;
        }
    }
    let best = |base| {
        let costs = runs.iter().map(|&(block, repeats)| (block, sieve(base, block) + repeats));
        costs.min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let (block_size, quantum_bits) = best(QUANTUM)?;
    Some(Cost { block_size, classical_bits: best(CLASSICAL)?.1, quantum_bits, paranoid_bits: best(PARANOID)?.1 })
}

/// Appendix C.1: how fast the Gram-Schmidt lengths of a reduced basis fall.
fn slope(block: usize) -> f64 {
    let b = block as f64;
    (b / (2.0 * PI * E) * (PI * b).powf(1.0 / b)).log2() / (b - 1.0)
}

/// Reduction from a randomized basis (figure 11): the lengths fall in a line until they reach 0.
/// Returns the first length, and how many vectors lie on the line.
fn randomized_profile(volume: f64, dimension: usize, slope: f64) -> (f64, f64) {
    let reach = ((1.0 + 8.0 * volume / slope).sqrt() - 1.0) / 2.0;
    let sloped = reach.floor().min(dimension as f64);
    (volume / sloped + slope * (sloped - 1.0) / 2.0, sloped)
}

/// LWE whose secret and error have one standard deviation.
pub struct Lwe {
    pub q: f64,
    pub unknowns: usize,
    pub equations: usize,
    pub deviation: f64,
}

impl Lwe {
    /// Every number of equations that leaves room for the block.
    fn choices(&self, block: usize) -> impl Iterator<Item = usize> {
        block.saturating_sub(self.unknowns).max(1)..=self.equations
    }

    /// Appendix C.2: it succeeds when the secret, projected on the last block, is shorter than the
    /// basis vector there.
    pub fn primal(&self) -> Option<Cost> {
        cheapest(self.unknowns + self.equations, |block| {
            let slope = slope(block);
            let projected = (self.deviation * (block as f64).sqrt()).log2();
            let succeeds = |m: usize| {
                let dimension = (self.unknowns + m + 1) as f64;
                let middle = m as f64 * self.q.log2() / dimension;
                middle + slope * (block as f64 - (dimension + 1.0) / 2.0) > projected
            };
            self.choices(block).any(succeeds).then_some(0.0)
        })
    }

    /// Appendix C.2: a dual vector of length ℓ distinguishes with advantage ε = exp(−2π²(ℓσ/q)²),
    /// and it takes 1/ε² of them.
    pub fn dual(&self) -> Option<Cost> {
        let volume = self.unknowns as f64 * self.q.log2();
        cheapest(self.unknowns + self.equations, |block| {
            let slope = slope(block);
            let lengths = self.choices(block).map(|m| randomized_profile(volume, self.unknowns + m, slope).0);
            let width = lengths.min_by(f64::total_cmp)?.exp2() * self.deviation / self.q;
            Some(4.0 * (PI * width).powi(2) / LN_2)
        })
    }
}

/// Appendix C.3: SIS in the infinity norm. A short vector has Gaussian coordinates, and solves the
/// problem if all of them happen to be within the bound. Dropping columns never helps here, since
/// the profile already leaves alone those that it cannot use.
pub fn sis(q: f64, rows: usize, columns: usize, bound: f64) -> Option<Cost> {
    if 2.0 * bound >= q - 1.0 {
        // Every residue is within the bound, so linear algebra solves it.
        return Some(Cost::FREE);
    }
    cheapest(columns, |block| {
        let (length, coordinates) = randomized_profile(rows as f64 * q.log2(), columns, slope(block));
        let deviation = length.exp2() / coordinates.sqrt();
        Some(-coordinates * libm::erf(bound / (deviation * SQRT_2)).log2())
    })
}

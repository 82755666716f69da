//! Improved Sampling: masks whose outer band, γ1 − β ≤ |y|, is thinned out.

use crate::options::Generator;
use lattisig_reference::{Poly, Scheme, Set};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::RangeInclusive;

/// How likely a value in the band is to be kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mask {
    /// With probability p.
    #[serde(rename = "p")]
    Uniform(f64),
    /// With probability exp(−x²/2σ²), where x = |y| − (γ1 − β).
    #[serde(rename = "sigma")]
    Gaussian(f64),
}

impl Mask {
    pub const STANDARD: Self = Self::Uniform(1.0);

    /// The chance that y is kept.
    pub fn keeps(self, set: &Set, y: i64) -> f64 {
        let x = y.abs() - set.z_bound();
        match self {
            _ if x < 0 => 1.0,
            Self::Uniform(p) => p,
            Self::Gaussian(sigma) => (-0.5 * (x as f64 / sigma).powi(2)).exp(),
        }
    }

    /// Turns a standard mask into one of this distribution, by drawing again what is not kept.
    pub fn thin(self, set: &Set, y: &mut [Poly], generator: &mut Generator) {
        for y in y.as_flattened_mut() {
            while !generator.random_bool(self.keeps(set, *y)) {
                *y = generator.random_range(standard_range(set));
            }
        }
    }
}

/// The values of the standard mask.
pub fn standard_range(set: &Set) -> RangeInclusive<i64> {
    match set.scheme {
        Scheme::MlDsa | Scheme::Draft | Scheme::Round3 => 1 - set.gamma1..=set.gamma1,
        Scheme::Round2 | Scheme::Skcn => 1 - set.gamma1..=set.gamma1 - 1,
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::STANDARD => write!(f, "standard"),
            Self::Uniform(p) => write!(f, "p = {p}"),
            Self::Gaussian(sigma) => write!(f, "σ = {sigma}"),
        }
    }
}

#[derive(clap::Args)]
pub struct Sweep {
    /// Chances of keeping a value in the band; 1 is the standard mask [default: 1,0.75,0.5,0.25,0]
    #[arg(long, value_delimiter = ',', value_parser = parse_p)]
    p: Vec<f64>,
    /// Widths of the Gaussian tail [default: 100,50,25,10]
    #[arg(long, value_delimiter = ',', value_parser = parse_sigma)]
    sigma: Vec<f64>,
}

impl Sweep {
    /// Just the masks asked for, or the whole default sweep if none was.
    pub fn masks(&self) -> Vec<Mask> {
        let (p, sigma) = match (&self.p[..], &self.sigma[..]) {
            ([], []) => (&[1.0, 0.75, 0.5, 0.25, 0.0][..], &[100.0, 50.0, 25.0, 10.0][..]),
            chosen => chosen,
        };
        let uniform = p.iter().copied().map(Mask::Uniform);
        uniform.chain(sigma.iter().copied().map(Mask::Gaussian)).collect()
    }
}

fn parse_p(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("expected a number from 0 to 1")
}

fn parse_sigma(text: &str) -> Result<f64, &'static str> {
    let sigma = text.parse().ok().filter(|sigma| (0.1..=1e6).contains(sigma));
    sigma.ok_or("expected a number from 0.1 to 1e6")
}

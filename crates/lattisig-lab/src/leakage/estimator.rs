//! An estimate of s1 from public data, by assumed-density filtering.
//!
//! The belief about each polynomial is a Gaussian with one variance for all its coefficients. Each
//! edge coefficient multiplies it by a likelihood, and the Gaussian with the same mean and variance
//! takes its place. The likelihood is that of the sign of z, given |z| and c: unlike the density of
//! z, it needs no normalising constant that depends on the key.

use super::edge::{Edge, kept, window};
use crate::formula::secret_variance;
use crate::mask::Mask;
use lattisig_reference::{Poly, Set};

/// The belief about a shift stays at least this wide, so that a sum over integers resolves it.
const LEAST_SHIFT_VARIANCE: f64 = 0.5;

/// No sign is taken to be impossible, so that one surprise cannot throw the belief far off.
const LEAST_LIKELIHOOD: f64 = 1e-3;

pub struct Estimator {
    eta: i64,
    largest_shift: i64,
    /// By depth, then by shift from −`largest_shift` up.
    likelihoods: Vec<Vec<f64>>,
    beliefs: Vec<Belief>,
}

#[derive(Clone)]
struct Belief {
    mean: [f64; 256],
    variance: f64,
}

impl Estimator {
    pub fn new(set: &Set, mask: Mask) -> Self {
        let largest_shift = set.tau as i64 * set.eta;
        let likelihood = |depth, shift: i64| {
            let [seen, mirrored] = [shift, -shift].map(|shift| kept(set, mask, depth, shift));
            (seen / (seen + mirrored)).max(LEAST_LIKELIHOOD)
        };
        let at = |depth| (-largest_shift..=largest_shift).map(|shift| likelihood(depth, shift)).collect();
        let prior = Belief { mean: [0.0; 256], variance: secret_variance(set) };
        Self {
            eta: set.eta,
            largest_shift,
            likelihoods: (0..window(set)).map(at).collect(),
            beliefs: vec![prior; set.l],
        }
    }

    pub fn observe(&mut self, edge: &Edge) {
        let belief = &mut self.beliefs[edge.polynomial];
        let tau = edge.terms.len() as f64;
        let mean: f64 = edge.terms.iter().map(|term| f64::from(term.sign) * belief.mean[usize::from(term.index)]).sum();
        let likelihoods = &self.likelihoods[edge.depth];
        let Some((mean_change, variance_change)) =
            tilt(mean + self.largest_shift as f64, tau * belief.variance, likelihoods)
        else {
            return;
        };
        let step = mean_change / tau;
        for term in &edge.terms {
            belief.mean[usize::from(term.index)] += step * f64::from(term.sign);
        }
        belief.variance = (belief.variance + variance_change / (256.0 * tau)).max(LEAST_SHIFT_VARIANCE / tau);
    }

    pub fn s1(&self) -> Vec<Poly> {
        let round = |mean: f64| (mean.round() as i64).clamp(-self.eta, self.eta);
        self.beliefs.iter().map(|belief| belief.mean.map(round)).collect()
    }
}

/// How the mean and variance of a Gaussian over the table's indices change when it is multiplied by
/// the table. `None` if the table, which never falls, is flat within four deviations.
fn tilt(mean: f64, variance: f64, table: &[f64]) -> Option<(f64, f64)> {
    let reach = 4.0 * variance.sqrt();
    let first = (mean - reach) as usize;
    let table = table.get(first..table.len().min((mean + reach) as usize + 2))?;
    if table.first() == table.last() {
        return None;
    }
    // Neighbouring densities differ by a ratio that itself changes by a constant factor.
    let mut x = first as f64 - mean;
    let (mut density, mut ratio, factor) = (1.0, (-(x + 0.5) / variance).exp(), (-1.0 / variance).exp());
    let (mut before, mut after) = ([0.0; 3], [0.0; 3]);
    for likelihood in table {
        for (power, moment) in [density, density * x, density * x * x].into_iter().enumerate() {
            before[power] += moment;
            after[power] += moment * likelihood;
        }
        (x, density, ratio) = (x + 1.0, density * ratio, ratio * factor);
    }
    let [before, after] =
        [before, after].map(|[mass, sum, squares]| (sum / mass, squares / mass - (sum / mass).powi(2)));
    Some((after.0 - before.0, after.1 - before.1))
}

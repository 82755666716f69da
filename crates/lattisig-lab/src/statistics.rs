//! Estimates with confidence intervals.

use serde::{Deserialize, Serialize};
use std::fmt;

/// An estimate and the half-width of its 95% confidence interval.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Interval {
    pub value: f64,
    pub margin: f64,
}

impl Interval {
    /// Σa / Σb over independent pairs (a, b), by the delta method.
    pub fn ratio(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let n = pairs.clone().count() as f64;
        let (above, below) = pairs.clone().fold((0.0, 0.0), |sum, (a, b)| (sum.0 + a, sum.1 + b));
        let value = above / below;
        let squares: f64 = pairs.map(|(a, b)| (a - value * b).powi(2)).sum();
        Self { value, margin: 1.96 * (squares * n / (n - 1.0)).sqrt() / below }
    }

    pub fn percent(self) -> Self {
        Self { value: 100.0 * self.value, margin: 100.0 * self.margin }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = f.precision().unwrap_or(2);
        write!(f, "{:.digits$} ± {:.digits$}", self.value, self.margin)
    }
}

/// The median of n values and their range. Whatever the distribution, the range holds its true
/// median with confidence 1 − 2^(1 − n).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spread<T> {
    pub low: T,
    pub median: T,
    pub high: T,
}

impl<T: Copy> Spread<T> {
    /// Of two middle values it takes the later one.
    pub fn of<K: Ord>(values: impl Iterator<Item = T>, order: impl Fn(&T) -> K) -> Self {
        let mut values: Vec<T> = values.collect();
        values.sort_by_key(order);
        Self { low: values[0], median: values[values.len() / 2], high: values[values.len() - 1] }
    }
}

/// The value that χ² exceeds once in a million trials (Wilson and Hilferty's approximation).
pub fn chi_squared_threshold(degrees: usize) -> f64 {
    const NORMAL_QUANTILE: f64 = 4.7534;
    let variance = 2.0 / (9.0 * degrees as f64);
    degrees as f64 * (1.0 - variance + NORMAL_QUANTILE * variance.sqrt()).powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Seed;
    use rand::RngExt;

    #[test]
    fn intervals_hold_the_true_ratio_95_times_in_100() {
        let mut generator = Seed { seed: 1 }.generator(0);
        let covers = |_: &usize| {
            let pairs: [(f64, f64); 200] = std::array::from_fn(|_| {
                let b = generator.random_range(1.0..3.0);
                (b * generator.random_range(0.0..6.0), b)
            });
            let interval = Interval::ratio(pairs.into_iter());
            (interval.value - 3.0).abs() < interval.margin
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1860..1935).contains(&covered), "{covered}");
    }

    #[test]
    fn the_threshold_is_passed_once_in_a_million() {
        // With 2n degrees of freedom, the tail of χ² is the chance that a Poisson count is below n.
        let half = chi_squared_threshold(1024) / 2.0;
        let poisson = |i: f64| (i * half.ln() - half - libm::lgamma(i + 1.0)).exp();
        let tail: f64 = (0..512).map(|i| poisson(i.into())).sum();
        assert!((0.95e-6..1.05e-6).contains(&tail), "{tail}");
    }
}

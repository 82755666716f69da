//! `leakage`: how many signatures it takes for Improved Sampling to show s1, and to give it away.

mod detector;
mod edge;
mod estimator;
pub mod shortcut;
mod source;
mod trial;

use crate::mask::{Mask, Sweep};
use crate::options::{DEFAULT_SET, Seed, parse_count, parse_set};
use crate::statistics::Spread;
use crate::{formula, table};
use indicatif::ProgressBar;
use lattisig_reference::Set;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use source::Source;
use std::fmt;
use trial::Trial;

#[derive(clap::Args)]
pub struct Args {
    /// The parameter set
    #[arg(default_value = DEFAULT_SET, value_parser = parse_set)]
    set: Set,
    #[command(flatten)]
    sweep: Sweep,
    /// Keys for each mask
    #[arg(long, default_value = "6", value_parser = parse_count::<1, 1000>)]
    keys: u64,
    /// Most signatures for each key [default: 3e7, or 1e4 with --real]
    #[arg(long, value_parser = parse_count::<FIRST_CHECKPOINT, { 1 << 50 }>)]
    limit: Option<u64>,
    /// Make every signature in full, which is thousands of times slower
    #[arg(long)]
    real: bool,
    #[command(flatten)]
    seed: Seed,
}

const FIRST_CHECKPOINT: u64 = 1000;
const CHECKPOINTS_PER_DECADE: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub set: String,
    pub real: bool,
    pub keys: u64,
    /// Of s1.
    pub coefficients: usize,
    /// What any guess gets right that knows nothing of the key.
    pub percent_by_chance: f64,
    pub checkpoints: Vec<u64>,
    pub rows: Vec<Row>,
}

/// Numbers of signatures are `None` where the limit came first.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub mask: Mask,
    pub percent_attempts_saved: f64,
    pub detected: Spread<Option<u64>>,
    pub recovered: Spread<Option<u64>>,
    pub predicted_detection: Option<f64>,
    /// By the detector's sums alone, which the estimator beats.
    pub predicted_recovery: Option<f64>,
    /// Right coefficients at each checkpoint.
    pub right: Vec<Spread<usize>>,
}

pub fn run(args: &Args) -> Report {
    let set = &args.set;
    let (source, default_limit) = if args.real { (Source::Real, 10_000) } else { (Source::Simulated, 30_000_000) };
    let limit = args.limit.unwrap_or(default_limit);
    let checkpoint =
        |i: usize| (FIRST_CHECKPOINT as f64 * 10f64.powf(i as f64 / CHECKPOINTS_PER_DECADE as f64)).round() as u64;
    let checkpoints: Vec<u64> = (0..).map(checkpoint).take_while(|&n| n < limit).chain([limit]).collect();

    let (masks, keys) = (args.sweep.masks(), args.keys as usize);
    let progress = ProgressBar::new((masks.len() * keys * checkpoints.len()) as u64);
    let trials: Vec<Trial> = (0..masks.len() * keys)
        .into_par_iter()
        .with_max_len(1)
        .map(|i| Trial::run(set, masks[i / keys], source, &checkpoints, &mut args.seed.generator(i % keys), &progress))
        .inspect(|trial| progress.inc((checkpoints.len() - trial.right.len()) as u64))
        .collect();

    let row = |(&mask, trials): (&Mask, &[Trial])| {
        let never_last = |count: &Option<u64>| count.unwrap_or(u64::MAX);
        let right = |i: usize| trials.iter().map(move |trial| trial.right[i.min(trial.right.len() - 1)]);
        let prediction = detector::prediction(set, mask);
        Row {
            mask,
            percent_attempts_saved: 100.0 * (1.0 - formula::thinned_attempts(set, mask) / formula::attempts(set)),
            detected: Spread::of(trials.iter().map(|trial| trial.detected), never_last),
            recovered: Spread::of(trials.iter().map(|trial| trial.recovered), never_last),
            predicted_detection: prediction.map(|counts| counts[0]),
            predicted_recovery: prediction.map(|counts| counts[1]),
            right: (0..checkpoints.len()).map(|i| Spread::of(right(i), |&count| count)).collect(),
        }
    };
    Report {
        set: set.name.into(),
        real: args.real,
        keys: args.keys,
        coefficients: 256 * set.l,
        percent_by_chance: 100.0 / (2 * set.eta + 1) as f64,
        rows: masks.iter().zip(trials.chunks(keys)).map(row).collect(),
        checkpoints,
    }
}

impl Report {
    /// Whether a report read from a file has the shape that `run` gives it.
    pub fn is_well_formed(&self) -> bool {
        let fits =
            |right: &Spread<usize>| [right.low, right.median, right.high].iter().all(|&n| n <= self.coefficients);
        self.coefficients > 0
            && self.checkpoints.first() == Some(&FIRST_CHECKPOINT)
            && self.checkpoints.is_sorted_by(|a, b| a < b)
            && self.rows.iter().all(|row| row.right.len() == self.checkpoints.len() && row.right.iter().all(fits))
    }

    pub fn percent(&self, right: usize) -> f64 {
        100.0 * right as f64 / self.coefficients as f64
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.real { "real" } else { "simulated" };
        writeln!(f, "{}, {kind} signatures, keys: {}.", self.set, self.keys)?;
        if self.keys > 1 {
            let confidence = 100.0 * (1.0 - 0.5f64.powi(self.keys as i32 - 1));
            write!(f, "Each figure is the median key, then the range, ")?;
            writeln!(f, "which holds the true median with {confidence:.1}% confidence.")?;
        }
        writeln!(f)?;
        let with_range = |[low, median, high]: [String; 3]| match self.keys {
            1 => median,
            _ => format!("{median} ({low} to {high})"),
        };

        let last = self.checkpoints.len() - 1;
        let count =
            |count: Option<u64>| count.map_or(format!("> {:e}", self.checkpoints[last]), |n| format!("{n:.1e}"));
        let counts = |spread: Spread<Option<u64>>| match spread.low {
            None => count(None),
            low => with_range([low, spread.median, spread.high].map(count)),
        };
        let predicted = |count: Option<f64>| count.map_or("never".into(), |n| format!("{n:.1e}"));
        let rows = self.rows.iter().map(|row| {
            vec![
                row.mask.to_string(),
                format!("{:.3}", row.percent_attempts_saved),
                counts(row.detected),
                predicted(row.predicted_detection),
                counts(row.recovered),
                predicted(row.predicted_recovery),
            ]
        });
        table::write(
            f,
            &["mask", "% attempts saved", "detected", "predicted", "key recovered", "predicted by sums"],
            rows,
        )?;

        writeln!(f, "Percentage of s1 right, by number of signatures. Chance is {:.1}.\n", self.percent_by_chance)?;
        let shown: Vec<usize> = (0..last).step_by(CHECKPOINTS_PER_DECADE).chain([last]).collect();
        let labels: Vec<String> = shown.iter().map(|&i| format!("{:e}", self.checkpoints[i])).collect();
        let heading: Vec<&str> = ["mask"].into_iter().chain(labels.iter().map(String::as_str)).collect();
        let rows = self.rows.iter().map(|row| {
            let cells = shown.iter().map(|&i| {
                let Spread { low, median, high } = row.right[i];
                with_range([low, median, high].map(|right| format!("{:.1}", self.percent(right))))
            });
            [row.mask.to_string()].into_iter().chain(cells).collect()
        });
        table::write(f, &heading, rows)
    }
}

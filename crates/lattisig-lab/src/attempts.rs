//! `attempts`: how many attempts signing takes and why they fail, beside the formula.

use crate::mask::Mask;
use crate::options::{BATCH, Seed, parse_set, parse_signatures};
use crate::signer::Signer;
use crate::statistics::Interval;
use crate::{formula, table};
use indicatif::ProgressBar;
use lattisig_reference::{Rejection, SETS, Set};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;

#[derive(clap::Args)]
pub struct Args {
    /// Parameter sets [default: all]
    #[arg(value_parser = parse_set)]
    sets: Vec<Set>,
    /// Signatures for each set
    #[arg(long, default_value = "10000", value_parser = parse_signatures)]
    signatures: u64,
    #[command(flatten)]
    seed: Seed,
}

/// The fewest attempts that fall in each class of the distribution.
const CLASSES: [usize; 6] = [1, 2, 3, 5, 9, 17];
const CLASS_NAMES: [&str; 6] = ["1", "2", "3–4", "5–8", "9–16", "17 or more"];

#[derive(Serialize)]
pub struct Report(Vec<Row>);

#[derive(Serialize)]
struct Row {
    set: &'static str,
    attempts: Comparison,
    /// The formula, plus the measured restarts that it leaves out.
    attempts_with_late_tests: f64,
    most_attempts: usize,
    /// Of the attempts that reach each test, the percentage that fail it.
    fail_z: Comparison,
    fail_r0: Comparison,
    fail_ct0: Interval,
    fail_hints: Interval,
    /// Of all rejections, the percentage that each test makes, in the order above.
    shares: [Comparison; 4],
    /// The percentage of signatures in each class.
    distribution: Vec<(&'static str, Comparison)>,
}

#[derive(Serialize)]
struct Comparison {
    measured: Interval,
    formula: f64,
}

/// The rejections before each signature of one key.
struct Batch(Vec<Vec<Rejection>>);

impl Batch {
    fn attempts(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|rejections| rejections.len() + 1)
    }

    fn failed(&self, tests: &[Rejection]) -> f64 {
        self.0.iter().flatten().filter(|reason| tests.contains(reason)).count() as f64
    }
}

pub fn run(args: &Args) -> Report {
    let sets = if args.sets.is_empty() { &SETS[..] } else { &args.sets };
    let progress = ProgressBar::new(args.signatures * sets.len() as u64);
    let batch = |set: &Set, index: usize| {
        let mut generator = args.seed.generator(index);
        let signer = Signer::generate(set, &mut generator);
        let rejections = (0..BATCH).map(|_| signer.sign_any(Mask::STANDARD, &mut generator).rejections);
        Batch(rejections.inspect(|_| progress.inc(1)).collect())
    };
    let rows = sets.iter().map(|set| {
        let indices = (0..(args.signatures / BATCH) as usize).into_par_iter();
        Row::new(set, &indices.map(|index| batch(set, index)).collect::<Vec<_>>())
    });
    Report(rows.collect())
}

impl Row {
    fn new(set: &Set, batches: &[Batch]) -> Self {
        let per_signature = |count: &dyn Fn(&Batch) -> usize| {
            Interval::ratio(batches.iter().map(|batch| (count(batch) as f64, BATCH as f64)))
        };
        let order = [Rejection::Z, Rejection::R0, Rejection::Ct0, Rejection::Hints];
        let [z, r0, fail_ct0, fail_hints] = std::array::from_fn(|test| {
            let reached = |batch: &Batch| BATCH as f64 + batch.failed(&order[test..]);
            Interval::ratio(batches.iter().map(|batch| (batch.failed(&order[test..=test]), reached(batch)))).percent()
        });
        let expected = formula::attempts(set);
        let z_passes = formula::z_passes(set);
        let expected_rejections = [1.0 - z_passes, z_passes * (1.0 - formula::r0_passes(set)), 0.0, 0.0];
        let shares = std::array::from_fn(|test| {
            let counts = batches.iter().map(|batch| (batch.failed(&order[test..=test]), batch.failed(&order)));
            let formula = 100.0 * expected_rejections[test] / (1.0 - 1.0 / expected);
            Comparison { measured: Interval::ratio(counts).percent(), formula }
        });
        let late_passes = (1.0 - fail_ct0.value / 100.0) * (1.0 - fail_hints.value / 100.0);
        let at_least = |attempts: usize| (1.0 - 1.0 / expected).powf(attempts as f64 - 1.0);
        let class = |i: usize| {
            let range = CLASSES[i]..CLASSES.get(i + 1).copied().unwrap_or(usize::MAX);
            let measured = per_signature(&|batch| batch.attempts().filter(|n| range.contains(n)).count());
            let formula = 100.0 * (at_least(range.start) - at_least(range.end));
            (CLASS_NAMES[i], Comparison { measured: measured.percent(), formula })
        };
        Self {
            set: set.name,
            attempts: Comparison { measured: per_signature(&|batch| batch.attempts().sum()), formula: expected },
            attempts_with_late_tests: expected / late_passes,
            most_attempts: batches.iter().flat_map(Batch::attempts).max().unwrap_or(0),
            fail_z: Comparison { measured: z, formula: 100.0 * (1.0 - z_passes) },
            fail_r0: Comparison { measured: r0, formula: 100.0 * (1.0 - formula::r0_passes(set)) },
            fail_ct0,
            fail_hints,
            shares,
            distribution: (0..CLASSES.len()).map(class).collect(),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1} ({:.1})", self.measured, self.formula)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Mean attempts, and the percentage that fail each test of those that reach it.")?;
        writeln!(f, "Intervals are 95%; the formula's value is in brackets.\n")?;
        let rows = self.0.iter().map(|row| {
            vec![
                row.set.into(),
                format!("{:.2}", row.attempts.formula),
                format!("{:.2}", row.attempts_with_late_tests),
                row.attempts.measured.to_string(),
                row.fail_z.to_string(),
                row.fail_r0.to_string(),
                row.fail_ct0.to_string(),
                row.fail_hints.to_string(),
            ]
        });
        table::write(f, &["set", "formula", "with late tests", "measured", "z", "r0", "c·t0", "hints"], rows)?;

        writeln!(f, "Percentage of rejections by the first test that failed.\n")?;
        let rows = self
            .0
            .iter()
            .map(|row| [row.set.into()].into_iter().chain(row.shares.iter().map(Comparison::to_string)).collect());
        table::write(f, &["set", "z", "r0", "c·t0", "hints"], rows)?;

        writeln!(f, "Percentage of signatures by number of attempts.\n")?;
        let rows = self.0.iter().map(|row| {
            let classes = row.distribution.iter().map(|class| class.1.to_string());
            [row.set.into()].into_iter().chain(classes).chain([row.most_attempts.to_string()]).collect()
        });
        table::write(f, &[&["set"][..], &CLASS_NAMES, &["most"]].concat(), rows)
    }
}

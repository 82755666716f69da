//! `shortcut`: the simulated edge coefficients beside those of real signatures.

use super::source::Source;
use crate::mask::{Mask, Sweep};
use crate::options::{BATCH, DEFAULT_SET, Seed, parse_set, parse_signatures};
use crate::signer::Signer;
use crate::statistics::Interval;
use crate::table;
use indicatif::ProgressBar;
use lattisig_reference::Set;
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;

#[derive(clap::Args)]
pub struct Args {
    /// The parameter set
    #[arg(default_value = DEFAULT_SET, value_parser = parse_set)]
    set: Set,
    #[command(flatten)]
    sweep: Sweep,
    /// Real signatures for each mask; a hundred times as many are simulated
    #[arg(long, default_value = "20000", value_parser = parse_signatures)]
    signatures: u64,
    #[command(flatten)]
    seed: Seed,
}

#[derive(Serialize)]
pub struct Report(Vec<Row>);

#[derive(Serialize)]
struct Row {
    mask: Mask,
    real: Summary,
    simulated: Summary,
}

#[derive(Serialize)]
struct Summary {
    edges_per_signature: Interval,
    mean_depth: Interval,
    /// The leak itself, measured with the key in hand. It is 0 for the standard mask.
    mean_shift: Interval,
}

/// Sums over one batch.
#[derive(Default)]
struct Totals {
    signatures: f64,
    edges: f64,
    depth: f64,
    shift: f64,
}

impl Summary {
    fn new(batches: &[Totals]) -> Self {
        let ratio = |pair: fn(&Totals) -> (f64, f64)| Interval::ratio(batches.iter().map(pair));
        Self {
            edges_per_signature: ratio(|batch| (batch.edges, batch.signatures)),
            mean_depth: ratio(|batch| (batch.depth, batch.edges)),
            mean_shift: ratio(|batch| (batch.shift, batch.edges)),
        }
    }
}

pub fn run(args: &Args) -> Report {
    let masks = args.sweep.masks();
    let progress = ProgressBar::new(args.signatures * masks.len() as u64);
    let batch = |mask: Mask, index: usize| {
        let mut generator = args.seed.generator(index);
        let signer = Signer::generate(&args.set, &mut generator);
        let mut totals = |source: Source, signatures: u64| {
            let mut totals = Totals { signatures: signatures as f64, ..Totals::default() };
            source.draw(&signer, mask, signatures, &mut generator, |edge| {
                totals.edges += 1.0;
                totals.depth += edge.depth as f64;
                totals.shift += edge.shift(&signer.key.sk.s1) as f64;
            });
            totals
        };
        progress.inc(BATCH);
        (totals(Source::Real, BATCH), totals(Source::Simulated, 100 * BATCH))
    };
    let row = |&mask: &Mask| {
        let indices = (0..(args.signatures / BATCH) as usize).into_par_iter();
        let (real, simulated): (Vec<_>, Vec<_>) = indices.map(|index| batch(mask, index)).unzip();
        Row { mask, real: Summary::new(&real), simulated: Summary::new(&simulated) }
    };
    Report(masks.iter().map(row).collect())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Coefficients of z near the edge of its range. Intervals are 95%.\n")?;
        let rows = self.0.iter().flat_map(|row| {
            [("real", &row.real), ("simulated", &row.simulated)].map(|(source, summary)| {
                vec![
                    row.mask.to_string(),
                    source.into(),
                    format!("{:.4}", summary.edges_per_signature),
                    summary.mean_depth.to_string(),
                    summary.mean_shift.to_string(),
                ]
            })
        });
        table::write(f, &["mask", "source", "per signature", "mean depth", "mean outward c·s1"], rows)
    }
}

//! `early-eval` and `sampling`: one signer timed with each mask, with and without early evaluation.
//!
//! Every variant signs the same messages with the same keys, in turns, so that noise and lucky
//! messages cancel in the ratios. Keys are expanded before the clock starts.

use crate::mask::{Mask, Sweep};
use crate::options::{BATCH, DEFAULT_SET, Generator, Seed, parse_set, parse_signatures};
use crate::signer::{Evaluation, Signer};
use crate::statistics::Interval;
use crate::{formula, table};
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use lattisig_reference::Set;
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Instant;

#[derive(clap::Args)]
pub struct EarlyEvalArgs {
    /// The parameter set
    #[arg(default_value = DEFAULT_SET, value_parser = parse_set)]
    set: Set,
    /// Signatures for each variant
    #[arg(long, default_value = "3000", value_parser = parse_signatures)]
    signatures: u64,
    /// How much the signer computes before a test when it does not evaluate early
    #[arg(long, default_value = "whole-vector")]
    baseline: Evaluation,
    #[command(flatten)]
    seed: Seed,
}

#[derive(clap::Args)]
pub struct SamplingArgs {
    #[command(flatten)]
    common: EarlyEvalArgs,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub set: String,
    pub signatures: u64,
    pub rows: Vec<Row>,
}

/// Pairs are without and with early evaluation.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub mask: Mask,
    pub attempts_by_formula: f64,
    pub attempts: Interval,
    pub microseconds: [Interval; 2],
    /// Against the standard mask without early evaluation.
    pub percent_saved: [Interval; 2],
}

/// Sums over one batch with one mask.
#[derive(Clone, Default)]
struct Totals {
    attempts: f64,
    microseconds: [f64; 2],
}

pub fn early_eval(args: &EarlyEvalArgs) -> Result<Report> {
    measure(args, &[Mask::STANDARD])
}

pub fn sampling(args: &SamplingArgs) -> Result<Report> {
    let mut masks = args.sweep.masks();
    masks.retain(|&mask| mask != Mask::STANDARD);
    masks.insert(0, Mask::STANDARD);
    measure(&args.common, &masks)
}

/// The first mask is the baseline.
fn measure(&EarlyEvalArgs { set, signatures, baseline, seed }: &EarlyEvalArgs, masks: &[Mask]) -> Result<Report> {
    let progress = ProgressBar::new(signatures / BATCH);
    let batches: Vec<Vec<Totals>> = (0..(signatures / BATCH) as usize)
        .into_par_iter()
        .map(|index| batch(&set, masks, [baseline, Evaluation::Early], &mut seed.generator(index)))
        .inspect(|_| progress.inc(1))
        .collect::<Result<_>>()?;
    let row = |(m, &mask): (usize, &Mask)| Row {
        mask,
        attempts_by_formula: formula::thinned_attempts(&set, mask),
        attempts: Interval::ratio(batches.iter().map(|batch| (batch[m].attempts, BATCH as f64))),
        microseconds: [0, 1]
            .map(|e| Interval::ratio(batches.iter().map(|batch| (batch[m].microseconds[e], BATCH as f64)))),
        percent_saved: [0, 1].map(|e| {
            let times = batches.iter().map(|batch| (batch[0].microseconds[0], batch[m].microseconds[e]));
            Interval::ratio(times.map(|(baseline, time)| (baseline - time, baseline))).percent()
        }),
    };
    Ok(Report { set: set.name.into(), signatures, rows: masks.iter().enumerate().map(row).collect() })
}

fn batch(set: &Set, masks: &[Mask], evaluations: [Evaluation; 2], generator: &mut Generator) -> Result<Vec<Totals>> {
    let signer = Signer::generate(set, generator);
    let mut totals = vec![Totals::default(); masks.len()];
    let mut variants: Vec<(usize, usize)> = (0..masks.len()).flat_map(|m| [(m, 0), (m, 1)]).collect();
    for _ in 0..BATCH {
        let message = generator.random();
        // Most masks agree on most messages, and one verdict serves for equal bytes.
        let mut verified = Vec::new();
        let mut first_way = vec![None; masks.len()];
        variants.shuffle(generator);
        for &(m, e) in &variants {
            let start = Instant::now();
            let signed = signer.sign(&message, masks[m], evaluations[e]);
            let bytes = set.encode_signature(&signed.signature);
            totals[m].microseconds[e] += start.elapsed().as_secs_f64() * 1e6;
            totals[m].attempts += signed.attempts() as f64 / evaluations.len() as f64;
            let same = *first_way[m].get_or_insert_with(|| bytes.clone()) == bytes;
            ensure!(same, "early evaluation changed a signature with {}", masks[m]);
            if !verified.contains(&bytes) {
                ensure!(set.verify(&signer.pk, &message, &bytes), "a signature with {} was refused", masks[m]);
                verified.push(bytes);
            }
        }
    }
    Ok(totals)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {} signatures for each variant, all verified. Intervals are 95%.", self.set, self.signatures)?;
        writeln!(f, "The slides save 8% by early evaluation, and up to 38% with Improved Sampling too.\n")?;
        let rows = self.rows.iter().map(|row| {
            let mut cells =
                vec![row.mask.to_string(), format!("{:.2}", row.attempts_by_formula), row.attempts.to_string()];
            cells.extend(row.microseconds.map(|time| format!("{time:.0}")));
            cells.extend(row.percent_saved.map(|saved| format!("{saved:.1}")));
            cells
        });
        table::write(f, &["mask", "formula", "attempts", "µs", "µs, early", "% saved", "% saved, early"], rows)
    }
}

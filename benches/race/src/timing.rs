//! The method: interleaved batches in one process, compared by their medians.

use std::hint::black_box;
use std::time::Instant;

/// The calls of a batch.
pub const BATCH: usize = 200;
const ROUNDS: usize = 31;

/// One contender's way to do one operation.
pub struct Runner<'a> {
    calls: usize,
    batch: Box<dyn FnMut() + 'a>,
}

impl<'a> Runner<'a> {
    /// Makes [`BATCH`] calls a batch. Each gets a number that no earlier call got.
    pub fn each<T>(mut call: impl FnMut(usize) -> T + 'a) -> Self {
        let mut numbers = 0..;
        Self::batch(BATCH, move || numbers.by_ref().take(BATCH).for_each(|number| _ = black_box(&call(number))))
    }

    /// For a closure that makes `calls` calls itself.
    pub fn batch(calls: usize, batch: impl FnMut() + 'a) -> Self {
        Self { calls, batch: Box::new(batch) }
    }

    fn microseconds(&mut self) -> f64 {
        let start = Instant::now();
        (self.batch)();
        start.elapsed().as_secs_f64() * 1e6 / self.calls as f64
    }
}

/// The microseconds that each runner takes for a call.
pub fn medians(mut runners: Vec<Runner<'_>>) -> Vec<f64> {
    let mut samples = vec![Vec::new(); runners.len()];
    for round in 0..ROUNDS {
        // The order rotates, so that nobody always runs first.
        for turn in 0..runners.len() {
            let next = (round + turn) % runners.len();
            samples[next].push(runners[next].microseconds());
        }
    }
    // A shared host switches between two speeds, and plain medians could each fall on a different one.
    let totals = Vec::from_iter((0..ROUNDS).map(|round| samples.iter().map(|times| times[round]).sum::<f64>()));
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1;
    let share = |times: &Vec<f64>| median(times.iter().zip(&totals).map(|(time, total)| time / total).collect());
    let total = median(totals.clone());
    samples.iter().map(|times| share(times) * total).collect()
}

/// A 32-byte message for each number. One message would fix a deterministic signer's attempts.
pub fn message(number: usize) -> [u8; 32] {
    let mut message = [0; 32];
    message[..8].copy_from_slice(&(number as u64).to_le_bytes());
    message
}

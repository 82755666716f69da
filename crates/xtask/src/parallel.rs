//! Independent jobs, each with a shell of its own, on rayon's threads.

use std::collections::BTreeMap;
use std::env;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xshell::Shell;

/// Gives rayon as many cores as Cargo may use.
pub fn limit_threads() -> Result<()> {
    let jobs = env::var("CARGO_BUILD_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    // Zero leaves the choice to rayon.
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build_global()?)
}

/// Runs `job` on every item, even after one has failed, and prints each failure.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&Shell, &T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let run = |item| {
        let sh = Shell::new()?;
        sh.change_dir(crate::toolchain::root());
        job(&sh, item)
    };
    // Unlike `par_iter`, a bridge starts the jobs in order, so a list can keep apart those that share a build.
    let results: BTreeMap<usize, R> = (items.iter().enumerate().par_bridge())
        .filter_map(|(index, item)| Some((index, run(item).inspect_err(|error| eprintln!("Error: {error:#}")).ok()?)))
        .collect();
    ensure!(results.len() == items.len(), "{} of {} jobs failed", items.len() - results.len(), items.len());
    Ok(results.into_values().collect())
}

/// [`map`] for jobs that return nothing.
pub fn each<T: Sync>(items: &[T], job: impl Fn(&Shell, &T) -> Result<()> + Sync) -> Result<()> {
    map(items, job).map(drop)
}

#[test]
fn results_keep_their_order_and_one_failure_fails_all() {
    use anyhow::Context;

    let halve = |_: &Shell, n: &u32| n.is_multiple_of(2).then_some(n / 2).context("odd");
    assert_eq!(map(&[8, 2, 6], halve).unwrap(), [4, 1, 3]);
    assert_eq!(map(&[8, 3, 6], halve).unwrap_err().to_string(), "1 of 3 jobs failed");
}

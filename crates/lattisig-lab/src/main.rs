//! Reproduces the numbers of the Dilithium and SKCN papers, and measures what Improved Sampling
//! gains and leaks. It works only on keys that it makes itself; `docs/research.md` has the results.

mod attempts;
mod estimate;
mod formula;
mod leakage;
mod mask;
mod ntt;
mod options;
mod plot;
mod signer;
mod statistics;
mod table;
mod timing;

use anyhow::Result;
use clap::{Parser, Subcommand};
use serde::Serialize;
use std::fmt::Display;
use std::io::Write;

/// Security estimates and signing experiments, on keys made for the purpose.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of tables
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Sizes, expected attempts and Core-SVP security
    Estimate(estimate::Args),
    /// Count signing attempts and the reasons for rejection, beside the formula
    Attempts(attempts::Args),
    /// Time one signer with and without early evaluation
    EarlyEval(timing::EarlyEvalArgs),
    /// Count and time attempts under Improved Sampling
    Sampling(timing::SamplingArgs),
    /// Count the signatures it takes for Improved Sampling to give away s1
    Leakage(leakage::Args),
    /// Compare the simulation that `leakage` uses with real signatures
    Shortcut(leakage::shortcut::Args),
    /// Draw SVG plots from the JSON of `sampling` and `leakage`
    Plot(plot::Args),
}

impl Cli {
    fn run(&self) -> Result<String> {
        match &self.command {
            Command::Estimate(args) => self.render(estimate::run(args)?),
            Command::Attempts(args) => self.render(attempts::run(args)),
            Command::EarlyEval(args) => self.render(timing::early_eval(args)?),
            Command::Sampling(args) => self.render(timing::sampling(args)?),
            Command::Leakage(args) => self.render(leakage::run(args)),
            Command::Shortcut(args) => self.render(leakage::shortcut::run(args)),
            Command::Plot(args) => self.render(plot::run(args)?),
        }
    }

    fn render(&self, report: impl Serialize + Display) -> Result<String> {
        Ok(if self.json { serde_json::to_string_pretty(&report)? } else { report.to_string() })
    }
}

fn main() -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", Cli::parse().run()?.trim_end())?)
}

#[cfg(test)]
mod tests;

//! Runs the timing cases one at a time, and judges their t.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::build::{Build, Cpu, Level};

/// Beyond this, dudect's authors call a leak certain.
const LIMIT: f64 = 10.0;

pub fn run(sh: &Shell, filter: &str) -> Result<()> {
    let made = Build { cpu: Cpu::X86_64, level: Level::O3, every_set: false }.instrumented(sh, ["dudect"])?;
    let program = made.program("dudect")?;
    let cases = cmd!(sh, "{program}").read()?;
    let cases: Vec<_> = cases.lines().filter(|case| case.contains(filter)).collect();
    ensure!(!cases.is_empty(), "no case has \"{filter}\" in its name");

    let mut failed = Vec::new();
    for case in cases {
        let output = cmd!(sh, "{program} {case}").read()?;
        let t = output.split_once("max t = ").and_then(|(_, rest)| rest.split(',').next()?.parse::<f64>().ok());
        let t = t.with_context(|| format!("no t in: {output}"))?.abs();
        println!("{case:28} |t| = {t:.1}");
        let as_it_should_be = if case == "control" { t > LIMIT } else { t < LIMIT };
        failed.extend((!as_it_should_be).then_some(case));
    }
    ensure!(failed.is_empty(), "|t| must be above {LIMIT} for the control and below it elsewhere: {failed:?}");
    Ok(())
}

//! `cargo xtask instructions`: guards speed without a clock, by counting instructions on fixed inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::ARCH;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xshell::{Shell, cmd};

use crate::toolchain::Artifacts;
use crate::{aarch64, parallel, race};

const BUDGETS: &str = "benches/instructions.json";
const ARM_BUDGETS: &str = "benches/instructions-aarch64.json";
const ARM_CPUS: [&str; 3] = [aarch64::NEWEST, aarch64::NEOVERSE, aarch64::OLDEST];
/// The binary of `lattisig-benches`, and the function in it whose calls are counted.
const PROGRAM: &str = "counted";
const FUNCTION: &str = "counted::counted";
/// A count may be this many percent over its budget.
const SLACK: f64 = 3.0;
/// A count this many percent under its budget means that the budget no longer guards anything.
const STALE: f64 = 10.0;

#[derive(clap::Args)]
pub struct Args {
    /// Make the present counts the budgets
    #[arg(long)]
    update: bool,
    /// Count on aarch64, under QEMU, with and without the SHA-3 instructions
    #[arg(long)]
    arm: bool,
    /// Instead, print those counts beside aws-lc-rs's. It takes minutes to build
    #[arg(long, requires = "arm", conflicts_with = "update")]
    peer: bool,
}

#[derive(Deserialize, Serialize)]
struct Counts {
    architecture: String,
    compiler: String,
    instructions: BTreeMap<String, u64>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    if args.peer {
        return compare_on_arm(sh);
    }
    let (file, counts) = if args.arm { (ARM_BUDGETS, measure_on_arm(sh)?) } else { (BUDGETS, measure(sh)?) };
    if args.update {
        sh.write_file(file, serde_json::to_string_pretty(&counts)? + "\n")?;
        println!("wrote {} budgets to {file}", counts.instructions.len());
        return Ok(());
    }
    let budgets: Counts = serde_json::from_str(&sh.read_file(file)?).with_context(|| format!("in {file}"))?;
    let (theirs, ours) = (&budgets.architecture, &counts.architecture);
    ensure!(theirs == ours, "the budgets are for {theirs}, and this is {ours}");

    let mut failures = 0;
    for name in budgets.instructions.keys().chain(counts.instructions.keys()).collect::<BTreeSet<_>>() {
        let (holds, verdict) = judge(counts.instructions.get(name), budgets.instructions.get(name));
        println!("{name:64} {verdict}");
        failures += usize::from(!holds);
    }
    ensure!(
        failures == 0,
        "{failures} counts miss their budgets, which come from {} (this is {}). If that is meant, run with --update",
        budgets.compiler,
        counts.compiler
    );
    Ok(())
}

fn judge(count: Option<&u64>, budget: Option<&u64>) -> (bool, String) {
    let (Some(&count), Some(&budget)) = (count, budget) else {
        return (false, if count.is_none() { "DID NOT RUN" } else { "HAS NO BUDGET" }.into());
    };
    let change = (count as f64 / budget as f64 - 1.0) * 100.0;
    let holds = (-STALE..=SLACK).contains(&change);
    (holds, format!("{count:>10} {change:+7.2}%{}", if holds { "" } else { "  MISSES ITS BUDGET" }))
}

fn measure(sh: &Shell) -> Result<Counts> {
    let built = Artifacts::of(cmd!(sh, "cargo build --release --package lattisig-benches --bin {PROGRAM}"))?;
    let program = built.program(PROGRAM)?.canonicalize()?;
    let folder = sh.create_temp_dir()?;
    let profile = folder.path().join("profile");
    let names = cmd!(sh, "valgrind --quiet --tool=callgrind --compress-strings=no --callgrind-out-file={profile}")
        .args([format!("--toggle-collect={FUNCTION}"), format!("--dump-after={FUNCTION}")])
        .arg(&program)
        .read()?;

    let mut instructions = BTreeMap::new();
    for (name, number) in names.lines().filter(|line| !line.is_empty()).zip(1..) {
        let count = own_instructions(&sh.read_file(profile.with_extension(number.to_string()))?, &program)?;
        ensure!(count > 0, "callgrind counted nothing in {name}");
        instructions.insert(name.into(), count);
    }
    Ok(Counts { architecture: ARCH.into(), compiler: cmd!(sh, "rustc --version").read()?, instructions })
}

fn measure_on_arm(sh: &Shell) -> Result<Counts> {
    let build = aarch64::build(sh)?.args(["--release", "--package=lattisig-benches", "--bin", PROGRAM]);
    let built = Artifacts::of(build.args(["--target-dir", "target/counted"]))?;
    let program = built.program(PROGRAM)?;
    let mut instructions = BTreeMap::new();
    for cpu in ARM_CPUS {
        let mut qemu = aarch64::metered(sh, cpu, false, program)?;
        qemu.arg("--fastest");
        instructions
            .extend(aarch64::count(qemu)?.into_iter().map(|count| (format!("{cpu}/{}", count.name), count.own)));
    }
    Ok(Counts { architecture: "aarch64".into(), compiler: cmd!(sh, "rustc --version").read()?, instructions })
}

/// Counts every instruction, those of libc too.
fn compare_on_arm(sh: &Shell) -> Result<()> {
    let build = aarch64::build(sh)?.args(["--release", "--manifest-path", race::MANIFEST]);
    let built = Artifacts::of(build.args(["--features=aws-lc", "--bin", PROGRAM]))?;
    let program = built.program(PROGRAM)?;
    let counts = parallel::map(&ARM_CPUS, |sh, cpu| aarch64::count(aarch64::metered(sh, cpu, false, program)?))?;

    println!("Thousands of instructions a call.\n");
    println!("| CPU | set | operation | lattisig | aws-lc-rs | ratio |\n|---|---|---|--:|--:|--:|");
    for (cpu, counts) in ARM_CPUS.iter().zip(counts) {
        // For each set, our three operations and then theirs.
        for (ours, theirs) in counts.chunks(6).flat_map(|set| set[..3].iter().zip(&set[3..])) {
            let (name, calls) = ours.name.rsplit_once(' ').context("a name ends in a number of calls")?;
            let calls: f64 = calls.parse()?;
            let [ours, theirs] = [ours, theirs].map(|count| count.all as f64 / calls / 1000.0);
            println!("| {cpu} | {} | {ours:.0} | {theirs:.0} | {:.2} |", name.replace(' ', " | "), ours / theirs);
        }
    }
    Ok(())
}

/// The instructions that a callgrind profile puts in `program` itself. That leaves out libc's
/// `memcpy` and `memset`, whose counts depend on its version and on the CPU.
fn own_instructions(profile: &str, program: &Path) -> Result<u64> {
    let (mut total, mut ours) = (0, false);
    let mut lines = profile.lines();
    while let Some(line) = lines.next() {
        if let Some(object) = line.strip_prefix("ob=") {
            ours = Path::new(object) == program;
        } else if line.starts_with("calls=") {
            // The next line has the cost of the callee, which is listed again on its own.
            lines.next();
        } else if ours && line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first)) {
            // A position, and a cost unless that is zero.
            total += line.split_whitespace().nth(1).map_or(Ok(0), str::parse::<u64>)?;
        }
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callees_count_once_and_libc_not_at_all() {
        let profile = "events: Ir\nob=/p\nfn=a\n0 10\ncfn=b\ncalls=1 0\n* 7\n+2 1\nfn=b\n0 4\ncob=/libc\ncfn=memcpy\n\
                       calls=1 5\n0 3\n-1 100\nob=/libc\nfn=memcpy\n5 3\ntotals: 118\n";
        assert_eq!(own_instructions(profile, Path::new("/p")).unwrap(), 115);
    }

    #[test]
    fn a_budget_holds_only_near_its_count() {
        let holds = |count| judge(Some(&count), Some(&1000)).0;
        assert_eq!([890, 910, 1000, 1029, 1031].map(holds), [false, true, true, true, false]);
        assert!(!judge(None, Some(&1)).0 && !judge(Some(&1), None).0);
    }
}

//! `cargo xtask constant-time`: builds `tests/secrets` and runs its checks. Each check
//! fails if it finds a leak, and also if it misses its deliberate one.

mod build;
mod divisions;
mod dudect;

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use build::{Build, Cpu, Level};
use clap::ValueEnum;
use xshell::Shell;

use crate::parallel;
use crate::toolchain::Artifacts;

#[derive(clap::Args)]
pub struct Args {
    /// The checks to run [default: all but single-step and dudect]
    checks: Vec<Check>,
    /// Only these CPUs [default: all]
    #[arg(long)]
    cpu: Vec<Cpu>,
    /// These optimisation levels [default: 3, s and 1 on x86-64, 3 on aarch64, s and lto on the Cortex-M0, and s elsewhere]
    #[arg(long)]
    level: Vec<Level>,
    /// Every level on every CPU, and all sets on the emulated ones
    #[arg(long, conflicts_with = "level")]
    long: bool,
    /// Only the dudect cases whose names contain this
    #[arg(long, default_value = "")]
    case: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Check {
    /// No branch or address depends on a secret (x86-64)
    Valgrind,
    /// The machine code has no division
    Divisions,
    /// Two secrets leave the same dead stack and, under QEMU, take as many instructions; on aarch64, the same ones
    Replay,
    /// No secret is found in the dead stack or the freed heap of a plain build (x86-64)
    Wiping,
    /// As valgrind, for the backends that it cannot run, and MXCSR at each multiplication. Needs AVX-512
    SingleStep,
    /// Running time does not tell a fixed secret from random ones. Takes minutes on a quiet machine
    Dudect,
}

impl Args {
    fn has(&self, check: Check) -> bool {
        self.checks.contains(&check) || self.checks.is_empty() && ![Check::SingleStep, Check::Dudect].contains(&check)
    }

    fn levels(&self, cpu: Cpu) -> &[Level] {
        match cpu {
            _ if self.long => Level::value_variants(),
            _ if !self.level.is_empty() => &self.level,
            Cpu::X86_64 => &[Level::O3, Level::Os, Level::O1],
            Cpu::Aarch64 => &[Level::O3],
            // With the fewest registers and the most inlining, this build spills first.
            Cpu::CortexM0 => &[Level::Os, Level::Lto],
            _ => &[Level::Os],
        }
    }
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let cpus = if args.cpu.is_empty() { Cpu::value_variants() } else { &args.cpu };
    parallel::each(cpus, |sh, &cpu| {
        let mut results = Vec::new();
        for &level in args.levels(cpu) {
            let build = Build { cpu, level, every_set: args.long };
            results.push(check_instrumented(sh, args, build));
            if args.has(Check::Wiping) && cpu == Cpu::X86_64 && (level == Level::O3 || args.long) {
                results.push(search(sh, build));
            }
        }
        results.into_iter().collect()
    })?;
    if args.has(Check::Dudect) { dudect::run(sh, &args.case) } else { Ok(()) }
}

/// The checks that share one build, in which the core reports what it declares public.
fn check_instrumented(sh: &Shell, args: &Args, build: Build) -> Result<()> {
    let valgrind = args.has(Check::Valgrind) && build.cpu == Cpu::X86_64;
    let replay = args.has(Check::Replay);
    let single_step = args.has(Check::SingleStep) && build.cpu == Cpu::X86_64;
    // Link-time optimisation leaves no machine code in the libraries.
    let divisions = args.has(Check::Divisions) && build.level != Level::Lto;
    if !(valgrind || replay || single_step || divisions) {
        return Ok(());
    }
    let programs = [valgrind.then_some("taint"), replay.then_some("replay"), single_step.then_some("single-step")];
    let made = build.instrumented(sh, programs.into_iter().flatten())?;
    let own_verdict = |name| report(build, name, made.program(name).and_then(|it| verdict(build.cpu.command(sh, it)?)));
    let results = [
        valgrind.then(|| report(build, "valgrind", under_valgrind(&made))),
        divisions.then(|| report(build, "divisions", divisions::scan(sh, build.cpu, &made))),
        replay.then(|| own_verdict("replay")),
        single_step.then(|| own_verdict("single-step")),
    ];
    results.into_iter().flatten().collect()
}

fn under_valgrind(made: &Artifacts) -> Result<String> {
    let valgrind = |arguments: &[&str]| {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--error-limit=no"]).arg(made.program("taint")?).args(arguments);
        verdict(valgrind)
    };
    valgrind(&["controls"]).context("the controls were not reported")?;
    Ok(format!("{}; the controls are reported", valgrind(&[])?))
}

fn search(sh: &Shell, build: Build) -> Result<()> {
    report(build, "wiping", verdict(Command::new(build.plain(sh, "search")?.program("search")?)))
}

/// What a checking program prints, if it succeeds.
fn verdict(mut command: Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let Output { status, stdout, stderr } = command.output().with_context(|| format!("cannot start {program}"))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    ensure!(status.success(), "{status}\n{stderr}{stdout}");
    Ok(stdout.trim_end().into())
}

fn report(build: Build, check: &str, result: Result<String>) -> Result<()> {
    match &result {
        Ok(summary) => println!("{build}, {check}: {summary}"),
        Err(error) => println!("{build}, {check}: FAILED: {error:#}"),
    }
    ensure!(result.is_ok(), "{build}: {check} failed");
    Ok(())
}

//! `cargo xtask cross`: the known answers of all sets on other CPUs, under QEMU and Node.js.
//! On ARM and WebAssembly, which have kernels of their own, the core's tests run too.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use xshell::{Cmd, Shell};

use crate::toolchain::{self, Artifacts};
use crate::{aarch64, parallel, wasm};

#[derive(clap::Args)]
pub struct Args {
    /// The platforms to run on [default: all]
    #[arg(value_parser = PLATFORMS.map(|platform| platform.name))]
    platforms: Vec<String>,
    /// Also run the core's exhaustive tests
    #[arg(long)]
    long: bool,
}

#[derive(Clone, Copy)]
struct Platform {
    name: &'static str,
    /// The backend that the library must choose there.
    backend: &'static str,
    answers: Machine,
    /// Where the core's own tests run, which need `std`.
    tests: Option<Machine>,
}

#[derive(Clone, Copy)]
struct Machine {
    target: &'static str,
    linker: Option<&'static str>,
    simd128: bool,
    runner: &'static [&'static str],
}

impl Platform {
    const fn portable(name: &'static str, answers: Machine) -> Self {
        Self { name, backend: "portable", answers, tests: None }
    }

    const fn arm(name: &'static str, backend: &'static str, runner: &'static [&'static str]) -> Self {
        let machine = Machine::new(aarch64::TARGET, Some(aarch64::LINKER), runner);
        Self { name, backend, answers: machine, tests: Some(machine) }
    }

    const fn wasm(name: &'static str, backend: &'static str, simd128: bool) -> Self {
        let bare = &["node", "tests/known-answers/run-wasm.mjs"];
        let wasi = &["node", "--no-warnings", "tests/known-answers/run-wasi.mjs"];
        let answers = Machine { simd128, ..Machine::new(wasm::TARGET, None, bare) };
        Self { name, backend, answers, tests: Some(Machine { simd128, ..Machine::new("wasm32-wasip1", None, wasi) }) }
    }
}

/// The linkers and library folders are those of Debian and Ubuntu.
const PLATFORMS: [Platform; 8] = [
    Platform::arm("aarch64", "NEON+SHA3", &aarch64::qemu(aarch64::NEWEST)),
    Platform::wasm("wasm32-simd128", "simd128", true),
    Platform::wasm("wasm32", "portable", false),
    Platform::arm("aarch64-without-sha3", "NEON", &aarch64::qemu(aarch64::OLDEST)),
    Platform { name: "armv7", backend: "portable", answers: ARMV7, tests: Some(ARMV7) },
    Platform::portable(
        "s390x",
        Machine::new(
            "s390x-unknown-linux-gnu",
            Some("s390x-linux-gnu-gcc"),
            &["qemu-s390x", "-L", "/usr/s390x-linux-gnu"],
        ),
    ),
    Platform::portable(
        "i686",
        Machine::new(
            "i686-unknown-linux-gnu",
            Some("i686-linux-gnu-gcc"),
            // QEMU 7.2 computes the high half of a 256-bit AES round wrongly.
            &["qemu-i386", "-cpu", "max,-vaes", "-L", "/usr/i686-linux-gnu"],
        ),
    ),
    Platform::portable(
        "x86-64-without-avx2",
        Machine::new("x86_64-unknown-linux-gnu", None, &["qemu-x86_64", "-cpu", "Nehalem"]),
    ),
];

/// It has the kernels of a Cortex-M4, where the core's tests cannot run.
const ARMV7: Machine = Machine::new(
    "armv7-unknown-linux-gnueabihf",
    Some("arm-linux-gnueabihf-gcc"),
    &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
);

/// The tests that go through millions of values, and that only `--long` runs here.
const EXHAUSTIVE: [&str; 5] = [
    "every_residue",
    "slow_canonical_over_its_whole_domain",
    "slow_cctv_digest",
    "slow_fold_for_masks",
    "slow_signing_gives_up",
];

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let records: Map<String, Value> = serde_json::from_str(&sh.read_file("kats/nist-records.json")?)?;
    let mut expected = BTreeSet::new();
    for (set, digests) in &records {
        let digest = digests["deterministic"]["first"].as_str().context("every set has a first record")?.to_uppercase();
        expected.extend(["plain", "prepared", "low-memory"].map(|path| format!("{set} {path} {digest}")));
    }
    let chosen = |platform: &Platform| args.platforms.is_empty() || args.platforms.contains(&platform.name.into());
    let platforms: Vec<_> = PLATFORMS.into_iter().filter(chosen).collect();
    parallel::each(&platforms, |sh, platform| {
        check_answers(sh, platform, &expected).and_then(|()| run_tests(sh, platform, args.long)).context(platform.name)
    })
}

fn check_answers(sh: &Shell, platform: &Platform, expected: &BTreeSet<String>) -> Result<()> {
    let folder = if platform.answers.simd128 { platform.name } else { platform.answers.target };
    let build = (platform.answers.cargo(sh, "build", "core", folder)?)
        .envs(platform.answers.simd128.then_some(("RUSTFLAGS", wasm::SIMD128)))
        .args(["--manifest-path", "tests/known-answers/Cargo.toml", "--profile", "known-answers"]);
    let text = platform.answers.run(sh, Artifacts::of(build)?.program("known-answers")?, &[])?;

    let (backend, answers) = text.split_once('\n').context("the program printed nothing")?;
    ensure!(backend == platform.backend, "the program chose the {backend} backend");
    let answers: BTreeSet<_> = answers.lines().map(String::from).collect();
    let wrong: Vec<_> = expected.difference(&answers).collect();
    ensure!(wrong.is_empty(), "these answers are wrong or missing: {wrong:#?}");
    println!("{}: all {} known answers match", platform.name, expected.len());
    Ok(())
}

/// The kernels against the reference, and the crafted edge cases.
fn run_tests(sh: &Shell, platform: &Platform, long: bool) -> Result<()> {
    let Some(machine) = platform.tests else { return Ok(()) };
    // Given only to the core, the flag leaves both WebAssembly builds the same dependencies.
    let build = (machine.cargo(sh, "rustc", "std,panic_abort", "tests")?).args([
        "--package=lattisig-core",
        "--lib",
        "--profile=test",
    ]);
    let flags: &[&str] = if machine.simd128 { &["--", wasm::SIMD128] } else { &[] };
    let programs = Artifacts::with_last_arguments(build, flags)?.programs;
    let program = programs.first().context("cargo built no tests")?;

    // On WebAssembly a failure ends the program, and captured output would be lost.
    let mut arguments = vec!["--nocapture"];
    arguments.extend(EXHAUSTIVE.into_iter().filter(|_| !long).flat_map(|name| ["--skip", name]));
    let text = machine.run(sh, program, &arguments)?;
    ensure!(text.contains(&format!("up to {}.", platform.backend)), "the tests did not reach the backend:\n{text}");
    println!("{}: {}", platform.name, text.trim_end().lines().last().unwrap_or_default());
    Ok(())
}

impl Machine {
    const fn new(target: &'static str, linker: Option<&'static str>, runner: &'static [&'static str]) -> Self {
        Self { target, linker, simd128: false, runner }
    }

    /// Cargo locks its `folder`, so builds that have nothing to share each have their own.
    fn cargo<'a>(&self, sh: &'a Shell, subcommand: &str, crates: &str, folder: &str) -> Result<Cmd<'a>> {
        Ok(toolchain::cargo_with(sh, subcommand, self.target, crates)?
            .args(["--quiet", "--target-dir", &format!("target/cross/{folder}")])
            .args(self.linker.map(|linker| toolchain::linker_setting(self.target, linker))))
    }

    /// What `program` prints, if it succeeds.
    fn run(&self, sh: &Shell, program: &Path, arguments: &[&str]) -> Result<String> {
        let output =
            sh.cmd(self.runner[0]).args(&self.runner[1..]).arg(program).args(arguments).ignore_status().output()?;
        let (text, errors) = (String::from_utf8(output.stdout)?, String::from_utf8_lossy(&output.stderr));
        ensure!(output.status.success(), "{}\n{text}{errors}", output.status);
        Ok(text)
    }
}

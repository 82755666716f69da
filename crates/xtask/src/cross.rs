//! `cargo xtask cross`: the known answers of all 18 sets on other CPUs, under QEMU and Node.js.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use xshell::Shell;

use crate::parallel;
use crate::toolchain::{self, Artifacts};

#[derive(clap::Args)]
pub struct Args {
    /// The platforms to run on [default: all]
    #[arg(value_parser = PLATFORMS.map(|platform| platform.name))]
    platforms: Vec<String>,
}

#[derive(Clone, Copy)]
struct Platform {
    name: &'static str,
    target: &'static str,
    linker: Option<&'static str>,
    runner: &'static [&'static str],
}

/// The linkers and library folders are those of Debian and Ubuntu.
const PLATFORMS: [Platform; 5] = [
    Platform {
        name: "aarch64",
        target: "aarch64-unknown-linux-gnu",
        linker: Some("aarch64-linux-gnu-gcc"),
        runner: &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    },
    Platform {
        name: "s390x",
        target: "s390x-unknown-linux-gnu",
        linker: Some("s390x-linux-gnu-gcc"),
        runner: &["qemu-s390x", "-L", "/usr/s390x-linux-gnu"],
    },
    Platform {
        name: "i686",
        target: "i686-unknown-linux-gnu",
        linker: Some("i686-linux-gnu-gcc"),
        // QEMU 7.2 computes the high half of a 256-bit AES round wrongly.
        runner: &["qemu-i386", "-cpu", "max,-vaes", "-L", "/usr/i686-linux-gnu"],
    },
    Platform {
        name: "wasm32",
        target: "wasm32-unknown-unknown",
        linker: None,
        runner: &["node", "crates/lattisig-evidence/known-answers/run-wasm.mjs"],
    },
    Platform {
        name: "x86-64-without-avx2",
        target: "x86_64-unknown-linux-gnu",
        linker: None,
        runner: &["qemu-x86_64", "-cpu", "Nehalem"],
    },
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
    parallel::each(&platforms, |sh, platform| check(sh, platform, &expected).context(platform.name))
}

fn check(sh: &Shell, platform: &Platform, expected: &BTreeSet<String>) -> Result<()> {
    let Platform { name, target, linker, runner } = *platform;
    let build = toolchain::cargo_with(sh, "build", target, "core")?
        .args(["--quiet", "--manifest-path", "crates/lattisig-evidence/known-answers/Cargo.toml"])
        .args(["--profile", "known-answers", "--target-dir", &format!("target/cross/{name}")])
        .args(linker.map(|linker| format!("--config=target.{target}.linker='{linker}'")));
    let made = Artifacts::of(build)?;

    let output = sh.cmd(runner[0]).args(&runner[1..]).arg(made.program("known-answers")?).ignore_status().output()?;
    let (text, errors) = (String::from_utf8(output.stdout)?, String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{}\n{text}{errors}", output.status);

    let (backend, answers) = text.split_once('\n').context("the program printed nothing")?;
    ensure!(backend == "portable", "the program chose the {backend} backend");
    let answers: BTreeSet<_> = answers.lines().map(String::from).collect();
    let wrong: Vec<_> = expected.difference(&answers).collect();
    ensure!(wrong.is_empty(), "these answers are wrong or missing: {wrong:#?}");
    println!("{name}: all {} known answers match", expected.len());
    Ok(())
}

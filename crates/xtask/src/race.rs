//! `cargo xtask race`: runs the parts of `benches/race`, each in a process of its own.

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

pub const MANIFEST: &str = "benches/race/Cargo.toml";

#[derive(clap::Args)]
pub struct Args {
    /// The parts to run [default: all, but portable only with --all-peers]
    parts: Vec<Part>,
    /// Run only the sets whose name contains this, such as 65 or aes
    #[arg(long, conflicts_with = "record")]
    set: Option<String>,
    /// Also race aws-lc-rs and libcrux, which take minutes to build
    #[arg(long)]
    all_peers: bool,
    /// Race all peers, and rewrite the tables and the chart of docs/performance.md
    #[arg(long)]
    record: bool,
    /// Build the parts, but do not run them
    #[arg(long)]
    no_run: bool,
}

/// Each has the name of its binary.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// ML-DSA: plain keys, prepared keys and batches
    MlDsa,
    /// ML-DSA without AVX-512
    Avx2,
    /// The portable backend against libcrux's; implies --all-peers
    Portable,
    /// Dilithium round 3.1, with AES
    Round3,
    /// Dilithium round 2
    Round2,
    /// SKCN beside round 2's Dilithium3
    Skcn,
    /// Messages of 100 MB and 1 GB
    Stream,
    /// Two threads on one prepared key
    Threads,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let all_peers = args.all_peers || args.record || args.parts.contains(&Part::Portable);
    let parts = Part::value_variants().iter().filter(|&part| match args.parts[..] {
        [] => all_peers || *part != Part::Portable,
        _ => args.parts.contains(part),
    });
    let binaries: Vec<_> =
        parts.filter_map(Part::to_possible_value).map(|v| format!("--bin={}", v.get_name())).collect();
    let features = all_peers.then_some("--features=all-peers");

    // Build everything first, so that no compiler runs between two measurements.
    cmd!(sh, "cargo build --release --manifest-path {MANIFEST} {features...}").args(&binaries).run()?;
    if args.no_run {
        return Ok(());
    }
    for binary in binaries {
        cmd!(sh, "cargo run --quiet --release --manifest-path {MANIFEST} {features...} {binary} --")
            .args(args.set.iter().map(|set| format!("--set={set}")))
            .args(args.record.then_some("--record"))
            .quiet()
            .run()?;
    }
    Ok(())
}

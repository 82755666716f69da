//! `cargo xtask wasm`: builds `examples/wasm` as `docs/platforms.md` says, and runs it under Node.js.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::toolchain;

pub const MANIFEST: &str = "examples/wasm/Cargo.toml";
pub const TARGET: &str = "wasm32-unknown-unknown";
pub const SIMD128: &str = "-Ctarget-feature=+simd128";

#[derive(clap::Args)]
pub struct Args {
    /// Also build it without simd128, and time the two
    #[arg(long)]
    time: bool,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let simd128 = build_and_run(sh, "simd128", SIMD128)?;
    if args.time {
        let plain = build_and_run(sh, "portable", "")?;
        cmd!(sh, "node benches/wasm.mjs {plain} {simd128}").quiet().run()?;
    }
    Ok(())
}

/// Returns the folder of the module and its JavaScript.
fn build_and_run(sh: &Shell, backend: &str, flags: &str) -> Result<String> {
    toolchain::cargo_with(sh, "build", TARGET, "std,panic_abort")?
        .args(["--quiet", "--release", "--manifest-path", MANIFEST, "--target-dir", "target/wasm"])
        .env("RUSTFLAGS", flags)
        .run()?;
    let folder = format!("target/wasm/{backend}");
    cmd!(sh, "cargo run --quiet --manifest-path tests/wasm-bind/Cargo.toml --target-dir target/wasm")
        .args(["--", &format!("target/wasm/{TARGET}/release/signer.wasm"), &folder])
        .run()?;
    let report = cmd!(sh, "node examples/wasm/main.mjs {folder}").read()?;
    println!("{report}");
    ensure!(report.contains(backend), "the example should have chosen the {backend} backend");
    Ok(folder)
}

//! Where the workspace is, and how to build for another target.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

/// Names the prefix of a Rust toolchain that has the sources of the standard library.
const SOURCE_TOOLCHAIN: &str = "LATTISIG_SOURCE_TOOLCHAIN";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

/// `cargo SUBCOMMAND --target TARGET`. If the target is not installed, its standard library is built
/// from source by the toolchain that [`SOURCE_TOOLCHAIN`] names.
pub fn cargo_for<'a>(sh: &'a Shell, subcommand: &str, target: &str) -> Result<Cmd<'a>> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {target}").quiet().read()?;
    if Path::new(&libraries).is_dir() {
        return Ok(cmd!(sh, "cargo {subcommand} --target {target}"));
    }
    let prefix = env::var_os(SOURCE_TOOLCHAIN).with_context(|| {
        format!("run `rustup target add {target}`, or set {SOURCE_TOOLCHAIN} to a toolchain that has rust-src")
    })?;
    let crates = match target {
        _ if target.contains("-none") || target.ends_with("-unknown-unknown") => "core",
        _ if target.starts_with("wasm") => "std,panic_abort",
        _ => "std",
    };
    let cargo = cargo_in(sh, Path::new(&prefix))?.env("RUSTC_BOOTSTRAP", "1");
    Ok(cargo.args([subcommand, "--target", target, &format!("-Zbuild-std={crates}")]))
}

/// The `cargo` of the toolchain installed under `prefix`, with that toolchain's other tools.
pub fn cargo_in<'a>(sh: &'a Shell, prefix: &Path) -> Result<Cmd<'a>> {
    let bin: PathBuf = prefix.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?;
    Ok(sh.cmd(bin.join("cargo")).env("PATH", path).env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN"))
}

/// Runs a `cargo build`, and returns the programs that it made.
pub fn executables(build: Cmd<'_>) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for line in build.arg("--message-format=json-render-diagnostics").read()?.lines() {
        programs.extend(serde_json::from_str::<serde_json::Value>(line)?["executable"].as_str().map(PathBuf::from));
    }
    programs.sort();
    Ok(programs)
}

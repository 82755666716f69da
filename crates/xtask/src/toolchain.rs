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

/// The target that this machine is.
pub fn host(sh: &Shell) -> Result<String> {
    Ok(cmd!(sh, "rustc --print host-tuple").quiet().read()?)
}

/// `cargo SUBCOMMAND --target TARGET`. If the target is not installed, the toolchain that
/// [`SOURCE_TOOLCHAIN`] names takes over, and builds the standard library unless it has it.
pub fn cargo_for<'a>(sh: &'a Shell, subcommand: &str, target: &str) -> Result<Cmd<'a>> {
    let crates = match target {
        _ if target.contains("-none") || target.ends_with("-unknown-unknown") => "core",
        _ if target.starts_with("wasm") => "std,panic_abort",
        _ => "std",
    };
    cargo_with(sh, subcommand, target, crates)
}

/// [`cargo_for`] for code that needs only these `crates` of the standard library.
pub fn cargo_with<'a>(sh: &'a Shell, subcommand: &str, target: &str, crates: &str) -> Result<Cmd<'a>> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {target}").quiet().read()?;
    if Path::new(&libraries).is_dir() {
        return Ok(cmd!(sh, "cargo {subcommand} --target {target}"));
    }
    let prefix = env::var_os(SOURCE_TOOLCHAIN).with_context(|| {
        format!("run `rustup target add {target}`, or set {SOURCE_TOOLCHAIN} to a toolchain that has rust-src")
    })?;
    let cargo = cargo_in(sh, Path::new(&prefix))?.env("RUSTC_BOOTSTRAP", "1");
    let built = sh.read_dir(Path::new(&prefix).join("lib/rustlib").join(target).join("lib")).unwrap_or_default();
    let has = |name| built.iter().any(|file| file.to_string_lossy().contains(&format!("lib{name}-")));
    let has_them = crates.split(',').all(has);
    Ok(cargo.args([subcommand, "--target", target]).args((!has_them).then(|| format!("-Zbuild-std={crates}"))))
}

/// The argument that makes Cargo link for `target` with `linker`.
pub fn linker_setting(target: &str, linker: &str) -> String {
    format!("--config=target.{target}.linker='{linker}'")
}

/// The `cargo` of the toolchain installed under `prefix`, with that toolchain's other tools.
pub fn cargo_in<'a>(sh: &'a Shell, prefix: &Path) -> Result<Cmd<'a>> {
    let bin: PathBuf = prefix.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?;
    // `cargo run` leads the loader to its own toolchain's libraries, and rustc finds its sysroot through them.
    let cargo = sh.cmd(bin.join("cargo")).env("PATH", path).env_remove("LD_LIBRARY_PATH");
    Ok(cargo.env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN"))
}

/// Runs a `cargo build`, and returns the programs that it made.
pub fn executables(build: Cmd<'_>) -> Result<Vec<PathBuf>> {
    Ok(Artifacts::of(build)?.programs)
}

/// What a `cargo build` made.
pub struct Artifacts {
    pub programs: Vec<PathBuf>,
    /// The name of each library crate, and its `.rlib`.
    pub libraries: Vec<(String, PathBuf)>,
}

impl Artifacts {
    pub fn of(build: Cmd<'_>) -> Result<Self> {
        Self::with_last_arguments(build, &[])
    }

    /// For a `cargo rustc`, whose last arguments go to the compiler.
    pub fn with_last_arguments(build: Cmd<'_>, last: &[&str]) -> Result<Self> {
        let mut made = Self { programs: Vec::new(), libraries: Vec::new() };
        for line in build.arg("--message-format=json-render-diagnostics").args(last).read()?.lines() {
            let message: serde_json::Value = serde_json::from_str(line)?;
            made.programs.extend(message["executable"].as_str().map(PathBuf::from));
            let rlib = message["filenames"][0].as_str().filter(|file| file.ends_with(".rlib"));
            made.libraries.extend(message["target"]["name"].as_str().map(String::from).zip(rlib.map(PathBuf::from)));
        }
        made.programs.sort();
        Ok(made)
    }

    pub fn program(&self, name: &str) -> Result<&Path> {
        let named = |program: &&PathBuf| program.file_stem().is_some_and(|stem| stem == name);
        Ok(self.programs.iter().find(named).with_context(|| format!("cargo did not build {name}"))?)
    }
}

//! `cargo xtask check`: everything that a compiler can tell without running the code.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::firmware::qemu::{CORTEX_M4, MICROBIT, RISCV32};
use crate::workspace::{Package, Workspace};
use crate::{aarch64, archives, race, tls, toolchain, wasm};

const FIRMWARE: &str = "tests/firmware/Cargo.toml";
const SECRETS: &str = "tests/secrets/Cargo.toml";
const FUZZ: &str = "fuzz/Cargo.toml";
const LIBRARIES: [&str; 2] = ["lattisig-core", "lattisig"];
/// A microcontroller, and an x86-64 kernel, which has no vector registers.
const BARE_TARGETS: [&str; 2] = ["thumbv7em-none-eabihf", "x86_64-unknown-none"];
/// Without these, the vector code of the composites' dependencies does not compile for that kernel.
const SCALAR_DEPENDENCIES: &str = r#"--config=target.x86_64-unknown-none.rustflags=['--cfg=sha2_backend="soft"', '--cfg=curve25519_dalek_backend="serial"']"#;
/// Stands in for the build script of aws-lc-sys. The key is its `links`, so another version is simply built.
const AWS_LC_BUILD_OUTPUT: [&str; 2] =
    ["aws_lc_0_48_0.rustc-cfg=['universal', 'aws_lc_has_native_private_seed']", "aws_lc_0_48_0.include='unused'"];
/// The features that need a heap or an operating system.
const HOSTED_FEATURES: [&str; 3] = ["alloc", "getrandom", "std"];
/// Names the prefix of the oldest supported toolchain, for machines where rustup lacks it.
const MSRV_TOOLCHAIN: &str = "LATTISIG_MSRV_TOOLCHAIN";

#[derive(clap::Args)]
pub struct Args {
    /// The steps to run [default: all]
    steps: Vec<Step>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// rustfmt, in every workspace
    Fmt,
    /// Clippy on all targets of every workspace, with warnings denied
    Clippy,
    /// rustdoc, with warnings denied
    Docs,
    /// The libraries with no feature, and with each alone. The other steps have all at once
    Features,
    /// The libraries on targets that have no std
    NoStd,
    /// The published crates, from their archives, on the oldest Rust that they declare
    Msrv,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let workspace = Workspace::read(sh)?;
    let libraries = || workspace.published().filter(|package| LIBRARIES.contains(&&*package.name));
    for step in if args.steps.is_empty() { Step::value_variants() } else { &args.steps } {
        match step {
            Step::Fmt => fmt(sh)?,
            Step::Clippy => clippy(sh)?,
            Step::Docs => docs(sh)?,
            Step::Features => libraries().try_for_each(|library| features(sh, library))?,
            Step::NoStd => libraries().try_for_each(|library| no_std(sh, library))?,
            Step::Msrv => msrv(sh, &workspace)?,
        }
    }
    Ok(())
}

fn fmt(sh: &Shell) -> Result<()> {
    for manifest in ["Cargo.toml", race::MANIFEST, tls::MANIFEST, FIRMWARE, SECRETS, FUZZ, wasm::MANIFEST] {
        cmd!(sh, "cargo fmt --all --check --manifest-path {manifest}").run()?;
    }
    Ok(())
}

fn clippy(sh: &Shell) -> Result<()> {
    let deny = ["--", "-D", "warnings"];
    let everything = ["--all-targets", "--all-features"];
    // Nothing is linked, so libFuzzer and AWS-LC need not be compiled.
    let _fuzzer = sh.push_env("CUSTOM_LIBFUZZER_PATH", "unused/libfuzzer.a");
    let host = toolchain::host(sh)?;
    let aws_lc = AWS_LC_BUILD_OUTPUT.map(|line| format!("--config=target.{host}.{line}"));
    // In one folder, the workspaces share the builds of their dependencies.
    let without_curves = ["--all-targets", "--no-default-features"];
    for (manifest, parts) in
        [("Cargo.toml", everything), (race::MANIFEST, everything), (tls::MANIFEST, everything), (FUZZ, without_curves)]
    {
        let clippy = cmd!(sh, "cargo clippy --manifest-path {manifest} --target-dir target {parts...}");
        clippy.args(&aws_lc).args(deny).run()?;
    }

    // The other architectures' backends.
    for (target, flags) in [(aarch64::TARGET, ""), ("wasm32-wasip1", wasm::SIMD128)] {
        let clippy = toolchain::cargo_for(sh, "clippy", target)?.env("RUSTFLAGS", flags);
        clippy.args(["--package=lattisig-core", "--target-dir=target/lint"]).args(deny).run()?;
    }

    // With all features, it takes the other path.
    cmd!(sh, "cargo clippy --package lattisig-c {deny...}").run()?;

    let _instrumented = sh.push_env("RUSTFLAGS", "--cfg lattisig_evidence");
    let _folder = sh.push_env("CARGO_TARGET_DIR", toolchain::root().join("target/lint"));
    let tools = ["--package=modelled", "--package=qemu-meter"];
    for parts in [everything, tools, ["--package=known-answers", "--profile=known-answers"]] {
        cmd!(sh, "cargo clippy --manifest-path {SECRETS} {parts...} {deny...}").run()?;
    }
    toolchain::cargo_for(sh, "clippy", CORTEX_M4.target)?
        .args(["--package=lattisig-c", "--no-deps"])
        .args(deny)
        .run()?;
    // The bootloader is for Cortex-M only.
    for (board, images) in [(CORTEX_M4, "--bins"), (RISCV32, "--bin=measure")] {
        for (manifest, program) in [(FIRMWARE, images), (SECRETS, "--bin=replay")] {
            let clippy = toolchain::cargo_for(sh, "clippy", board.target)?;
            clippy.args(["--manifest-path", manifest, "--lib", program]).args(deny).run()?;
        }
    }
    Ok(())
}

fn docs(sh: &Shell) -> Result<()> {
    // With the examples, the dependencies have the features with which clippy has just built them.
    let targets = ["--lib", "--examples", "--bin=counted", "--bin=craft", "--bin=lattisig-lab", "--bin=xtask"];
    let doc = cmd!(sh, "cargo doc --workspace --no-deps --all-features {targets...}");
    doc.env("RUSTDOCFLAGS", "-D warnings").run()?;

    // As docs.rs builds them, which marks each item with its feature.
    let doc = cmd!(
        sh,
        "cargo rustdoc --package lattisig --all-features --target-dir target/docs -- --cfg docsrs -D warnings"
    );
    doc.env("RUSTC_BOOTSTRAP", "lattisig").run()?;
    let page = sh.read_file("target/docs/doc/lattisig/struct.KeyFile.html")?;
    ensure!(page.contains("crate feature <code>key-file</code>"), "the docs do not show the feature of `KeyFile`");
    Ok(())
}

fn features(sh: &Shell, Package { name, features, .. }: &Package) -> Result<()> {
    let public = features.keys().filter(|feature| !feature.starts_with("__"));
    for choice in [None].into_iter().chain(public.map(|feature| Some(format!("--features={feature}")))) {
        cmd!(sh, "cargo check --package {name} --no-default-features {choice...}").run()?;
    }
    Ok(())
}

fn no_std(sh: &Shell, library: &Package) -> Result<()> {
    let bare = library.features.keys().filter(|feature| !is_hosted(library, feature));
    let bare = bare.map(String::as_str).collect::<Vec<_>>().join(",");
    for target in BARE_TARGETS {
        // A build, not a check: vector code on a soft-float target fails only in code generation.
        toolchain::cargo_for(sh, "build", target)?
            .args(["--package", &library.name, "--no-default-features", "--features", &bare])
            .arg(SCALAR_DEPENDENCIES)
            .run()?;
    }
    // Unoptimised too, Thumb-1 must never meet the assembly for Thumb-2.
    Ok(toolchain::cargo_for(sh, "build", MICROBIT.target)?
        .args(["--package", &library.name, "--no-default-features"])
        .run()?)
}

fn is_hosted(library: &Package, feature: &str) -> bool {
    HOSTED_FEATURES.iter().any(|hosted| library.enables(feature, hosted))
}

fn msrv(sh: &Shell, workspace: &Workspace) -> Result<()> {
    let version = workspace.published().find_map(|package| package.rust_version.as_deref());
    let version = version.context("no published crate declares a rust-version")?;
    let prefix = rustup_prefix(sh, version)
        .or_else(|| env::var_os(MSRV_TOOLCHAIN).map(PathBuf::from))
        .with_context(|| format!("run `rustup toolchain install {version}`, or set {MSRV_TOOLCHAIN} to its prefix"))?;
    let found = sh.cmd(prefix.join("bin/rustc")).arg("--version").read()?;
    ensure!(
        found.strip_prefix("rustc ").is_some_and(|found| is_release_of(version, found)),
        "need Rust {version}, but {} has {found}",
        prefix.display()
    );

    let outside = sh.create_temp_dir()?;
    archives::unpack(sh, workspace, outside.path())?;
    let _outside = sh.push_dir(outside.path());
    let check = toolchain::cargo_in(sh, &prefix)?.args(["check", "--workspace", "--all-features"]);
    Ok(check.env("CARGO_TARGET_DIR", workspace.target_directory.join("msrv")).run()?)
}

/// Where rustup has installed Rust `version`, if it is there and has.
fn rustup_prefix(sh: &Shell, version: &str) -> Option<PathBuf> {
    let toolchains = cmd!(sh, "rustup toolchain list").quiet().read().ok()?;
    let name = toolchains.split_whitespace().find(|name| is_release_of(version, name))?;
    let rustc = cmd!(sh, "rustup which --toolchain {name} rustc").quiet().read().ok()?;
    Path::new(&rustc).ancestors().nth(2).map(Path::to_owned)
}

/// 1.89 is the version of `1.89.0 (…)` and of `1.89-x86_64-…`, but 1.8 is not.
fn is_release_of(version: &str, name: &str) -> bool {
    name.strip_prefix(version).is_some_and(|rest| rest.starts_with(['.', '-', ' ']))
}

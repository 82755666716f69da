//! `cargo xtask c`: builds C programs against `lattisig-c`, and runs them.

mod bare_metal;
mod boot;
mod cmake;
mod host;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::firmware::faults::Extent;

const CRATE: &str = "crates/lattisig-c";
const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Werror", "-Wpedantic", "-Icrates/lattisig-c/include"];

#[derive(clap::Args)]
pub struct Args {
    /// Only this part
    part: Option<Part>,
    /// Skip as many of the bootloader's instructions as `firmware --faults` does. Takes minutes
    #[arg(long)]
    faults: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Known answers, bad arguments and wiping under the sanitizers, and the manual's example as C and C++
    Host,
    /// Installing with CMake, and the manual's example through pkg-config and CMake
    Cmake,
    /// What the archive for bare metal defines and needs, and whose `memcpy` a firmware gets
    BareMetal,
    /// The C bootloader in QEMU, beside the Rust one
    Boot,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let skips = if args.faults { Extent::Full } else { Extent::Last };
    let parts = if args.part.is_some() { args.part.as_slice() } else { Part::value_variants() };
    parts.iter().try_for_each(|part| match part {
        Part::Host => host::run(sh),
        Part::Cmake => cmake::run(sh),
        Part::BareMetal => bare_metal::run(sh),
        Part::Boot => boot::run(sh, skips),
    })
}

/// The manual's block of commands that has this `text`.
fn in_manual(sh: &Shell, text: &str) -> Result<String> {
    let page = sh.read_file("docs/integration.md")?;
    let commands = page.split("```").filter_map(|block| block.strip_prefix("sh")).find(|block| block.contains(text));
    Ok(commands.with_context(|| format!("the manual has no commands with `{text}`"))?.into())
}

/// Holds the libraries of ours that an ELF `file` names under `tag`, which is `SONAME` or `NEEDED`, to `expected`.
fn check_names(sh: &Shell, file: &Path, tag: &str, expected: &[&str]) -> Result<()> {
    let table = cmd!(sh, "readelf --dynamic {file}").quiet().read()?;
    let names = table.lines().filter(|line| line.contains(tag)).filter_map(|line| line.split(['[', ']']).nth(1));
    let names = Vec::from_iter(names.filter(|name| name.contains("lattisig")));
    ensure!(names == expected, "the {tag} of {} is {names:?}, not {expected:?}", file.display());
    Ok(())
}

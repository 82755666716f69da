//! `cargo xtask c`: builds C programs against `lattisig-c`, and runs them.

mod boot;
mod host;

use anyhow::Result;
use xshell::Shell;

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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Known answers, bad arguments and wiping under the sanitizers, and the manual's example as C and C++
    Host,
    /// The C bootloader in QEMU, beside the Rust one
    Boot,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let skips = if args.faults { Extent::Full } else { Extent::Last };
    match args.part {
        Some(Part::Host) => host::run(sh),
        Some(Part::Boot) => boot::run(sh, skips),
        None => host::run(sh).and_then(|()| boot::run(sh, skips)),
    }
}

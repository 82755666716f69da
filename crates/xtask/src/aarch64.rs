//! Programs for 64-bit ARM Linux, under QEMU. The linker and the library folder are those of Debian and Ubuntu.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::toolchain;

pub const TARGET: &str = "aarch64-unknown-linux-gnu";
pub const LINKER: &str = "aarch64-linux-gnu-gcc";

/// QEMU's name for a CPU that has the SHA-3 instructions and DIT.
pub const NEWEST: &str = "max";
/// The same, calling itself a Neoverse V1. Libraries choose another Keccak for that.
pub const NEOVERSE: &str = "max,midr=0x411fd401";
/// One that has neither.
pub const OLDEST: &str = "cortex-a72";

pub const fn qemu(cpu: &'static str) -> [&'static str; 5] {
    ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", cpu]
}

/// `cargo build` for programs that use `std`.
pub fn build(sh: &Shell) -> Result<Cmd<'_>> {
    Ok(toolchain::cargo_for(sh, "build", TARGET)?.arg(toolchain::linker_setting(TARGET, LINKER)))
}

/// Runs `program` with the plugin `tests/secrets/qemu-meter`, which says what it measures.
pub fn metered(sh: &Shell, cpu: &'static str, follows_operands: bool, program: &Path) -> Result<Command> {
    cmd!(sh, "cargo build --quiet --release --manifest-path tests/secrets/qemu-meter/Cargo.toml")
        .args(["--target-dir", "target/qemu-meter"])
        .quiet()
        .run()?;
    let plugin =
        format!("target/qemu-meter/release/libqemu_meter.so{}", if follows_operands { ",operands=on" } else { "" });
    let [name, arguments @ ..] = qemu(cpu);
    Ok(sh.cmd(name).args(arguments).args(["-plugin", &plugin]).arg(program).into())
}

/// The instructions of one piece of work.
pub struct Count {
    pub name: String,
    pub all: u64,
    /// Without libc's `memcpy` and `memset`, whose counts depend on its version.
    pub own: u64,
}

/// Runs a program that prints an empty line before and after each piece of work, and then its name.
pub fn count(mut metered: Command) -> Result<Vec<Count>> {
    let output = metered.output().context("cannot start qemu-aarch64")?;
    ensure!(output.status.success(), "{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout)?;
    let count = |&[_, reading, name]: &[&str; 3]| {
        let mut numbers = reading.split(' ').map(|number| number.parse().ok());
        Some(Count { name: name.into(), all: numbers.next()??, own: numbers.next()?? })
    };
    let counts: Option<_> = Vec::from_iter(text.lines()).as_chunks().0.iter().map(count).collect();
    counts.with_context(|| format!("cannot read these counts:\n{text}"))
}

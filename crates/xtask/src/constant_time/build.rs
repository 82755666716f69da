//! The CPUs and optimisation levels for which `lattisig-evidence` is built.

use std::fmt;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Cmd, Shell};

use crate::aarch64;
use crate::firmware::qemu::{CORTEX_M4, MICROBIT, RISCV32};
use crate::toolchain::{self, Artifacts};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Cpu {
    X86_64,
    CortexM0,
    CortexM4,
    Riscv32,
    Aarch64,
}

impl Cpu {
    fn target(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64-unknown-linux-gnu",
            Self::Aarch64 => aarch64::TARGET,
            Self::CortexM0 => MICROBIT.target,
            Self::CortexM4 => CORTEX_M4.target,
            Self::Riscv32 => RISCV32.target,
        }
    }

    /// The command that runs `program`.
    pub fn command(self, sh: &Shell, program: &Path) -> Result<Command> {
        Ok(match self {
            Self::X86_64 => Command::new(program),
            Self::Aarch64 => aarch64::metered(sh, aarch64::NEWEST, true, program)?,
            Self::Riscv32 => RISCV32.command(program),
            // The M4 runs the M0's code too, and has the memory for it. With slow instructions, the
            // board's timer tells one from the next.
            Self::CortexM0 | Self::CortexM4 => {
                let mut qemu = CORTEX_M4.command(program);
                qemu.args(["-icount", "shift=7"]);
                qemu
            }
        })
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Level {
    #[value(name = "3")]
    O3,
    #[value(name = "s")]
    Os,
    #[value(name = "1")]
    O1,
    #[value(name = "z")]
    Oz,
    /// "s" with link-time optimisation and one code generation unit, as is usual in firmware
    Lto,
}

#[derive(Clone, Copy)]
pub struct Build {
    pub cpu: Cpu,
    pub level: Level,
    /// Whether the emulated CPUs run all sets.
    pub every_set: bool,
}

impl Build {
    /// The library and `programs`, with the core calling `lattisig_declassify`.
    pub fn instrumented<'a>(self, sh: &Shell, programs: impl IntoIterator<Item = &'a str>) -> Result<Artifacts> {
        let cargo = self.cargo(sh)?.env("RUSTFLAGS", "--cfg lattisig_evidence").arg("--lib");
        Artifacts::of(programs.into_iter().fold(cargo, with_program))
    }

    /// A program on the library as users build it.
    pub fn plain(self, sh: &Shell, program: &str) -> Result<Artifacts> {
        Artifacts::of(with_program(self.cargo(sh)?, program))
    }

    fn cargo(self, sh: &Shell) -> Result<Cmd<'_>> {
        let settings: &[&str] = match self.level {
            Level::O3 => &["opt-level=3"],
            Level::O1 => &["opt-level=1"],
            Level::Os => &["opt-level='s'"],
            Level::Oz => &["opt-level='z'"],
            Level::Lto => &["opt-level='s'", "lto=true", "codegen-units=1"],
        };
        // If the standard library is built from source, it is built once for all levels.
        let settings = settings.iter().chain(&["package.core.opt-level=3", "package.compiler_builtins.opt-level=3"]);
        let target = self.cpu.target();
        let cargo = match self.cpu {
            Cpu::Aarch64 => aarch64::build(sh)?,
            _ => toolchain::cargo_with(sh, "build", target, "core")?,
        };
        // Cargo locks its folder, so each CPU has its own.
        Ok(cargo
            .args(["--quiet", "--release", "--manifest-path", "tests/secrets/Cargo.toml"])
            .args(["--target-dir", &format!("target/evidence/{target}")])
            .args(settings.map(|setting| format!("--config=profile.release.{setting}")))
            .envs(self.every_set.then_some(("LATTISIG_EVERY_SET", "1"))))
    }
}

/// A program with dependencies of its own has a feature of its name.
fn with_program<'a>(cargo: Cmd<'a>, program: &str) -> Cmd<'a> {
    let feature = ["search", "dudect", "single-step"].contains(&program).then(|| format!("--features={program}"));
    cargo.args(["--bin", program]).args(feature)
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [cpu, level] = [self.cpu.to_possible_value(), self.level.to_possible_value()].map(Option::unwrap);
        write!(f, "{} at level {}", cpu.get_name(), level.get_name())
    }
}

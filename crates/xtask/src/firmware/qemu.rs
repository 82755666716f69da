//! The emulated boards.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use xshell::Shell;

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub name: &'static str,
    pub target: &'static str,
    emulator: &'static str,
    machine: &'static [&'static str],
    /// With `-icount shift=0` an instruction takes 1 ns, so this is 10⁹ over the timer's frequency.
    pub instructions_per_tick: f64,
}

pub const CORTEX_M4: Board = Board {
    name: "Cortex-M4",
    target: "thumbv7em-none-eabihf",
    emulator: "qemu-system-arm",
    machine: &["-M", "mps2-an386"],
    instructions_per_tick: 40.0,
};

pub const MICROBIT: Board = Board {
    name: "Cortex-M0",
    target: "thumbv6m-none-eabi",
    emulator: "qemu-system-arm",
    machine: &["-M", "microbit"],
    instructions_per_tick: 62.5,
};

pub const CORTEX_M33: Board = Board {
    name: "Cortex-M33",
    target: "thumbv8m.main-none-eabihf",
    emulator: "qemu-system-arm",
    machine: &["-M", "mps2-an505"],
    instructions_per_tick: 50.0,
};

/// QEMU has none, but the Cortex-M33 runs its code.
pub const CORTEX_M23: Board = Board { name: "Cortex-M23", target: "thumbv8m.base-none-eabi", ..CORTEX_M33 };

pub const RISCV32: Board = Board {
    name: "RISC-V 32",
    target: "riscv32imac-unknown-none-elf",
    emulator: "qemu-system-riscv32",
    machine: &["-M", "virt", "-bios", "none"],
    instructions_per_tick: 1.0,
};

/// Far longer than any image runs, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// How an image ended, and what it wrote through semihosting.
pub struct Exit {
    pub status: i32,
    pub output: Vec<u8>,
}

impl Board {
    /// The emulator, ready to run `elf` with semihosting and no other device.
    pub fn command(&self, elf: &Path) -> Command {
        let mut qemu = Command::new(self.emulator);
        qemu.args(self.machine).args(["-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none"]);
        qemu.args(["-icount", "shift=0", "-semihosting-config", "enable=on,target=native", "-kernel"]).arg(elf);
        qemu
    }

    /// Programs each `(address, bytes)` of `flash`, and runs `elf` to its end with `input` to read.
    pub fn run(&self, sh: &Shell, elf: &Path, flash: &[(u64, &[u8])], input: &[u8]) -> Result<Exit> {
        self.run_with(sh, elf, flash, input, &[])
    }

    /// [`Self::run`], with more `options` for the emulator.
    pub fn run_with(
        &self,
        sh: &Shell,
        elf: &Path,
        flash: &[(u64, &[u8])],
        input: &[u8],
        options: &[&str],
    ) -> Result<Exit> {
        let folder = sh.create_temp_dir()?;
        let file = |name: &str| folder.path().join(name);
        let mut qemu = self.command(elf);
        qemu.args(options);
        for (address, bytes) in flash {
            fs::write(file(&address.to_string()), bytes)?;
            qemu.args(["-device", &format!("loader,file={address},addr={address},force-raw=on")]);
        }
        fs::write(file("input"), input)?;
        qemu.current_dir(folder.path()).stdin(File::open(file("input"))?);
        qemu.stdout(File::create(file("output"))?).stderr(File::create(file("errors"))?);

        let mut child = qemu.spawn().with_context(|| format!("cannot start {}; is QEMU installed?", self.emulator))?;
        let start = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if start.elapsed() > PATIENCE {
                child.kill()?;
                child.wait()?;
                bail!("the {} was still running after {PATIENCE:?}", self.name);
            }
            sleep(Duration::from_millis(2));
        };

        // QEMU's own failures exit with 1 too, but say why. A Cortex-M out of stack locks up.
        let (output, errors) = (fs::read(file("output"))?, fs::read_to_string(file("errors"))?);
        match status.code() {
            Some(status) if status == 0 || errors.is_empty() => Ok(Exit { status, output }),
            _ => bail!("{} failed ({status}): {errors}", self.emulator),
        }
    }
}

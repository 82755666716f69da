//! The C bootloader on the micro:bit, held to the size of the Rust one.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use super::cmake::bare_metal_archive;
use super::{CRATE, STRICT};
use crate::firmware::chip::{self, Chip};
use crate::firmware::demo::check_refusals;
use crate::firmware::faults::{self, Extent};
use crate::firmware::image::{self, Elf, OptLevel};
use crate::firmware::qemu::MICROBIT;
use crate::toolchain;

/// The bytes that C may cost beyond Rust.
const EXTRA_FLASH: u64 = 1000;
const EXTRA_RAM: u64 = 300;

const EXAMPLE: &str = "examples/c/boot";
const RAM: u64 = 0x2000_0000;
const PAINT: u8 = 0xc5;

pub fn run(sh: &Shell, skips: Extent) -> Result<()> {
    let folder = toolchain::root().join("target/c");
    let library = bare_metal_archive(sh, MICROBIT, "ml-dsa-65")?;
    let source = format!("{EXAMPLE}/boot.c");
    let in_c = Elf::read(link(sh, folder.join("boot.elf"), &source, &[&library.to_string_lossy()])?)?;
    ensure!(in_c.panic_or_formatting().is_none(), "the bootloader links {:?}", in_c.panic_or_formatting());
    let in_rust = Elf::read(image::build(sh, MICROBIT, OptLevel::Size, "boot", &[])?)?;

    let (c_ram, rust_ram) = (exercise(sh, &in_c).context("in C")?, exercise(sh, &in_rust)?);

    println!("| bootloader | flash | RAM |\n|---|--:|--:|");
    println!("| C | {} | {c_ram} |\n| Rust | {} | {rust_ram} |", in_c.flash_bytes, in_rust.flash_bytes);
    ensure!(in_c.flash_bytes <= in_rust.flash_bytes + EXTRA_FLASH, "C costs over {EXTRA_FLASH} bytes of flash");
    ensure!(c_ram <= rust_ram + EXTRA_RAM, "C costs over {EXTRA_RAM} bytes of RAM");
    faults::check(sh, "C", in_c, skips)
}

pub fn gcc(sh: &Shell) -> Cmd<'_> {
    cmd!(sh, "arm-none-eabi-gcc -std=c11 -mcpu=cortex-m0 -mthumb -Os -ffreestanding -nostdlib {STRICT...} -I{EXAMPLE}")
}

pub fn link(sh: &Shell, elf: PathBuf, source: &str, options: &[&str]) -> Result<PathBuf> {
    gcc(sh)
        .args([source, &format!("{EXAMPLE}/board.c")])
        .args(options)
        .args(["-Wl,--gc-sections,-z,noexecstack", &format!("-T{EXAMPLE}/link.ld"), "-o"])
        .arg(&elf)
        .run()?;
    Ok(elf)
}

/// Shows `boot` a good image and damaged ones. Returns the bytes of RAM that it used: its stack, and all below.
fn exercise(sh: &Shell, boot: &Elf) -> Result<u64> {
    let bottom = boot.address_of("_stack_bottom")?;
    let options = [&format!("-DPAINT={PAINT}"), &format!("-DBOTTOM={bottom}"), "-Wl,--defsym=_in_slot=1"];
    let (elf, source) = (toolchain::root().join("target/c/probe.elf"), format!("{CRATE}/tests/stack_probe.c"));
    let probe = Elf::read(link(sh, elf, &source, &options)?)?.contents;
    let paint = vec![PAINT; (boot.address_of("_stack_top")? - bottom) as usize];
    let power_on = |chip: &[u8]| {
        let flash =
            [(boot.address_of("_fuses")?, &chip::fuses()[..]), (boot.address_of("_chip")?, chip), (bottom, &paint)];
        MICROBIT.run(sh, &boot.path, &flash, &[])
    };

    // Several pages, and a part of one.
    let code = [&probe[..], &[0; 3000]].concat();
    check_refusals(&code, power_on)?;

    let exit = power_on(&Chip::genuine(&code).bytes())?;
    let report = exit.output.strip_prefix(b"boot: starting\n").filter(|_| exit.status == 0);
    let used: u64 = u32::from_le_bytes(report.context("the signed image did not run")?.try_into()?).into();
    ensure!(used < paint.len() as u64, "no paint is left");
    Ok(used + bottom - RAM)
}

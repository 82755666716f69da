//! The C bootloader on the micro:bit, held to the size of the Rust one.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lattisig_core::{Backend, MlDsa65, PrivateKey};
use xshell::{Shell, cmd};

use super::{CRATE, STRICT};
use crate::firmware::demo::{check_refusals, signed_slot};
use crate::firmware::faults::{self, Extent};
use crate::firmware::image::{self, Elf, OptLevel};
use crate::firmware::qemu::MICROBIT;
use crate::toolchain;

/// The bytes that C may cost beyond Rust.
const EXTRA_FLASH: u64 = 1000;
const EXTRA_STACK: u64 = 300;

const EXAMPLE: &str = "examples/c/boot";
const PAINT: u8 = 0xc5;

pub fn run(sh: &Shell, skips: Extent) -> Result<()> {
    let folder = toolchain::root().join("target/c");
    toolchain::cargo_for(sh, "rustc", MICROBIT.target)?
        .args(["--profile", "firmware", "--package", "lattisig-c", "--crate-type", "staticlib"])
        .args(["--no-default-features", "--features", "ml-dsa-65", "--target-dir"])
        .arg(&folder)
        .run()?;
    let library = folder.join(MICROBIT.target).join("firmware/liblattisig_c.a");
    let source = format!("{EXAMPLE}/boot.c");
    let in_c = Elf::read(link(sh, folder.join("boot.elf"), &source, &[&library.to_string_lossy()])?)?;
    ensure!(in_c.panic_or_formatting().is_none(), "the bootloader links {:?}", in_c.panic_or_formatting());
    let in_rust = Elf::read(image::build(sh, MICROBIT, OptLevel::Size, "boot", &[])?)?;

    let options = [&format!("-DPAINT={PAINT}"), "-Wl,--defsym=_in_slot=1"];
    let source = format!("{CRATE}/tests/stack_probe.c");
    let probe = Elf::read(link(sh, folder.join("probe.elf"), &source, &options)?)?.contents;
    let (c_stack, rust_stack) = (exercise(sh, &in_c, &probe).context("in C")?, exercise(sh, &in_rust, &probe)?);

    println!("| bootloader | flash | stack |\n|---|--:|--:|");
    println!("| C | {} | {c_stack} |\n| Rust | {} | {rust_stack} |", in_c.flash_bytes, in_rust.flash_bytes);
    ensure!(in_c.flash_bytes <= in_rust.flash_bytes + EXTRA_FLASH, "C costs over {EXTRA_FLASH} bytes of flash");
    ensure!(c_stack <= rust_stack + EXTRA_STACK, "C costs over {EXTRA_STACK} bytes of stack");
    faults::check(sh, "C", in_c, skips)
}

fn link(sh: &Shell, elf: PathBuf, source: &str, options: &[&str]) -> Result<PathBuf> {
    cmd!(sh, "arm-none-eabi-gcc -std=c11 -mcpu=cortex-m0 -mthumb -Os -ffreestanding -nostdlib {STRICT...} -I{EXAMPLE}")
        .args([source, &format!("{EXAMPLE}/board.c")])
        .args(options)
        .args(["-Wl,--gc-sections,-z,noexecstack", &format!("-T{EXAMPLE}/link.ld"), "-o"])
        .arg(&elf)
        .run()?;
    Ok(elf)
}

/// Shows `boot` a good image and damaged ones. Returns the bytes of stack that it used.
fn exercise(sh: &Shell, boot: &Elf, probe: &[u8]) -> Result<u64> {
    let (vendor, public) = PrivateKey::<MlDsa65>::from_seed(Backend::detect(), &[1; 32])?;
    let (not_vendor, _) = PrivateKey::<MlDsa65>::from_seed(Backend::detect(), &[2; 32])?;
    let ram = boot.address_of("_stack_bottom")?;
    let paint = vec![PAINT; (boot.address_of("_stack_top")? - ram) as usize];
    let power_on = |slot: &[u8]| {
        let (key_page, slot_start) = (boot.address_of("_public_key_page")?, boot.address_of("_slot")?);
        MICROBIT.run(sh, &boot.path, &[(key_page, public.as_bytes()), (slot_start, slot), (ram, &paint)], &[])
    };

    // Several pages, and a part of one.
    let image = [probe, &[0; 3000]].concat();
    let good = signed_slot(&vendor, &image)?;
    check_refusals(&good, signed_slot(&not_vendor, &image)?, power_on)?;

    let exit = power_on(&good)?;
    let report = exit.output.strip_prefix(b"boot: starting\n").filter(|_| exit.status == 0);
    let used = u32::from_le_bytes(report.context("the signed image did not run")?.try_into()?).into();
    ensure!(used < paint.len() as u64, "no paint is left");
    Ok(used)
}

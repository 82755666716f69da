//! The archive for bare metal keeps to itself.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::CRATE;
use super::boot::{gcc, link};
use super::cmake::bare_metal_archive;
use crate::firmware::qemu::{CORTEX_M4, MICROBIT};

pub fn run(sh: &Shell) -> Result<()> {
    let archive = bare_metal_archive(sh, MICROBIT, "ml-dsa-65")?;
    check_symbols(sh, &archive, &[])?;
    ensure!(calls_own_memcpy(sh, &archive)?, "the archive displaced the firmware's memcpy");

    let from_cargo = archive.with_file_name("cargo").join(MICROBIT.target).join("firmware/liblattisig_c.a");
    let defines_memcpy = foreign_definitions(sh, &from_cargo)?.iter().any(|name| name == "memcpy");
    let caught = defines_memcpy && !calls_own_memcpy(sh, &from_cargo)?;
    ensure!(caught, "cargo's archive, which is the control, was not caught");
    println!("The archive leaves a firmware its own memcpy, and cargo's does not");

    let own_keccak = bare_metal_archive(sh, CORTEX_M4, "default,own-keccak")?;
    check_symbols(sh, &own_keccak, &["lattisig_keccak"])?;
    ensure!(has_keccak(sh, &archive)?, "our Keccak was not found in the control");
    ensure!(!has_keccak(sh, &own_keccak)?, "own-keccak leaves our Keccak in the archive");
    println!("With own-keccak, no function has a Keccak of ours to call");
    Ok(())
}

fn check_symbols(sh: &Shell, archive: &Path, may_need: &[&str]) -> Result<()> {
    let (foreign, needs) = (foreign_definitions(sh, archive)?, symbols(sh, archive, &["--undefined-only"])?);
    ensure!(foreign.is_empty(), "{} defines {foreign:?}", archive.display());
    ensure!(needs == may_need, "{} needs {needs:?}", archive.display());
    Ok(())
}

fn foreign_definitions(sh: &Shell, archive: &Path) -> Result<Vec<String>> {
    let mut defined = symbols(sh, archive, &["--extern-only", "--defined-only"])?;
    defined.retain(|name| !name.starts_with("lattisig_"));
    Ok(defined)
}

/// The code of a permutation could be inlined, but its round constants keep their name.
fn has_keccak(sh: &Shell, archive: &Path) -> Result<bool> {
    let names = symbols(sh, archive, &["--demangle"])?;
    Ok(names.iter().any(|name| name.starts_with("lattisig_core::backend::") && name.contains("keccak")))
}

fn symbols(sh: &Shell, archive: &Path, options: &[&str]) -> Result<Vec<String>> {
    // Without the target, nm would hand objects that have LLVM's bitcode to a plugin, and miss their symbols.
    let nm = cmd!(sh, "arm-none-eabi-nm --target=elf32-littlearm --format=just-symbols {options...} {archive}");
    let names = nm.quiet().read()?;
    Ok(names.lines().map(String::from).collect())
}

/// Runs a firmware whose `memcpy` is in an archive after ours, as that of a C library is.
fn calls_own_memcpy(sh: &Shell, archive: &Path) -> Result<bool> {
    let folder = sh.create_temp_dir()?;
    let [object, libc, elf] = ["memcpy.o", "libc.a", "firmware.elf"].map(|name| folder.path().join(name));
    gcc(sh).args(["-c", &format!("{CRATE}/tests/own_memcpy.c"), "-o"]).arg(&object).run()?;
    cmd!(sh, "arm-none-eabi-ar rcs {libc} {object}").run()?;
    let elf =
        link(sh, elf, &format!("{CRATE}/tests/firmware.c"), &[&archive.to_string_lossy(), &libc.to_string_lossy()])?;
    let exit = MICROBIT.run(sh, &elf, &[], &[])?;
    ensure!(exit.status == 0, "the self-test ended with {} on the micro:bit", exit.status);
    Ok(exit.output == b"own memcpy\n")
}

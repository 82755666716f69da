//! Looks for divisions, whose time depends on their operands, in the disassembly of everything that
//! key generation, loading and signing are made of. Divisions of public values are refused too, so
//! nobody has to judge which is which.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::build::Cpu;
use crate::toolchain::Artifacts;

const CONTROL: &str = "control_that_divides";

pub fn scan(sh: &Shell, cpu: Cpu, made: &Artifacts) -> Result<String> {
    let listing = disassemble(sh, cpu, made)?;
    ensure!(listing.contains("lattisig_core::algorithms::sign::"), "the signer is not in the disassembly");

    let (mut function, mut functions, mut dividing) = ("", 0, BTreeSet::new());
    for line in listing.lines() {
        if let Some((_address, symbol)) = line.strip_suffix(">:").and_then(|line| line.split_once(" <")) {
            // The others are labels within a function.
            if !symbol.starts_with(['.', '$']) {
                (function, functions) = (symbol, functions + 1);
            }
        } else if let Some((_address, instruction)) = line.split_once(':').filter(|_| line.starts_with([' ', '\t'])) {
            ensure!(!instruction.contains("<unknown>"), "llvm-objdump cannot read {function}: {line}");
            dividing.extend(divides(instruction).then_some(function));
        }
    }
    ensure!(dividing.remove(CONTROL), "the control was not found");
    ensure!(dividing.is_empty(), "these functions divide: {dividing:#?}");
    Ok(format!("none in {functions} functions; the control's is found"))
}

/// All that the scripts and the control can reach, in any crate but the standard library, which
/// they call only to copy and to panic.
fn disassemble(sh: &Shell, cpu: Cpu, made: &Artifacts) -> Result<String> {
    let is_standard = |name: &str| ["core", "compiler_builtins"].contains(&name);
    let libraries = made.libraries.iter().filter(|(name, _)| !is_standard(name)).map(|(_, file)| file);
    let linker = Path::new(&cmd!(sh, "rustc --print target-libdir").read()?).with_file_name("bin/rust-lld");
    let folder = sh.create_temp_dir()?;
    let object = folder.path().join("reachable.o");
    cmd!(sh, "{linker} -flavor gnu -r --gc-sections -u SCRIPTS -u {CONTROL} -o {object} {libraries...}")
        .quiet()
        .run()?;
    let extension = (cpu == Cpu::Aarch64).then_some("--mattr=+aes");
    Ok(cmd!(sh, "llvm-objdump --disassemble --reloc --demangle --no-show-raw-insn {extension...} {object}").read()?)
}

/// Takes an instruction, or a relocation with its symbol.
fn divides(instruction: &str) -> bool {
    let mut words = instruction.split_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    if first.starts_with("R_") {
        second.starts_with("__") && (second.contains("div") || second.contains("mod"))
    } else {
        first.contains("div") || first.starts_with("rem")
    }
}

#[test]
fn every_spelling_of_a_division_is_known() {
    let instructions = ["divl %ecx", "idivq %r8", "vdivps %ymm0", "udiv r0, r1", "sdivne r0, r1", "remu a0, a0, a1"];
    let calls = ["R_ARM_THM_CALL __aeabi_uidivmod", "R_RISCV_CALL_PLT __umoddi3", "R_X86_64_PLT32 __udivti3-0x4"];
    assert!(instructions.into_iter().chain(calls).all(divides));
    assert!(!["mulq %rcx", "callq 0x10 <divide>", "R_ARM_THM_CALL __aeabi_lmul"].into_iter().any(divides));
}

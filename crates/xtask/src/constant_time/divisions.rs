//! Looks for divisions, whose time depends on their operands, in the disassembly of everything that
//! key generation, loading and signing are made of. Divisions of public values are refused too,
//! unless [`EXCEPTIONS`] names the function and the reason.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::build::Cpu;
use crate::toolchain::Artifacts;

const CONTROL: &str = "control_that_divides";

/// The functions that may have one division, each with the reason why its operands are public.
const EXCEPTIONS: [(&str, &str); 1] = [(
    "aes::backends::x86_vaes256::Aes<_>::encrypt",
    "at opt-level \"z\" it divides a count of AES blocks by the 30 that VAES takes at once, and the set fixes that count",
)];

pub fn scan(sh: &Shell, cpu: Cpu, made: &Artifacts) -> Result<String> {
    let listing = disassemble(sh, cpu, made)?;
    ensure!(listing.contains("lattisig_core::algorithms::sign::"), "the signer is not in the disassembly");

    judge(&listing)
}

fn judge(listing: &str) -> Result<String> {
    let (mut function, mut functions, mut dividing) = ("", 0, BTreeMap::<_, usize>::new());
    for line in listing.lines() {
        if let Some((_address, symbol)) = line.strip_suffix(">:").and_then(|line| line.split_once(" <")) {
            // The others are labels within a function.
            if !symbol.starts_with(['.', '$']) {
                (function, functions) = (symbol, functions + 1);
            }
        } else if let Some((_address, instruction)) = line.split_once(':').filter(|_| line.starts_with([' ', '\t'])) {
            ensure!(!instruction.contains("<unknown>"), "llvm-objdump cannot read {function}: {line}");
            if divides(instruction) {
                *dividing.entry(function).or_default() += 1;
            }
        }
    }
    ensure!(dividing.remove(CONTROL).is_some(), "the control was not found");
    let mut summary = format!("none in {functions} functions");
    for (name, reason) in EXCEPTIONS {
        let before = dividing.len();
        dividing.retain(|symbol, &mut count| without_hash(symbol) != name || count > 1);
        if dividing.len() < before {
            summary += &format!(" but {name} ({reason})");
        }
    }
    ensure!(dividing.is_empty(), "these functions divide: {dividing:#?}");
    Ok(summary + "; the control's is found")
}

/// The path in a symbol, as Rust writes it.
fn without_hash(symbol: &str) -> String {
    symbol.rsplit_once("::h").map_or(symbol, |(path, _)| path).replace("$LT$", "<").replace("$GT$", ">")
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
    let extension = (cpu == Cpu::Aarch64).then_some("--mattr=+aes,+sha3,+dit");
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

#[test]
fn an_exception_covers_one_division_in_its_own_function() {
    let listing = |names: &[&str]| String::from_iter(names.iter().map(|name| format!("0 <{name}>:\n 0: divq %rcx\n")));
    let excepted = "aes::backends::x86_vaes256::Aes$LT$_$GT$::encrypt::h1e5edad9aabb95d4 (.llvm.82)";
    assert!(judge(&listing(&[CONTROL, excepted])).unwrap().contains(EXCEPTIONS[0].1));
    assert!(judge(&listing(&[CONTROL, excepted, &excepted.replace("encrypt", "encrypt_more")])).is_err());
    assert!(judge(&(listing(&[CONTROL, excepted]) + " 3: divq %rsi\n")).is_err());
    assert!(judge(&listing(&[excepted])).is_err());
}

//! `cargo xtask model`: what LLVM's models of ARM cores say that Keccak and the transforms cost.
//!
//! llvm-mca does not follow branches, so it is given the instructions of one call as QEMU ran them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::aarch64;
use crate::toolchain::Artifacts;

#[derive(clap::Args)]
pub struct Args {
    /// An llvm-mca of version 20 or later, which has all the models
    #[arg(long, default_value = "llvm-mca")]
    llvm_mca: PathBuf,
}

/// Each core, and the functions that the library chooses there for two Keccak states and for one.
const CORES: [(&str, &str, &str); 7] = [
    ("cortex-a72", "permute_lanes::two", SCALAR),
    ("neoverse-n1", "permute_lanes::two", SCALAR),
    ("neoverse-n2", "permute_lanes::two_mixed", SCALAR),
    ("neoverse-v1", "permute_lanes::two_mixed", SCALAR),
    ("neoverse-v2", "permute_lanes::two_mixed", SCALAR),
    ("neoverse-v3", "permute_lanes::two_mixed", SCALAR),
    ("apple-m1", "permute_lanes::two_fused", "keccak::fused"),
];
const SCALAR: &str = "portable::keccak";
const CALLS: u32 = 4;

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let recording = Recording::make(sh)?;
    println!("Cycles: the chosen kernel / the portable one.\n");
    println!("| core | two Keccak states | one Keccak state | transform | inverse transform |\n|---|--:|--:|--:|--:|");
    let mut slower = Vec::new();
    for (core, two, one) in CORES {
        let cycles = |function| cycles(sh, args, core, &recording.first_call(function)?);
        let mut row = format!("| {core} |");
        for (chosen, portable, times) in [
            (two, SCALAR, 2),
            (one, SCALAR, 1),
            ("vector128::ntt::ntt", "portable::ntt::ntt", 1),
            ("vector128::ntt::inverse_ntt", "portable::ntt::inverse_ntt", 1),
        ] {
            let (ours, portable) = (cycles(chosen)?, times * cycles(portable)?);
            row += &format!(" {ours} / {portable} |");
            slower.extend((ours > portable).then_some((core, chosen)));
        }
        println!("{row}");
    }
    ensure!(slower.is_empty(), "these are slower than the portable kernels: {slower:?}");
    Ok(())
}

fn cycles(sh: &Shell, Args { llvm_mca }: &Args, core: &str, instructions: &str) -> Result<u32> {
    let iterations = format!("-iterations={CALLS}");
    let model = cmd!(sh, "{llvm_mca} -mtriple=aarch64 -mcpu={core} -mattr=+sha3 {iterations}");
    let report = model.args(["--all-views=0", "--summary-view"]).stdin(instructions).read()?;
    let total =
        report.lines().find_map(|line| line.strip_prefix("Total Cycles:")).context("llvm-mca gave no cycles")?;
    Ok(total.trim().parse::<u32>()? / CALLS)
}

struct Recording {
    /// The instructions of each function, by its mangled name.
    functions: BTreeMap<String, Vec<String>>,
    /// QEMU's log, with a line for each instruction that ran.
    log: String,
}

impl Recording {
    fn make(sh: &Shell) -> Result<Self> {
        let build = (aarch64::build(sh)?.env("RUSTFLAGS", "--cfg lattisig_evidence"))
            .args(["--quiet", "--release", "--manifest-path", "tests/arm-model/Cargo.toml"])
            .args(["--target-dir", "target/modelled"]);
        let built = Artifacts::of(build)?;
        let program = built.program("modelled")?;
        let [qemu, arguments @ ..] = aarch64::qemu(aarch64::NEWEST);
        let log = cmd!(sh, "{qemu} {arguments...} -singlestep -d exec,nochain {program}").read_stderr()?;

        let listing = cmd!(sh, "llvm-objdump --disassemble --no-show-raw-insn --mattr=+sha3 {program}").read()?;
        let function = |text: &str| {
            let (name, body) = text.split_once(" <")?.1.split_once(">:\n")?;
            Some((name.into(), body.lines().filter_map(instruction).collect()))
        };
        Ok(Self { functions: listing.split("\n\n").filter_map(function).collect(), log })
    }

    /// Takes the end of the path of a function that calls no other.
    fn first_call(&self, path: &str) -> Result<String> {
        let mangled = path.split("::").map(|part| format!("{}{part}", part.len())).collect::<String>();
        // In Rust's older way of mangling, a hash follows.
        let is_named = |name: &str| name.ends_with(&mangled) || name.contains(&format!("{mangled}17h"));
        let (symbol, code) = self
            .functions
            .iter()
            .find(|(name, _)| is_named(name))
            .with_context(|| format!("the program has no {path}"))?;
        let address = |line: &str| usize::from_str_radix(line.split('/').nth(1)?, 16).ok();
        let mut addresses = self.log.lines().filter(|line| line.ends_with(symbol)).filter_map(address).peekable();
        let start = *addresses.peek().with_context(|| format!("{path} did not run"))?;
        let ran = addresses.map(|address| &*code[(address - start) / 4]).take_while(|&text| text != "ret");
        let ran = Vec::from_iter(ran);
        ensure!(!ran.iter().any(|text| text.starts_with("bl")), "{path} calls a function, which would be left out");
        Ok(ran.join("\n"))
    }
}

/// From a line of the disassembly. A label becomes `.`, since llvm-mca does not go there.
fn instruction(line: &str) -> Option<String> {
    let text = line.split_once(':')?.1.trim();
    let before_label = text.split_once(" <").and_then(|(text, _)| text.rsplit_once("0x"));
    Some(before_label.map_or(text.into(), |(start, _)| format!("{start}.")))
}

//! The host's side of the image that skips a bootloader's instructions.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::chip::{self, Chip};
use super::image::{self, Elf, OptLevel};
use super::qemu::CORTEX_M4;

/// As in `build.rs`.
const GLITCHER_CODE: u32 = 0x8_0000;
/// Within the stack that the glitcher gives its guest.
const STACK_TOP: u32 = 0x2000_2000;
const SYSTICK: u32 = 15;
/// `bx lr`.
const RETURN: [u8; 2] = [0x70, 0x47];
/// `bkpt 0xab`, with which a bootloader that has refused stops the emulator.
const SEMIHOSTING: [u8; 2] = [0xab, 0xbe];
/// `b .`, with which it halts.
const HALT: [u8; 2] = [0xfe, 0xe7];

/// How a run of the bootloader ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Started,
    Refused,
    Crashed,
    Hung,
}

/// One execution of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// How many instructions ran before it.
    pub index: u32,
    pub address: u32,
}

/// A build of a bootloader, under the glitcher. The Cortex-M4 runs the Cortex-M0's code too.
pub struct Bootloader<'a> {
    glitcher: &'a Elf,
    pub elf: Elf,
    code: Vec<u8>,
    fuses: Vec<u8>,
}

impl<'a> Bootloader<'a> {
    pub fn build_glitcher(sh: &Shell) -> Result<Elf> {
        Elf::read(image::build(sh, CORTEX_M4, OptLevel::Size, "glitcher", &[])?)
    }

    pub fn new(glitcher: &'a Elf, elf: Elf) -> Result<Self> {
        // Two changes, both outside the check: the glitcher gets the reset, and printing does nothing.
        let mut code = elf.contents.clone();
        code[..8].copy_from_slice(&glitcher.contents[..8]);
        if let Some(send) = elf.symbol_with(&["4host4send", "board_send"]) {
            code[elf.address_of(send)? as usize & !1..][..2].copy_from_slice(&RETURN);
        }
        Ok(Self { glitcher, elf, code, fuses: chip::fuses() })
    }

    /// Where the image in the slot is entered, just after its vector table.
    fn image_entry(&self) -> Result<u32> {
        Ok(self.elf.address_of("_slot")? as u32 + 8)
    }

    /// What an image must start with for [`End::Started`] to be recognised.
    pub fn vector_table(&self) -> Result<Vec<u8>> {
        Ok([STACK_TOP, self.image_entry()? | 1].map(u32::to_le_bytes).concat())
    }

    /// The address of each instruction that runs, if none is skipped.
    pub fn trace(&self, sh: &Shell, chip: &Chip) -> Result<Vec<u32>> {
        let folder = sh.create_temp_dir()?;
        let log = folder.path().join("log");
        self.run(sh, chip, u32::MAX, &[], &["-d", "in_asm,exec,nochain", "-D", &log.to_string_lossy()])?;
        let mut trace = addresses(&fs::read_to_string(log)?).context("QEMU's log has an unknown format")?;
        trace.retain(|&address| address < GLITCHER_CODE);
        Ok(trace)
    }

    /// The end of one run for each of the sorted `skips`, and then of a run with none.
    pub fn skip_each(&self, sh: &Shell, chip: &Chip, patience: u32, skips: &[Step]) -> Result<Vec<End>> {
        let words = self.run(sh, chip, patience, skips, &[])?;
        let (runs, &[exception, address]) = words.as_chunks() else { anyhow::bail!("the report is cut short") };
        ensure!(runs.len() == skips.len(), "{} of {} runs were reported", runs.len(), skips.len());
        let entry = self.image_entry()?;
        let end = |exception, address: u32| match self.code.get(address as usize..) {
            _ if address == entry => End::Started,
            Some(code) if code.starts_with(&HALT) => End::Refused,
            _ if exception == SYSTICK => End::Hung,
            Some(code) if code.starts_with(&SEMIHOSTING) => End::Refused,
            _ => End::Crashed,
        };
        let mut ends = Vec::new();
        for (&[skipped, exception, address], step) in runs.iter().zip(skips) {
            ensure!(skipped == step.address, "the timer stopped at {skipped:#x}, not at {step:x?}");
            ends.push(end(exception, address));
        }
        ends.push(end(exception, address));
        Ok(ends)
    }

    fn run(&self, sh: &Shell, chip: &Chip, patience: u32, skips: &[Step], options: &[&str]) -> Result<Vec<u32>> {
        let mut plan = vec![self.elf.address_of("main")? as u32, self.elf.address_of("_slot")? as u32];
        plan.extend([patience, skips.len() as u32]);
        plan.extend(skips.iter().scan(0, |last, step| Some(step.index - std::mem::replace(last, step.index))));
        let plan: Vec<u8> = plan.into_iter().flat_map(u32::to_le_bytes).collect();
        let flash = [
            (0, &self.code[..]),
            (self.elf.address_of("_fuses")?, &self.fuses),
            (self.elf.address_of("_chip")?, &chip.bytes()),
        ];
        // With slow instructions, the timer tells one from the next.
        let options = [&["-icount", "shift=7,sleep=off"], options].concat();
        let exit = CORTEX_M4.run_with(sh, &self.glitcher.path, &flash, &plan, &options)?;
        ensure!(exit.status == 0, "the glitcher stopped with status {}", exit.status);
        Ok(exit.output.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }
}

/// QEMU lists a block when it translates it, and names it each time that it is about to run it.
fn addresses(log: &str) -> Option<Vec<u32>> {
    let (mut blocks, mut listed) = (HashMap::new(), Vec::new());
    let (mut trace, mut before_last) = (Vec::new(), 0);
    for line in log.lines() {
        if let Some(instruction) = line.strip_prefix("0x") {
            listed.push(u32::from_str_radix(instruction.split_once(':')?.0, 16).ok()?);
        } else if line.starts_with("Trace ") {
            let name = line.split(' ').nth(2)?;
            if !listed.is_empty() {
                blocks.insert(name, std::mem::take(&mut listed));
            }
            before_last = trace.len();
            trace.extend(blocks.get(name)?);
        } else if line.starts_with("Stopped execution") {
            trace.truncate(before_last);
        } else if let Some(address) = line.strip_prefix("cpu_io_recompile: rewound execution of TB to ") {
            // A block ends early at a device's register, and that instruction then runs in another.
            let address = u32::from_str_radix(address, 16).ok()?;
            trace.truncate(trace.iter().rposition(|&ran| ran == address)?);
        }
    }
    Some(trace)
}

#[test]
fn a_block_counts_each_time_that_it_runs() {
    let log = "IN: main\n0x00000010:  3801  subs r0, #1\n0x00000012:  d1fd  bne #0x10\n\n\
        Trace 0: 0x7f00 [0/00000010/0/0] main\nTrace 0: 0x7f00 [0/00000010/0/0] main\n\
        Trace 0: 0x7f00 [0/00000010/0/0] main\nStopped execution of TB chain before 0x7f00 [00000010] main\n";
    assert_eq!(addresses(log).unwrap(), [0x10, 0x12, 0x10, 0x12]);
    let rewound =
        format!("{log}Trace 0: 0x7f00 [0/00000010/0/0]\ncpu_io_recompile: rewound execution of TB to 00000012\n");
    assert_eq!(addresses(&rewound).unwrap()[4..], [0x10]);
    assert_eq!(addresses("Trace 0: 0x7f00 [0/00000010/0/0] main"), None);
}

//! The host's side of the measuring image: jobs go in through flash, and reports come out.

use anyhow::{Context, Result, ensure};
use lattisig_reference::{SETS, Set};
use xshell::Shell;

use super::image::{self, Elf, OptLevel};
use super::qemu::Board;

/// Numbered as the image numbers them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Keygen,
    Sign,
    Verify,
    FastKeygen,
    FastSign,
    FastVerify,
    SignFromSeed,
    CheckKey,
    Hash,
    Boot,
    Attempt,
    SignChecked,
    PairwiseTest,
    SelfTest,
    PinnedBoot,
}

impl Operation {
    pub const LOW_MEMORY: [Self; 3] = [Self::Keygen, Self::Sign, Self::Verify];
    pub const FAST: [Self; 3] = [Self::FastKeygen, Self::FastSign, Self::FastVerify];
    /// Measured for each set of ML-DSA, on one board, at one opt-level.
    pub const CHECKS: [Self; 2] = [Self::Boot, Self::PinnedBoot];
    /// The same for one set.
    pub const OTHERS: [Self; 7] = [
        Self::Hash,
        Self::CheckKey,
        Self::SignFromSeed,
        Self::Attempt,
        Self::SignChecked,
        Self::PairwiseTest,
        Self::SelfTest,
    ];

    pub fn path(self) -> &'static str {
        if Self::FAST.contains(&self) { "fast" } else { "low-memory" }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Keygen | Self::FastKeygen => "keygen",
            Self::Sign | Self::FastSign => "sign",
            Self::Verify | Self::FastVerify => "verify",
            Self::SignFromSeed => "sign from seed",
            Self::CheckKey => "check key",
            Self::Hash => "hash a message",
            Self::Boot => "hardened check in internal flash",
            Self::Attempt => "one attempt",
            Self::SignChecked => "sign checked",
            Self::PairwiseTest => "pairwise test",
            Self::SelfTest => "self-test",
            Self::PinnedBoot => "hardened check from external flash",
        }
    }
}

/// What one call did.
pub struct Report {
    pub instructions: u64,
    /// All the stack that the call wrote, as it left it, deepest byte first.
    pub dead_stack: Vec<u8>,
    pub succeeded: bool,
    pub output: Vec<u8>,
}

/// A build of the measuring image.
pub struct Image {
    pub board: Board,
    pub elf: Elf,
}

/// The reference lists the sets in the core's order.
fn number(set: &Set) -> u8 {
    SETS.iter().take_while(|other| other.name != set.name).count() as u8
}

impl Image {
    /// Links only these `operations` of these `sets`.
    pub fn build(sh: &Shell, board: Board, level: OptLevel, sets: &[Set], operations: &[Operation]) -> Result<Self> {
        let sets: u32 = sets.iter().map(|set| 1 << number(set)).sum();
        let operations: u32 = operations.iter().map(|&operation| 1 << operation as u8).sum();
        let env = [("MEASURE_SETS", sets.to_string()), ("MEASURE_OPERATIONS", operations.to_string())];
        Ok(Self { board, elf: Elf::read(image::build(sh, board, level, "measure", &env)?)? })
    }

    /// A call is a message, with the signature to verify or the randomness to sign with, if any.
    pub fn run(
        &self,
        sh: &Shell,
        set: &Set,
        operation: Operation,
        key: &[u8],
        calls: &[[&[u8]; 2]],
    ) -> Result<Vec<Report>> {
        let mut job = vec![number(set), operation as u8, calls.len().try_into()?];
        for field in [key].iter().chain(calls.as_flattened()) {
            job.extend(u16::try_from(field.len())?.to_le_bytes());
            job.extend(*field);
        }
        let exit = self.board.run(sh, &self.elf.path, &[(self.elf.address_of("_chip")?, &job)], &[])?;
        ensure!(exit.status == 0, "the image stopped with status {}", exit.status);

        let (mut rest, mut reports) = (&exit.output[..], Vec::new());
        while !rest.is_empty() {
            reports.push(self.next_report(&mut rest).context("a report is cut short, or its timer ran out")?);
        }
        ensure!(reports.len() == 1 + calls.len().max(1), "the image sent {} reports", reports.len());

        // The load is 2,000,000 instructions and 256 bytes, inside a function of its own.
        let known_load = reports.remove(0);
        let (instructions, stack) = (known_load.instructions, known_load.dead_stack.len());
        ensure!(
            instructions.abs_diff(2_000_000) < 200 && (256..=272).contains(&stack),
            "the known load measures {instructions} instructions and {stack} bytes of stack"
        );
        Ok(reports)
    }

    fn next_report(&self, rest: &mut &[u8]) -> Option<Report> {
        let word = |rest: &mut &[u8]| Some(u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?));
        let field = |rest: &mut &[u8]| word(rest).and_then(|len| Some(rest.split_off(..len as usize)?.to_vec()));
        let ticks = word(rest).filter(|&ticks| ticks != u32::MAX)?;
        let instructions = (f64::from(ticks) * self.board.instructions_per_tick) as u64;
        Some(Report { instructions, dead_stack: field(rest)?, succeeded: word(rest)? == 1, output: field(rest)? })
    }
}

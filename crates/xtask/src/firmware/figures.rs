//! The figures of one operation on one board: how they are taken, and how they are printed.

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::budgets;
use super::case::Case;
use super::image::OptLevel;
use super::job::{Image, Operation};
use super::qemu::Board;

pub struct Figures {
    pub board: Board,
    pub set: &'static str,
    pub operation: Operation,
    pub for_speed: Cost,
    pub for_size: Cost,
}

/// The cost at one opt-level.
pub struct Cost {
    pub stack_bytes: u64,
    /// Of the known answer, but for signing, where it is the benchmark's mean.
    pub instructions: u64,
    pub flash_bytes: u64,
    pub panic_or_formatting: Option<String>,
}

/// Measures operations on one board, each in an image of its own.
pub struct Bench {
    board: Board,
    empty_for_speed: u64,
    empty_for_size: u64,
}

impl Bench {
    pub fn new(sh: &Shell, board: Board) -> Result<Self> {
        let empty = |level| {
            let elf = Image::build(sh, board, level, &[], &[])?.elf;
            // Anything that it shared with the library would be missing from the flash figures.
            let shared = elf.panic_or_formatting().or(elf.symbol_with(&["mem", "__aeabi", "lattisig"]));
            ensure!(shared.is_none(), "the empty image for the {} links {shared:?}", board.name);
            Ok(elf.flash_bytes)
        };
        Ok(Self { board, empty_for_speed: empty(OptLevel::Speed)?, empty_for_size: empty(OptLevel::Size)? })
    }

    pub fn measure(&self, sh: &Shell, case: &Case, operation: Operation) -> Result<Figures> {
        let cost = |level, empty: u64| -> Result<Cost> {
            let image = Image::build(sh, self.board, level, &[case.set], &[operation])?;
            let known = case.check(sh, &image, operation)?;
            let mut cost = Cost {
                stack_bytes: known.dead_stack.len() as u64,
                instructions: known.instructions,
                flash_bytes: image.elf.flash_bytes - empty,
                panic_or_formatting: image.elf.panic_or_formatting().map(str::to_owned),
            };
            if operation.name() == "sign" {
                let reports = case.sign_many(sh, &image, operation)?;
                cost.instructions =
                    reports.iter().map(|report| report.instructions).sum::<u64>() / reports.len() as u64;
                cost.stack_bytes =
                    reports.iter().map(|report| report.dead_stack.len() as u64).fold(cost.stack_bytes, u64::max);
            }
            Ok(cost)
        };
        let at = |level: OptLevel, empty| cost(level, empty).with_context(|| format!("at opt-level {}", level.name()));
        Ok(Figures {
            board: self.board,
            set: case.set.name,
            operation,
            for_speed: at(OptLevel::Speed, self.empty_for_speed)?,
            for_size: at(OptLevel::Size, self.empty_for_size)?,
        })
    }

    /// The cost of one of [`Operation::CHECKS`] or [`Operation::OTHERS`], at opt-level "s".
    pub fn other_row(&self, sh: &Shell, case: &Case, operation: Operation) -> Result<String> {
        let image = Image::build(sh, self.board, OptLevel::Size, &[case.set], &[operation])?;
        let known = case.check(sh, &image, operation)?;
        let stack = known.dead_stack.len();
        budgets::check_stack(self.board, case.set.name, operation, stack as u64)?;
        let millions = |instructions: u64| format!("{:.2} M", instructions as f64 / 1e6);
        let instructions = match operation {
            Operation::Hash => {
                let cost = case.instructions_a_byte(sh, &image)?;
                ensure!(cost <= budgets::INSTRUCTIONS_A_BYTE, "{cost:.1} instructions a byte pass the budget");
                format!("{cost:.1} a byte")
            }
            Operation::Attempt => {
                let costs = case.sign_many(sh, &image, operation)?.into_iter().map(|report| report.instructions);
                format!("{} at most", millions(costs.max().unwrap_or_default()))
            }
            // These depend on the luck of one signature.
            Operation::SignFromSeed | Operation::SignChecked | Operation::PairwiseTest => "varies".into(),
            _ => millions(known.instructions),
        };
        let flash = image.elf.flash_bytes - self.empty_for_size;
        Ok(format!("| {} | {} | {stack} | {instructions} | {flash} |", case.set.name, operation.name()))
    }
}

impl Figures {
    pub const OTHERS_HEADER: &str = "\
| Cortex-M4, \"s\" | call | stack | instructions | flash |
|---|---|--:|--:|--:|";

    pub const HEADER: &str = "\
| CPU | set | path | operation | stack, \"s\" | instructions, \"s\" | flash, \"s\" | stack, 3 | instructions, 3 | flash, 3 |
|---|---|---|---|--:|--:|--:|--:|--:|--:|";

    pub fn stack_bytes(&self) -> u64 {
        self.for_speed.stack_bytes.max(self.for_size.stack_bytes)
    }

    pub fn table_row(&self) -> String {
        let Self { board, set, operation, for_speed, for_size } = self;
        let [at_s, at_3] = [for_size, for_speed].map(|cost| {
            format!("{} | {:.2} M | {}", cost.stack_bytes, cost.instructions as f64 / 1e6, cost.flash_bytes)
        });
        format!("| {} | {set} | {} | {} | {at_s} | {at_3} |", board.name, operation.path(), operation.name())
    }

    /// Written out, because `serde_json` would sort the keys. No value needs escaping.
    pub fn json(&self) -> String {
        format!(
            r#"{{"target":"{}","set":"{}","path":"{}","operation":"{}","stack_bytes":{},"instructions":{},"instructions_at_s":{},"flash_bytes":{}}}"#,
            self.board.target,
            self.set,
            self.operation.path(),
            self.operation.name(),
            self.stack_bytes(),
            self.for_speed.instructions,
            self.for_size.instructions,
            self.for_size.flash_bytes,
        )
    }
}

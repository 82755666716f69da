//! What each operation may cost on the Cortex-M4, and on its newer kin.

use anyhow::{Result, bail};

use super::figures::Figures;
use super::job::Operation::{self, *};
use super::qemu::{Board, CORTEX_M4, CORTEX_M23, CORTEX_M33, MICROBIT};

/// In bytes, at each opt-level that is measured. On the fast path, half of what libcrux-ml-dsa takes.
fn stack(set: &str, operation: Operation) -> Option<u64> {
    match (set, operation) {
        ("ML-DSA-44" | "ML-DSA-65" | "ML-DSA-87", Verify) => Some(3072),
        ("ML-DSA-44" | "ML-DSA-65" | "ML-DSA-87", Keygen | CheckKey) => Some(4608),
        ("ML-DSA-44", Sign) => Some(5632),
        ("ML-DSA-65", Sign) => Some(7168),
        ("ML-DSA-87", Sign) => Some(8704),
        ("ML-DSA-65", PinnedBoot) => Some(7168),
        ("ML-DSA-87", PinnedBoot) => Some(8192),
        ("ML-DSA-65", FastKeygen) => Some(38_000),
        ("ML-DSA-65", FastSign) => Some(63_500),
        ("ML-DSA-65", FastVerify) => Some(34_000),
        _ => None,
    }
}

/// At opt-level "s".
fn instructions_at_s(set: &str, operation: Operation) -> Option<u64> {
    match (set, operation) {
        ("ML-DSA-65", Verify) => Some(2_850_000),
        ("ML-DSA-65", Sign) => Some(15_500_000),
        _ => None,
    }
}

/// At opt-level 3. On the fast path, what libcrux-ml-dsa takes.
fn instructions(set: &str, operation: Operation) -> Option<u64> {
    match (set, operation) {
        ("ML-DSA-65", Verify) => Some(5_000_000),
        ("ML-DSA-65", Sign) => Some(24_000_000),
        ("ML-DSA-65", FastKeygen) => Some(3_500_000),
        ("ML-DSA-65", FastSign) => Some(9_000_000),
        ("ML-DSA-65", FastVerify) => Some(3_400_000),
        _ => None,
    }
}

/// In bytes, at opt-level "s".
fn flash(set: &str, operation: Operation) -> Option<u64> {
    (set == "ML-DSA-65" && operation == Verify).then_some(9216)
}

/// At opt-level "s".
pub const INSTRUCTIONS_A_BYTE: f64 = 90.0;

fn hold(board: Board, used: u64, unit: &str, budget: Option<u64>) -> Result<()> {
    match budget {
        Some(budget) if board == CORTEX_M4 && used > budget => bail!("{used} {unit} pass the budget of {budget}"),
        _ => Ok(()),
    }
}

pub fn check_stack(board: Board, set: &str, operation: Operation, bytes: u64) -> Result<()> {
    hold(board, bytes, "bytes of stack", stack(set, operation))
}

pub fn check(figures: &Figures) -> Result<()> {
    let &Figures { board, set, operation, ref for_speed, ref for_size } = figures;
    check_stack(board, set, operation, figures.stack_bytes())?;
    hold(board, for_speed.instructions, "instructions", instructions(set, operation))?;
    hold(board, for_size.instructions, "instructions at \"s\"", instructions_at_s(set, operation))?;
    hold(board, for_size.flash_bytes, "bytes of flash", flash(set, operation))?;
    match (operation, &for_size.panic_or_formatting) {
        (Verify, Some(symbol)) => bail!("the image links {symbol}"),
        _ => Ok(()),
    }
}

/// A newer CPU that takes more instructions than its older twin has got the wrong kernels. It may take 1% more,
/// because the compiler builds constants and allots registers otherwise, but not the Cortex-M23's verifier.
pub fn compare_boards(all: &[&Figures]) -> Vec<String> {
    let mut failures = Vec::new();
    for (newer, older) in [(CORTEX_M23, MICROBIT), (CORTEX_M33, CORTEX_M4)] {
        for new in all.iter().filter(|figures| figures.board == newer) {
            let twin = all.iter().find(|old| (old.board, old.set, old.operation) == (older, new.set, new.operation));
            let percent = if (newer, new.operation) == (CORTEX_M23, Verify) { 100 } else { 101 };
            if twin.is_some_and(|old| 100 * new.for_size.instructions > percent * old.for_size.instructions) {
                failures.push(format!("{} takes more instructions than the {}", new.table_row(), older.name));
            }
        }
    }
    failures
}

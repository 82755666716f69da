//! What each operation may cost on the Cortex-M4.

use super::figures::Figures;
use super::job::Operation::{self, *};
use super::qemu::CORTEX_M4;

/// In bytes, at either opt-level. On the fast path, half of what libcrux-ml-dsa 0.0.11 takes.
pub fn stack(set: &str, operation: Operation) -> Option<u64> {
    match (set, operation) {
        ("ML-DSA-44" | "ML-DSA-65" | "ML-DSA-87", Verify) => Some(3072),
        ("ML-DSA-44" | "ML-DSA-65" | "ML-DSA-87", Keygen | CheckKey) => Some(4608),
        ("ML-DSA-44", Sign) => Some(5632),
        ("ML-DSA-65", Sign) => Some(7168),
        ("ML-DSA-87", Sign) => Some(8704),
        ("ML-DSA-65", FastKeygen) => Some(38_000),
        ("ML-DSA-65", FastSign) => Some(63_500),
        ("ML-DSA-65", FastVerify) => Some(34_000),
        _ => None,
    }
}

/// At opt-level 3. On the fast path, what libcrux-ml-dsa 0.0.11 takes.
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
    (set == "ML-DSA-65" && operation == Verify).then_some(8192)
}

/// A line for each budget that `figures` pass.
pub fn overruns(figures: &Figures) -> Vec<String> {
    let &Figures { board, set, operation, ref for_speed, ref for_size } = figures;
    let mut overruns = Vec::new();
    for (unit, used, budget) in [
        ("bytes of stack", figures.stack_bytes(), stack(set, operation)),
        ("instructions", for_speed.instructions, instructions(set, operation)),
        ("bytes of flash", for_size.flash_bytes, flash(set, operation)),
    ] {
        if let Some(budget) = budget.filter(|&budget| board == CORTEX_M4 && used > budget) {
            overruns.push(format!("takes {used} {unit}; the budget is {budget}"));
        }
    }
    if let (Verify, Some(symbol)) = (operation, &for_size.panic_or_formatting) {
        overruns.push(format!("links {symbol}"));
    }
    let name = format!("{}, {set}, {} {}", board.name, operation.path(), operation.name());
    overruns.iter().map(|overrun| format!("{name} {overrun}")).collect()
}

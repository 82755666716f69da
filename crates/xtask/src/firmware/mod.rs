//! Runs the library on emulated microcontrollers: known answers, wiping, budgets and the examples.

mod budgets;
mod case;
pub mod chip;
pub mod demo;
pub mod faults;
mod figures;
mod glitcher;
pub mod image;
mod job;
pub mod qemu;
mod residue;

use anyhow::{Context, Result, ensure};
use lattisig_reference::{SETS, Scheme, Set};
use xshell::Shell;

use self::case::Case;
use self::faults::Extent;
use self::figures::{Bench, Figures};
use self::image::OptLevel;
use self::job::{Image, Operation};
use self::qemu::{Board, CORTEX_M4, CORTEX_M23, CORTEX_M33, MICROBIT, RISCV32};
use crate::parallel;

const BOARDS: [Board; 5] = [CORTEX_M4, CORTEX_M33, MICROBIT, CORTEX_M23, RISCV32];

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object a line: the larger stack of opt-levels 3 and "s", instructions at each, flash at "s"
    #[arg(long)]
    json: bool,
    /// Only sign an image, boot it on the micro:bit and challenge it
    #[arg(long, conflicts_with_all = ["json", "target", "set"])]
    demo: bool,
    /// Only skip each instruction of the bootloader in turn, on the Cortex-M4 and M0 and at both opt-levels. Takes minutes
    #[arg(long, conflicts_with_all = ["json", "demo", "set"])]
    faults: bool,
    /// Only this target
    #[arg(long, value_parser = BOARDS.map(|board| board.target))]
    target: Option<String>,
    /// Only this set. If it is one of ML-DSA, every board measures it
    #[arg(long, value_parser = SETS.map(|set| set.name))]
    set: Option<String>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    if args.demo {
        return demo::run(sh);
    }
    let wanted = |choice: &Option<String>, name| choice.as_ref().is_none_or(|choice| choice == name);
    let boards: Vec<_> = BOARDS.into_iter().filter(|board| wanted(&args.target, board.target)).collect();
    if args.faults {
        let cortex_m = boards.iter().filter(|&&board| board == CORTEX_M4 || board == MICROBIT);
        let builds = Vec::from_iter(cortex_m.flat_map(|&board| [(board, OptLevel::Size), (board, OptLevel::Speed)]));
        ensure!(!builds.is_empty(), "instructions are skipped only on the Cortex-M4 and M0");
        return faults::run(sh, &builds, Extent::Full);
    }
    let cases: Vec<_> = SETS.into_iter().filter(|set| wanted(&args.set, set.name)).map(Case::new).collect();
    eprintln!("Signing is averaged over {}.", case::benchmark_source());

    let outcomes = parallel::map(&boards, |sh, &board| run_board(sh, board, &cases))?;

    if !args.json {
        println!("{}", Figures::HEADER);
    }
    for figures in outcomes.iter().flat_map(|outcome| &outcome.figures) {
        println!("{}", if args.json { figures.json() } else { figures.table_row() });
    }
    for outcome in outcomes.iter().filter(|outcome| !args.json && !outcome.other_rows.is_empty()) {
        println!("\n{}\n{}", Figures::OTHERS_HEADER, outcome.other_rows.join("\n"));
    }
    let mut failures = budgets::compare_boards(&Vec::from_iter(outcomes.iter().flat_map(|outcome| &outcome.figures)));
    failures.extend(outcomes.into_iter().flat_map(|outcome| outcome.failures));
    ensure!(failures.is_empty(), "{} checks failed:\n{}", failures.len(), failures.join("\n"));
    Ok(())
}

/// A failed check does not stop the others.
#[derive(Default)]
struct Outcome {
    figures: Vec<Figures>,
    other_rows: Vec<String>,
    failures: Vec<String>,
}

impl Outcome {
    fn note<T>(&mut self, board: Board, set: &Set, operation: Operation, result: Result<T>) -> Option<T> {
        let name = format!("{}, {}, {} {}", board.name, set.name, operation.path(), operation.name());
        result.map_err(|error| self.failures.push(format!("{name}: {error:#}"))).ok()
    }
}

fn run_board(sh: &Shell, board: Board, cases: &[Case]) -> Result<Outcome> {
    if board == MICROBIT {
        demo::run(sh)?;
    }
    if board == CORTEX_M4 {
        faults::run(sh, &[(board, OptLevel::Size)], Extent::Last)?;
    }
    let mut outcome = Outcome::default();
    check_together(sh, board, cases, &mut outcome)?;

    // Each figure takes two builds, so the boards without budgets measure one set.
    let measured = |set: &Set| board == CORTEX_M4 || cases.len() == 1 || set.name == "ML-DSA-65";
    let bench = Bench::new(sh, board)?;
    for case in cases.iter().filter(|case| case.set.scheme == Scheme::MlDsa && measured(&case.set)) {
        let operations = Operation::LOW_MEMORY.into_iter().chain(Operation::FAST);
        for operation in operations.filter(|&operation| fits(board, &case.set, operation)) {
            if let Some(figures) = outcome.note(board, &case.set, operation, bench.measure(sh, case, operation)) {
                outcome.note(board, &case.set, operation, budgets::check(&figures));
                outcome.figures.push(figures);
            }
        }
        if board == CORTEX_M4 {
            let others = Operation::OTHERS.into_iter().filter(|_| case.set.name == "ML-DSA-65");
            for operation in Operation::CHECKS.into_iter().chain(others) {
                let row = outcome.note(board, &case.set, operation, bench.other_row(sh, case, operation));
                outcome.other_rows.extend(row);
            }
        }
    }
    Ok(outcome)
}

/// Checks every case in one image, where the compiler cannot specialise the code to one set or call.
fn check_together(sh: &Shell, board: Board, cases: &[Case], outcome: &mut Outcome) -> Result<()> {
    let sets: Vec<_> = cases.iter().map(|case| case.set).collect();
    let mut operations =
        [&Operation::LOW_MEMORY[..], &[Operation::SignFromSeed, Operation::CheckKey, Operation::Hash]].concat();
    if board != MICROBIT {
        operations.extend(Operation::FAST);
    }
    let image = Image::build(sh, board, OptLevel::Size, &sets, &operations)?;
    for case in cases {
        let mut passed = Vec::new();
        for &operation in operations.iter().filter(|&&operation| fits(board, &case.set, operation)) {
            let result = case.check(sh, &image, operation).and_then(|report| {
                passed.push(format!("{operation:?} {}", report.dead_stack.len()));
                budgets::check_stack(board, case.set.name, operation, report.dead_stack.len() as u64)
            });
            outcome.note(board, &case.set, operation, result.context("in the image with all sets"));
        }
        eprintln!("{}, {}: known answers, with bytes of stack: {}", board.name, case.set.name, passed.join(", "));
    }
    Ok(())
}

/// Whether the operation and its buffers fit the board's RAM. Only the micro:bit's 16 KB is tight.
fn fits(board: Board, set: &Set, operation: Operation) -> bool {
    board != MICROBIT
        || match operation {
            Operation::Verify | Operation::CheckKey | Operation::Hash => true,
            Operation::Keygen => !set.aes || set.k <= 6,
            Operation::Sign => !set.aes || set.k <= 5,
            Operation::SignFromSeed => !set.aes && set.k <= 6,
            _ => false,
        }
}

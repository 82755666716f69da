//! Runs the library on emulated microcontrollers: known answers, wiping, budgets and the examples.

mod budgets;
mod case;
mod demo;
mod figures;
pub mod image;
mod job;
pub mod qemu;
mod residue;

use std::thread;

use anyhow::{Context, Result, ensure};
use lattisig_reference::{SETS, Scheme, Set};
use xshell::Shell;

use self::case::Case;
use self::figures::{Bench, Figures};
use self::image::OptLevel;
use self::job::{Image, Operation};
use self::qemu::{Board, CORTEX_M4, MICROBIT, RISCV32};
use crate::toolchain;

const BOARDS: [Board; 3] = [CORTEX_M4, MICROBIT, RISCV32];

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object a line: the larger stack of opt-levels 3 and "s", instructions at 3, flash at "s"
    #[arg(long)]
    json: bool,
    /// Only sign an image, boot it on the micro:bit and challenge it
    #[arg(long, conflicts_with_all = ["json", "target", "set"])]
    demo: bool,
    /// Only this target
    #[arg(long, value_parser = BOARDS.map(|board| board.target))]
    target: Option<String>,
    /// Only this set
    #[arg(long, value_parser = SETS.map(|set| set.name))]
    set: Option<String>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    if args.demo {
        return demo::run(sh);
    }
    let wanted = |choice: &Option<String>, name| choice.as_ref().is_none_or(|choice| choice == name);
    let cases: Vec<_> = SETS.into_iter().filter(|set| wanted(&args.set, set.name)).map(Case::new).collect();
    eprintln!("Signing is averaged over {}.", case::benchmark_source());

    let figures = thread::scope(|scope| {
        let boards = BOARDS.into_iter().filter(|board| wanted(&args.target, board.target));
        let cases = &cases;
        let threads: Vec<_> = boards.map(|board| scope.spawn(move || run_board(board, cases))).collect();
        threads.into_iter().map(|thread| thread.join().expect("it does not panic")).collect::<Result<Vec<_>>>()
    })?;

    if !args.json {
        println!("{}", Figures::HEADER);
    }
    for figures in figures.iter().flatten() {
        println!("{}", if args.json { figures.json() } else { figures.table_row() });
    }
    let overruns: Vec<_> = figures.iter().flatten().flat_map(budgets::overruns).collect();
    ensure!(overruns.is_empty(), "over budget:\n{}", overruns.join("\n"));
    Ok(())
}

fn run_board(board: Board, cases: &[Case]) -> Result<Vec<Figures>> {
    let sh = &Shell::new()?;
    sh.change_dir(toolchain::root());
    if board == MICROBIT {
        demo::run(sh)?;
    }
    check_together(sh, board, cases)?;

    let bench = Bench::new(sh, board)?;
    let mut figures = Vec::new();
    for case in cases.iter().filter(|case| case.set.scheme == Scheme::MlDsa) {
        for operation in Operation::LOW_MEMORY.into_iter().chain(Operation::FAST) {
            if fits(board, &case.set, operation) {
                figures.push(bench.measure(sh, case, operation)?);
            }
        }
    }
    Ok(figures)
}

/// Checks every case in one image, where the compiler cannot specialise the code to one set or call.
fn check_together(sh: &Shell, board: Board, cases: &[Case]) -> Result<()> {
    let sets: Vec<_> = cases.iter().map(|case| case.set).collect();
    let mut operations = [&Operation::LOW_MEMORY[..], &[Operation::SignFromSeed, Operation::CheckKey]].concat();
    if board != MICROBIT {
        operations.extend(Operation::FAST);
    }
    let image = Image::build(sh, board, OptLevel::Size, &sets, &operations)?;
    for case in cases {
        let mut stacks = Vec::new();
        for &operation in operations.iter().filter(|&&operation| fits(board, &case.set, operation)) {
            let label = || label(board, image.level, &case.set, operation);
            let stack = case.check(sh, &image, operation).with_context(label)?.dead_stack.len();
            stacks.push(format!("{operation:?} {stack}"));
        }
        eprintln!("{}, {}: right, and no secret left. Stack: {}", board.name, case.set.name, stacks.join(", "));
    }
    Ok(())
}

/// Whether the operation and its buffers fit the board's RAM. Only the micro:bit's 16 KB is tight.
fn fits(board: Board, set: &Set, operation: Operation) -> bool {
    board != MICROBIT
        || match operation {
            Operation::Keygen | Operation::Verify | Operation::CheckKey => true,
            Operation::Sign => !set.aes || set.k <= 6,
            Operation::SignFromSeed => !set.aes && set.k <= 6,
            Operation::FastKeygen | Operation::FastSign | Operation::FastVerify => false,
        }
}

fn label(board: Board, level: OptLevel, set: &Set, operation: Operation) -> String {
    format!("{} at opt-level {}, {}, {} {}", board.name, level.name(), set.name, operation.path(), operation.name())
}

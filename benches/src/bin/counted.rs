//! The program that `cargo xtask instructions` runs under callgrind. It prints a name for each call
//! of [`counted`], and callgrind writes a profile for each. Under QEMU, the empty lines around a call
//! take the readings, and `--fastest` leaves out the other backends.

use std::hint::black_box;

use lattisig_benches::{Operation, SETS};
use lattisig_core::Backend;

/// The ML-DSA sets, and one set for each other scheme and stream.
const NAMES: [&str; 8] = [
    "ML-DSA-44",
    "ML-DSA-65",
    "ML-DSA-87",
    "ML-DSA-65-ipd",
    "Dilithium3-R3",
    "Dilithium3-AES-R3",
    "Dilithium3-R2",
    "SKCN",
];

/// Enough that signing meets every kind of rejection that is common.
const CALLS: usize = 8;

fn main() {
    let only_fastest = std::env::args().any(|argument| argument == "--fastest");
    for name in NAMES {
        let set = SETS.iter().find(|set| set.name == name).expect("this is the name of a set");
        for backend in Backend::available().filter(|&backend| !only_fastest || backend == Backend::detect()) {
            let workload = (set.workload)(backend);
            for (operation, operation_name) in Operation::ALL {
                let calls = if operation.items() > 1 { 1 } else { CALLS };
                println!();
                counted(black_box(&|| (0..calls).for_each(|number| workload(operation, number))));
                println!();
                println!("{name}/{backend}/{operation_name}");
            }
        }
    }
}

#[inline(never)]
fn counted(work: &dyn Fn()) {
    work();
    // Callgrind waits for this function's return, which a tail call would remove.
    black_box(());
}

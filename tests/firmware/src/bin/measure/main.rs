//! Runs the job in flash, and reports each call's output and cost to `cargo xtask firmware`.
//!
//! At build time, `MEASURE_SETS` and `MEASURE_OPERATIONS` are masks of what to link. An image with
//! one operation, less the image with none, is the flash that the operation takes.

#![no_std]
#![no_main]

mod job;
mod operations;
mod probe;

use firmware::{cpu, host};
use job::Job;
use lattisig_core::ParameterSet;

const SETS: u32 = mask(option_env!("MEASURE_SETS"));
const OPERATIONS: u32 = mask(option_env!("MEASURE_OPERATIONS"));

const fn mask(digits: Option<&str>) -> u32 {
    let Some(digits) = digits else { return u32::MAX };
    let Ok(mask) = u32::from_str_radix(digits, 10) else { panic!("a mask is a decimal number") };
    mask
}

fn run<P: ParameterSet>(job: Job) -> Option<()> {
    macro_rules! dispatch {
        ($($number:literal $operation:ident)*) => {$(
            if const { OPERATIONS >> $number & 1 == 1 } && job.operation == $number {
                return operations::$operation::<P>(job);
            }
        )*};
    }
    dispatch!(0 keygen 1 sign 2 verify 3 fast_keygen 4 fast_sign 5 fast_verify 6 sign_from_seed 7 check_key);
    dispatch!(8 hash 9 boot 10 attempt 11 sign_checked 12 pairwise_test 13 self_test 14 pinned_boot);
    None
}

fn run_job() -> Option<()> {
    let job = Job::from_flash()?;
    macro_rules! dispatch {
        ($($name:ident = $set:ty,)*) => {
            enum Set { $($name),* }
            $(if const { SETS >> Set::$name as u32 & 1 == 1 } && job.set == Set::$name as u8 {
                return run::<$set>(job);
            })*
        };
    }
    lattisig_core::with_all_sets!(dispatch);
    None
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // The host checks its instruments against this first report.
    let succeeded = probe::measure(&mut || {
        cpu::known_load();
        true
    });
    probe::report(succeeded, &[]);
    host::exit(run_job().is_none().into())
}

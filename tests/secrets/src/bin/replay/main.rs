//! Runs each script with two different secrets and the same public values, and fails unless every
//! step leaves the same dead stack and, under QEMU, takes the same number of instructions. On aarch64
//! the addresses of those instructions and of their operands must be the same too.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg_attr(target_os = "none", path = "board.rs")]
#[cfg_attr(target_arch = "aarch64", path = "metered.rs")]
#[cfg_attr(not(any(target_os = "none", target_arch = "aarch64")), path = "hosted.rs")]
mod platform;
mod trace;

use lattisig_evidence::{Path, SCRIPTS, controls};
use platform::report;
use trace::Traces;

/// Emulation is slow. These four have between them every kernel, sampler, stream and rounding.
fn runs(set: &str) -> bool {
    !platform::COUNTS_INSTRUCTIONS
        || option_env!("LATTISIG_EVERY_SET").is_some()
        || ["ML-DSA-44", "Dilithium3-R3", "Dilithium1-AES-R2", "SKCN"].contains(&set)
}

/// Whether everything holds.
fn check(traces: &mut Traces) -> bool {
    let (mut sees_copy, mut sees_branch) = (false, !platform::COUNTS_INSTRUCTIONS);
    let mut sees_address = !platform::SEES_ADDRESSES;
    for step in traces.compare(&controls::SCRIPT, Path::Facade) {
        sees_copy |= step.name == controls::COPY && step.residue > 0;
        sees_branch |= step.name == controls::BRANCH && step.extra_instructions != 0;
        sees_address |= step.name == controls::ADDRESS && step.other_addresses;
    }
    if !(sees_copy && sees_branch && sees_address) {
        report(format_args!(
            "a control was missed. Seen: copy {sees_copy}, branch {sees_branch}, address {sees_address}"
        ));
        return false;
    }

    let (mut steps, mut faults) = (0, 0);
    for script in SCRIPTS.iter().filter(|script| runs(script.set)) {
        for path in Path::all() {
            for step in traces.compare(script, path) {
                steps += 1;
                if step.residue > 0 || step.extra_instructions != 0 || step.other_addresses {
                    faults += 1;
                    report(format_args!("{}, {path}, {step}", script.set));
                }
            }
        }
    }
    report(format_args!("{faults} of {steps} steps depend on the secrets; the controls do"));
    faults == 0 && steps > 0
}

fn run() -> bool {
    static mut TRACES: Traces = Traces::EMPTY;
    let traces = &raw mut TRACES;
    // SAFETY: this function is called once.
    check(unsafe { &mut *traces })
}

#[cfg(not(target_os = "none"))]
fn main() -> std::process::ExitCode {
    u8::from(!run()).into()
}

#[cfg(target_os = "none")]
#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    firmware::host::exit((!run()).into())
}

//! Runs each script with two different secrets and the same public values, and fails unless every
//! step leaves the same dead stack and, on an emulated board, takes the same number of instructions.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg_attr(target_os = "none", path = "board.rs")]
#[cfg_attr(not(target_os = "none"), path = "hosted.rs")]
mod platform;
mod trace;

use lattisig_evidence::{Path, SCRIPTS, controls};
use platform::report;
use trace::Traces;

/// Whether everything holds.
fn check(traces: &mut Traces) -> bool {
    let (mut sees_copy, mut sees_branch) = (false, !platform::COUNTS_INSTRUCTIONS);
    for step in traces.compare(&controls::SCRIPT, Path::Facade) {
        sees_copy |= step.name == controls::COPY && step.residue > 0;
        sees_branch |= step.name == controls::BRANCH && step.extra_instructions != 0;
    }
    if !(sees_copy && sees_branch) {
        report(format_args!("a control was missed: copy seen: {sees_copy}, branch seen: {sees_branch}"));
        return false;
    }

    let (mut steps, mut faults) = (0, 0);
    for script in SCRIPTS.iter().filter(|script| platform::runs(script.set)) {
        for path in Path::all() {
            for step in traces.compare(script, path) {
                steps += 1;
                if step.residue > 0 || step.extra_instructions != 0 {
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

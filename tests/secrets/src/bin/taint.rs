//! Runs under valgrind, and fails if a branch or an address depends on a secret.
//! With the argument `controls`, it fails unless the deliberate leaks are reported.

use std::process::ExitCode;

use lattisig_core::Backend;
use lattisig_evidence::{Observer, Path, SCRIPTS, Script, Secrets, controls, memcheck};

#[derive(Default)]
struct Reports {
    steps: usize,
    flagged: Vec<&'static str>,
}

impl Observer for Reports {
    fn observe(&mut self, step: &'static str, run: &mut dyn FnMut()) {
        let before = memcheck::reports();
        run();
        self.steps += 1;
        self.flagged.extend((memcheck::reports() > before).then_some(step));
    }
}

fn watch(script: &Script, path: Path) -> Reports {
    let mut reports = Reports::default();
    (script.run)(path, &Secrets::numbered(0), &mut reports);
    reports
}

fn main() -> ExitCode {
    if std::env::args().any(|argument| argument == "controls") {
        assert_eq!(watch(&controls::SCRIPT, Path::Facade).flagged, [controls::BRANCH, controls::ADDRESS]);
        return ExitCode::SUCCESS;
    }
    assert!(Backend::avx2().is_some(), "this check covers the AVX2 backend, so it needs a CPU that runs it");
    let mut steps = 0;
    for script in &SCRIPTS {
        for path in Path::all() {
            let reports = watch(script, path);
            reports.flagged.iter().for_each(|step| println!("{}, {path}, {step}: see valgrind's report", script.set));
            steps += reports.steps;
        }
    }
    println!("{} reports in {steps} steps", memcheck::reports());
    ExitCode::from(u8::from(memcheck::reports() > 0))
}

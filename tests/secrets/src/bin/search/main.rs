//! Searches the dead stack and the freed heap for secrets after each step. Unlike `replay`, it runs
//! on the library exactly as users build it.

mod heap;
mod messages;
mod needles;

use std::collections::BTreeSet;
use std::process::ExitCode;

use lattisig_evidence::{Observer, Path, SCRIPTS, Script, Secrets, controls, stack};
use lattisig_reference::Set;
use needles::Needles;

struct Search<'a> {
    needles: &'a Needles,
    steps: usize,
    /// The step, and the secret that it left.
    found: BTreeSet<(&'static str, &'static str)>,
}

impl Observer for Search<'_> {
    fn observe(&mut self, step: &'static str, run: &mut dyn FnMut()) {
        let mut dead: Box<stack::DeadStack> = Box::new([0; _]);
        let freed = heap::freed_by(|| stack::capture(run, &mut dead));
        let dead: Vec<u8> = stack::used(&dead).iter().flat_map(|word| word.to_ne_bytes()).collect();
        for memory in [dead, freed] {
            self.found.extend(self.needles.in_memory(&memory).map(|secret| (step, secret)));
        }
        self.steps += 1;
    }
}

fn main() -> ExitCode {
    let secrets = Secrets::numbered(0);
    let needles_of =
        |script: &Script| Set::named(script.set).map_or_else(Needles::of_message, |set| Needles::new(&set, &secrets));
    let search = |script: &Script, needles: &Needles, path| {
        let mut search = Search { needles, steps: 0, found: BTreeSet::new() };
        (script.run)(path, &secrets, &mut search);
        (search.steps, search.found)
    };

    let (_, found) = search(&controls::SCRIPT, &needles_of(&controls::SCRIPT), Path::Facade);
    assert_eq!(found, [(controls::COPY, "K"), (controls::FREED, "K")].into());

    let (mut steps, mut finds) = (0, 0);
    for script in SCRIPTS.iter().chain(&messages::SCRIPTS) {
        let needles = needles_of(script);
        for path in Path::all() {
            let (count, found) = search(script, &needles, path);
            found.iter().for_each(|(step, secret)| println!("{}, {path}, {step}: left {secret}", script.set));
            (steps, finds) = (steps + count, finds + found.len());
        }
    }
    println!("{finds} secrets left by {steps} steps; the controls' are found");
    ExitCode::from(u8::from(finds > 0))
}

//! What the steps of a script cost and leave behind, and how that differs between two secrets.

use core::fmt;
use core::hint::black_box;

use lattisig_evidence::stack::{self, DeadStack};
use lattisig_evidence::tape::{self, Mode};
use lattisig_evidence::{Observer, Path, Script, Secrets};

use crate::platform;

const MAX_STEPS: usize = 8;

struct Trace {
    steps: usize,
    names: [Option<&'static str>; MAX_STEPS],
    instructions: [u32; MAX_STEPS],
    stacks: [DeadStack; MAX_STEPS],
}

impl Trace {
    const EMPTY: Self =
        Self { steps: 0, names: [None; MAX_STEPS], instructions: [0; MAX_STEPS], stacks: [[0; _]; MAX_STEPS] };
}

impl Observer for Trace {
    fn observe(&mut self, step: &'static str, run: &mut dyn FnMut()) {
        let dead = &mut self.stacks[self.steps];
        self.instructions[self.steps] = platform::count_instructions(&mut || stack::capture(run, dead));
        self.names[self.steps] = Some(step);
        self.steps += 1;
    }
}

/// Pointers end up on the stack too, so every run has its secrets and its trace at the same address.
pub struct Traces {
    secrets: Secrets,
    current: Trace,
    earlier: Trace,
}

impl Traces {
    pub const EMPTY: Self =
        Self { secrets: Secrets { seed: [0; 96], rnd: [0; 32] }, current: Trace::EMPTY, earlier: Trace::EMPTY };

    pub fn compare(&mut self, script: &Script, path: Path) -> impl Iterator<Item = Difference> {
        self.load(0, Mode::Record);
        self.run(script, path);
        self.load(0, Mode::Replay);
        self.run(script, path);
        core::mem::swap(&mut self.current, &mut self.earlier);
        self.load(1, Mode::Replay);
        self.run(script, path);

        let Self { current, earlier, .. } = &*self;
        (0..current.steps).map(|step| {
            let words = current.stacks[step].iter().rev().zip(earlier.stacks[step].iter().rev());
            let depths = (0..).step_by(4).zip(words).filter_map(|(depth, (a, b))| (a != b).then_some(depth));
            let (residue, depths) = depths.fold((0, (usize::MAX, 0)), |(n, (top, _)), at| (n + 4, (top.min(at), at)));
            Difference {
                name: current.names[step].expect("the step ran"),
                extra_instructions: i64::from(current.instructions[step]) - i64::from(earlier.instructions[step]),
                residue,
                depths,
            }
        })
    }

    #[inline(never)]
    fn load(&mut self, secret: u32, mode: Mode) {
        (self.secrets, self.current.steps) = (Secrets::numbered(secret), 0);
        // SAFETY: the program has one thread.
        unsafe { tape::rewind(mode) };
    }

    #[inline(never)]
    fn run(&mut self, script: &Script, path: Path) {
        black_box(script.run)(path, &self.secrets, &mut self.current);
    }
}

pub struct Difference {
    pub name: &'static str,
    pub extra_instructions: i64,
    /// The bytes of dead stack, in whole words, that differ.
    pub residue: usize,
    /// How far down the first and the last of them lie.
    depths: (usize, usize),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:+} instructions, {} bytes of residue", self.name, self.extra_instructions, self.residue)?;
        if self.residue > 0 { write!(f, " from depth {} to {}", self.depths.0, self.depths.1) } else { Ok(()) }
    }
}

//! What the steps of a script cost and leave behind, and how that differs between two secrets.

use core::fmt;
use core::hint::black_box;

use lattisig_evidence::stack::{self, DeadStack};
use lattisig_evidence::tape::{self, Mode};
use lattisig_evidence::{Observer, Path, Script, Secrets};

use crate::platform;

const MAX_STEPS: usize = 8;

/// The way that a step took through the code.
#[derive(Clone, Copy)]
pub struct Route {
    pub instructions: u32,
    /// A digest of the addresses of the instructions and of their operands.
    pub addresses: u64,
}

impl Route {
    pub const UNSEEN: Self = Self { instructions: 0, addresses: 0 };
}

struct Trace {
    steps: usize,
    names: [Option<&'static str>; MAX_STEPS],
    routes: [Route; MAX_STEPS],
    stacks: [DeadStack; MAX_STEPS],
}

impl Trace {
    const EMPTY: Self =
        Self { steps: 0, names: [None; MAX_STEPS], routes: [Route::UNSEEN; MAX_STEPS], stacks: [[0; _]; MAX_STEPS] };
}

impl Observer for Trace {
    fn observe(&mut self, step: &'static str, run: &mut dyn FnMut()) {
        let dead = &mut self.stacks[self.steps];
        self.routes[self.steps] = platform::follow(&mut || stack::capture(run, dead));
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
            let (route, earlier_route) = (current.routes[step], earlier.routes[step]);
            Difference {
                name: current.names[step].expect("the step ran"),
                extra_instructions: i64::from(route.instructions) - i64::from(earlier_route.instructions),
                other_addresses: route.addresses != earlier_route.addresses,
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
    pub other_addresses: bool,
    /// The bytes of dead stack, in whole words, that differ.
    pub residue: usize,
    /// How far down the first and the last of them lie.
    depths: (usize, usize),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, extra_instructions, residue, .. } = self;
        let addresses = if self.other_addresses { ", other addresses" } else { "" };
        write!(f, "{name}: {extra_instructions:+} instructions{addresses}, {residue} bytes of residue")?;
        if self.residue > 0 { write!(f, " from depth {} to {}", self.depths.0, self.depths.1) } else { Ok(()) }
    }
}

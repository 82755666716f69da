//! Times one case with a fixed secret and with random ones, and prints Welch's t (Reparaz, Balasch
//! and Verbauwhede, "Dude, is my code constant time?", 2017). Without an argument, it lists the cases.

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::atomic::{Ordering, fence};

use dudect_bencher::ctbench::{BenchMetadata, BenchName, BenchOpts, run_benches_console};
use dudect_bencher::rand::Rng;
use dudect_bencher::{BenchRng, Class, CtRunner};
use lattisig_core::Backend;
use lattisig_core::evidence::{KERNELS, Operands, SteadyTiming};
use lattisig_evidence::tape::{self, Mode};
use lattisig_evidence::{Observer, Path, SCRIPTS, Secrets, controls};

const KERNEL_MEASUREMENTS: usize = 10_000_000;
const SIGNING_MEASUREMENTS: usize = 20_000;

type Case = Box<dyn Fn(&mut CtRunner, &mut BenchRng)>;

fn cases() -> Vec<(String, Case)> {
    let mut cases: Vec<(String, Case)> = Vec::new();
    let leaky = |secret: u32, _: &mut Operands| controls::branch(secret as u8);
    cases.push(("control".into(), Box::new(move |runner, rng| time_kernel(runner, rng, leaky))));
    for backend in Backend::available() {
        for (name, kernel) in KERNELS {
            let call = move |_, operands: &mut Operands| kernel(backend, operands);
            cases.push((format!("{backend}/{name}"), Box::new(move |runner, rng| time_kernel(runner, rng, call))));
        }
    }
    for path in Backend::available().map(Path::Core).chain([Path::LowMemory]) {
        cases.push((format!("{path}/signing"), Box::new(move |runner, rng| time_signing(runner, rng, path))));
    }
    cases
}

/// A class, and the number of its secret. No branch tells the classes apart before the measurement.
fn draw(rng: &mut BenchRng) -> (Class, u32) {
    let random = rng.next_u32() & 1;
    ([Class::Left, Class::Right][random as usize], black_box(random) * rng.next_u32())
}

fn time_kernel(runner: &mut CtRunner, rng: &mut BenchRng, call: impl Fn(u32, &mut Operands)) {
    let base: [u32; 256] = std::array::from_fn(|_| rng.next_u32());
    let operands = RefCell::new(Operands::ZERO);
    // The library does this around every kernel that multiplies secrets, as `single-step` checks.
    let _timing = SteadyTiming::hold();
    for _ in 0..KERNEL_MEASUREMENTS {
        let (class, secret) = draw(rng);
        operands.borrow_mut().fill(&base.map(|word| (word ^ secret).wrapping_mul(0x9e37_79b1)));
        // The stores that fill the operands must not finish inside the measurement.
        fence(Ordering::SeqCst);
        runner.run_one(class, || call(secret, black_box(&mut operands.borrow_mut())));
    }
}

/// ML-DSA-44. The tape holds the challenges and the pattern of rejections equal in both classes.
fn time_signing(runner: &mut CtRunner, rng: &mut BenchRng, path: Path) {
    struct Timer<'a>(&'a mut CtRunner, Class);
    impl Observer for Timer<'_> {
        fn observe(&mut self, step: &'static str, run: &mut dyn FnMut()) {
            let run = RefCell::new(run);
            match step {
                "keygen" => run.borrow_mut()(),
                "sign" => self.0.run_one(self.1, || run.borrow_mut()()),
                _ => {}
            }
        }
    }
    for n in 0..SIGNING_MEASUREMENTS {
        let (class, secret) = draw(rng);
        // SAFETY: no other thread uses lattisig.
        unsafe { tape::rewind(if n == 0 { Mode::Record } else { Mode::Replay }) };
        (SCRIPTS[0].run)(path, &Secrets::numbered(secret), &mut Timer(runner, class));
    }
}

fn run_chosen(runner: &mut CtRunner, rng: &mut BenchRng) {
    let chosen = std::env::args().nth(1);
    let (_, case) = cases().into_iter().find(|(name, _)| Some(name) == chosen.as_ref()).expect("a listed case");
    case(runner, rng);
}

fn main() -> std::io::Result<()> {
    if std::env::args().len() == 1 {
        cases().iter().for_each(|(name, _)| println!("{name}"));
        return Ok(());
    }
    let bench = BenchMetadata { name: BenchName("case"), seed: None, benchfn: run_chosen };
    run_benches_console(BenchOpts::default(), vec![bench])
}

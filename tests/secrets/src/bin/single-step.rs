//! Follows the backends that valgrind cannot run, one instruction at a time, on x86-64 Linux. Two
//! secrets with the same public values must take the same route through the code and the memory, and
//! every vector multiplication must run with the MXCSR that makes its time constant.

use std::arch::asm;
use std::hint::black_box;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use iced_x86::{Decoder, DecoderOptions, Mnemonic, OpKind, Register};
use lattisig_core::Backend;
use lattisig_evidence::tape::{self, Mode};
use lattisig_evidence::{Observer, Path, SCRIPTS, Script, Secrets, controls};

/// A signal for each instruction is slow. These have between them every kernel and width of candidate.
const SETS: [&str; 2] = ["ML-DSA-44", "SKCN"];
const TRAP_FLAG: u32 = 8;

const SECRET_ROUTE: &str = "the route depends on the secrets";
const UNSTEADY_PRODUCT: &str = "a vector multiplication runs without MXCSR = 0x1FBF";

/// A digest of the addresses of the instructions so far and of their operands, in order.
static ROUTE: AtomicU64 = AtomicU64::new(0);
static INSTRUCTIONS: AtomicU64 = AtomicU64::new(0);
/// The vector multiplications so far that ran with another MXCSR than Intel asks for.
static UNSTEADY: AtomicU64 = AtomicU64::new(0);

/// For each mnemonic, whether it multiplies or counts leading zeros in vectors of integers.
static MULTIPLICATIONS: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let multiplies = |name: String| ["pmul", "pmadd", "plzcnt"].iter().any(|part| name.contains(part));
    Mnemonic::values().map(|mnemonic| multiplies(format!("{mnemonic:?}").to_lowercase())).collect()
});

fn visit(address: u64) {
    ROUTE.store((ROUTE.load(Relaxed).rotate_left(23) ^ address).wrapping_mul(0x9e37_79b9_7f4a_7c15), Relaxed);
}

/// Runs before each instruction.
extern "C" fn on_trap(_: i32, _: *mut libc::siginfo_t, context: &libc::ucontext_t) {
    let saved = |index: i32| context.uc_mcontext.gregs[index as usize] as u64;
    let next = saved(libc::REG_RIP);
    // SAFETY: code is readable, and no instruction that runs here is within 15 bytes of its mapping's end.
    let code = unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(next as usize), 15) };
    let instruction = Decoder::with_ip(64, code, next, DecoderOptions::NONE).decode();
    assert!(!instruction.is_invalid(), "cannot decode {code:02x?}");
    INSTRUCTIONS.fetch_add(1, Relaxed);
    visit(next);

    // SAFETY: Linux points this at the saved vector state.
    let mxcsr = unsafe { (*context.uc_mcontext.fpregs).mxcsr };
    UNSTEADY.fetch_add((MULTIPLICATIONS[instruction.mnemonic() as usize] && mxcsr != 0x1fbf).into(), Relaxed);

    // These two have the form of an access, and make none.
    if !matches!(instruction.mnemonic(), Mnemonic::Lea | Mnemonic::Nop) {
        for operand in (0..instruction.op_count()).filter(|&n| instruction.op_kind(n) >= OpKind::MemorySegSI) {
            let address = instruction.virtual_address(operand, 0, |register, _, _| value(register, saved));
            visit(address.expect("no address comes from a vector"));
        }
    }
}

fn value(register: Register, saved: impl Fn(i32) -> u64) -> Option<u64> {
    use libc::{REG_RAX, REG_RBP, REG_RBX, REG_RCX, REG_RDI, REG_RDX, REG_RSI, REG_RSP};
    const FIRST_EIGHT: [i32; 8] = [REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI];
    match register.number() {
        _ if register.is_segment_register() => Some(0),
        _ if !register.is_gpr64() => None,
        number @ ..8 => Some(saved(FIRST_EIGHT[number])),
        number => Some(saved(libc::REG_R8 + number as i32 - 8)),
    }
}

fn handle_traps() {
    // These allocate on first use, which a handler must not.
    LazyLock::force(&MULTIPLICATIONS);
    _ = Decoder::new(64, &[0x90], DecoderOptions::NONE).decode();
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
    let status = unsafe {
        let action = libc::sigaction {
            sa_sigaction: on_trap as *const () as usize,
            sa_flags: libc::SA_SIGINFO,
            ..std::mem::zeroed()
        };
        libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut())
    };
    assert_eq!(status, 0, "cannot handle SIGTRAP");
}

/// What was seen of one step.
struct Trace {
    step: &'static str,
    route: u64,
    unsteady: u64,
}

/// Without `follows`, the steps only run.
struct Tracer {
    follows: bool,
    traces: Vec<Trace>,
}

impl Observer for Tracer {
    #[inline(never)]
    fn observe(&mut self, step: &'static str, run: &mut dyn FnMut()) {
        if !self.follows {
            return run();
        }
        // SAFETY: with this flag set, each instruction raises the SIGTRAP that `on_trap` handles.
        unsafe { asm!("pushfq", "bts qword ptr [rsp], {}", "popfq", const TRAP_FLAG) };
        run();
        // SAFETY: it clears that flag again.
        unsafe { asm!("pushfq", "btr qword ptr [rsp], {}", "popfq", const TRAP_FLAG) };
        self.traces.push(Trace { step, route: ROUTE.swap(0, Relaxed), unsteady: UNSTEADY.swap(0, Relaxed) });
    }
}

// `memcpy` branches on alignment, so all runs share one frame.
#[inline(never)]
fn trace(script: &Script, path: Path, secret: u32, follows: bool) -> Vec<Trace> {
    let mut tracer = Tracer { follows, traces: Vec::new() };
    // SAFETY: the program has one thread.
    unsafe { tape::rewind(if follows { Mode::Replay } else { Mode::Record }) };
    black_box(script.run)(path, &Secrets::numbered(secret), &mut tracer);
    tracer.traces
}

/// Each step that may leak, and how.
fn faults(script: &Script, path: Path) -> Vec<(&'static str, &'static str)> {
    let [_, first, second] =
        [(0, false), (0, true), (1, true)].map(|(secret, follows)| trace(script, path, secret, black_box(follows)));
    let routes = first.iter().zip(&second).filter(|(a, b)| a.route != b.route).map(|(a, _)| (a.step, SECRET_ROUTE));
    routes.chain(first.iter().filter(|it| it.unsteady > 0).map(|it| (it.step, UNSTEADY_PRODUCT))).collect()
}

/// As [`controls`], for the fault that only this program sees.
static BARE_PRODUCT: Script = Script {
    set: "control",
    run: |_, _, observer| {
        // SAFETY: it changes only the register that it names.
        observer.observe("product", &mut || unsafe { asm!("pmuludq xmm0, xmm0", out("xmm0") _) });
    },
};

fn main() -> ExitCode {
    handle_traps();
    let portable = Path::Core(Backend::PORTABLE);
    let flagged = faults(&controls::SCRIPT, portable);
    let expected = [controls::BRANCH, controls::ADDRESS].map(|step| (step, SECRET_ROUTE));
    assert!(flagged.starts_with(&expected), "a control was missed: {flagged:?}");
    assert_eq!(faults(&BARE_PRODUCT, portable), [("product", UNSTEADY_PRODUCT)], "a control was missed");

    let backends: Vec<_> = Backend::available().skip_while(|&it| Some(it) != Backend::avx2()).skip(1).collect();
    assert!(!backends.is_empty(), "this CPU has no AVX-512");
    let cases = SETS.iter().flat_map(|&set| backends.iter().map(move |&backend| (set, Path::Core(backend))));
    let mut count = 0;
    // All backends share the functions that set MXCSR, but the low-memory path has its own.
    for (set, path) in cases.chain([(SETS[0], Path::LowMemory)]) {
        let script = SCRIPTS.iter().find(|script| script.set == set).expect("there is such a set");
        for (step, fault) in faults(script, path) {
            println!("{set}, {path}, {step}: {fault}");
            count += 1;
        }
    }
    let names = Vec::from_iter(backends.into_iter().map(Backend::name)).join(", ");
    println!("{count} faults in {INSTRUCTIONS:?} instructions of {names} and low-memory; the controls are flagged");
    u8::from(count > 0).into()
}

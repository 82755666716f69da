//! Every kernel that sees a secret runs with the MXCSR that Intel asks for, or with Arm's DIT bit.

use core::cell::Cell;

use crate::low_memory::{self, SigningKeyRef};
use crate::steady::cpu::mode;
use crate::{Backend, Message, MlDsa44, ParameterSet, PrivateKey, Randomness, SigningTables};

#[cfg(target_feature = "sse2")]
fn steady() -> u32 {
    0x1fbf
}

/// A CPU without the bit would stop the test at any use of its register.
#[cfg(target_arch = "aarch64")]
fn steady() -> Option<bool> {
    (std::arch::is_aarch64_feature_detected!("dit") && !cfg!(windows)).then_some(true)
}

std::thread_local! {
    static UNSTEADY_CALLS: Cell<usize> = const { Cell::new(0) };
}

/// Called before each kernel.
pub fn note_kernel() {
    UNSTEADY_CALLS.set(UNSTEADY_CALLS.get() + usize::from(mode() != steady()));
}

#[test]
fn secrets_meet_only_steady_timing_and_the_caller_keeps_its_mode() {
    let before = mode();
    let (backend, seed, message) = (Backend::detect(), [1; 32], Message::<MlDsa44>::new(b"steady"));

    let (key, public) = PrivateKey::<MlDsa44>::from_seed(backend, &seed).unwrap();
    PrivateKey::<MlDsa44>::from_expanded(backend, key.as_expanded()).unwrap();
    key.prepare(backend, &mut SigningTables::new());
    let mut signature = key.sign(backend, &message, Randomness::Deterministic).unwrap();

    low_memory::public_key_from_seed::<MlDsa44>(&seed, &mut [0; MlDsa44::PUBLIC_KEY_LEN]).unwrap();
    let borrowed = SigningKeyRef::from_expanded(key.as_expanded()).unwrap();
    borrowed.sign(&message, Randomness::Deterministic, &mut signature).unwrap();

    assert!(PrivateKey::<MlDsa44>::from_expanded(backend, &[0xff; MlDsa44::PRIVATE_KEY_LEN]).is_err());
    assert_eq!((UNSTEADY_CALLS.get(), mode()), (0, before));

    // The control: verifying has no secrets, and does not pay for this.
    public.verify(backend, &message, &signature).unwrap();
    assert_eq!(UNSTEADY_CALLS.get() > 0, before != steady());
}

//! Every operation of lattisig that handles a secret, as scripts that a checker watches step by step.
//!
//! Built with `--cfg lattisig_evidence`, the core hands each value that it declares public to
//! [`lattisig_declassify`]. Nothing else in the core changes.

#![no_std]

#[cfg(feature = "search")]
extern crate alloc;

pub mod controls;
pub mod memcheck;
mod scripts;
pub mod stack;
pub mod tape;

pub use scripts::{BATCH, Given, MESSAGE, Path, SCRIPTS, Script};

/// Runs and watches the steps of a script. What a script does between its steps is not watched.
pub trait Observer {
    fn observe(&mut self, step: &'static str, run: &mut dyn FnMut());
}

/// All the secret input of a script.
pub struct Secrets {
    /// As long as the longest seed.
    pub seed: [u8; 96],
    pub rnd: [u8; 32],
}

impl Secrets {
    /// Unrelated bytes for each `n`, which valgrind knows to be secret.
    pub fn numbered(n: u32) -> Self {
        let mut state = n;
        let mut byte = |_| {
            state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            (state >> 24) as u8
        };
        let mut secrets = Self { seed: core::array::from_fn(&mut byte), rnd: core::array::from_fn(&mut byte) };
        memcheck::mark_secret(&mut secrets.seed);
        memcheck::mark_secret(&mut secrets.rnd);
        secrets
    }
}

/// # Safety
///
/// `value` points to `len` initialised bytes that nothing else uses, and the program has one thread.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe fn lattisig_declassify(value: *mut u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        let value = core::slice::from_raw_parts_mut(value, len);
        memcheck::mark_public(value);
        tape::pass(value);
    }
}

//! Deliberate leaks. A check that does not flag its own is blind, and fails.
//!
//! They leak parts of a key that the library made, so they also show that those parts count as secret.

use core::hint::black_box;

use lattisig_core::{Backend, MlDsa44, ParameterSet, PrivateKey};

use crate::{Observer, Path, Script, Secrets};

pub const BRANCH: &str = "one branch on a bit of K";
pub const ADDRESS: &str = "an address from a byte of t0";
pub const COPY: &str = "a copy of K that is not wiped";
#[cfg(feature = "search")]
pub const FREED: &str = "a copy of K that is freed and not wiped";

pub static SCRIPT: Script = Script { set: MlDsa44::NAME, run };

fn run(_: Path, secrets: &Secrets, observer: &mut dyn Observer) {
    let (key, _) = &PrivateKey::<MlDsa44>::from_seed(Backend::detect(), &secrets.seed[..32]).unwrap();
    let key = key.as_expanded();
    let (k, t0) = (&key[32..64], key[key.len() - 1]);

    // This byte is odd for just one of the secrets 0 and 1.
    observer.observe(BRANCH, &mut || branch(k[0]));
    observer.observe(ADDRESS, &mut || _ = black_box(black_box(&[0u8; 256])[usize::from(t0)]));
    observer.observe(COPY, &mut || {
        let mut copy = [0; 32];
        copy.copy_from_slice(k);
        black_box(&copy);
    });
    #[cfg(feature = "search")]
    observer.observe(FREED, &mut || _ = black_box(k.to_vec()));
}

/// Takes one instruction more if `secret` is odd.
#[inline(never)]
pub fn branch(secret: u8) {
    if secret & 1 == 1 {
        // SAFETY: the instruction does nothing.
        unsafe { core::arch::asm!("nop") };
    }
}

/// For the scan of the disassembly, which looks for this name.
#[unsafe(no_mangle)]
pub fn control_that_divides(secret: u32, q: u32) -> u32 {
    secret % q
}

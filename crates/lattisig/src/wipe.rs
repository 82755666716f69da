//! Wiping the stack after code that moves secrets by value.

use core::mem::MaybeUninit;

/// Runs `work`, whose result holds no secret in place, then wipes three times `size_of::<Depth>()`
/// bytes of the stack that it used.
pub(crate) fn wiping_stack<Depth, T>(work: impl FnOnce() -> T) -> T {
    // `without_copies` takes its depth from the size of the result.
    lattisig_core::without_copies(|| (work(), MaybeUninit::<Depth>::uninit())).0
}

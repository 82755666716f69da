//! Batches: iterators that read a few items ahead, so that each Keccak lane can work on a different one.

mod sign;
mod verify;

pub use sign::BatchMemory;
pub use verify::{BatchKey, verify_batch};

use crate::secret::wiping_stack;

/// Fills empty `slots` from the front, until `items` ends. A message may hold its μ, so no copy is left on the stack.
#[inline]
fn read_into<T>(slots: &mut [Option<T>], items: &mut dyn Iterator<Item = T>) {
    wiping_stack::<[T; 4], _>(|| slots.iter_mut().zip(items).for_each(|(slot, item)| *slot = Some(item)));
}

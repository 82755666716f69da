//! Batches: iterators that read a few items ahead, so that each Keccak lane can work on a different one.

mod sign;
mod verify;

pub use sign::BatchMemory;
pub use verify::{BatchKey, verify_batch};

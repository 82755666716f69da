//! Tests that need the inside of the crate. The oracle is `lattisig-reference`.
//!
//! Mutation testing runs all but those named `slow_…` for each mutant, so the others stay quick.

pub mod inputs;
mod routes;

// The kernels of every backend.
mod bits;
mod bounds;
mod lanewise;
mod products;
mod rounding;

// Streams and steps.
mod decoding;
mod sponge;
mod streams;

// Whole algorithms.
pub mod batches;
mod crafted;
mod limits;
#[cfg(all(any(target_feature = "sse2", target_arch = "aarch64"), not(miri)))]
pub mod steady;

//! Many signatures at a time, for the parameter sets.

#[cfg(feature = "alloc")]
mod sign;
mod verify;

pub use verify::verify_batch;

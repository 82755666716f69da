//! Kernels for AVX-512. A vector is 16 consecutive coefficients.

mod bits;
mod ntt;
mod vector;

pub use bits::{accept, pack, unpack};
pub use ntt::{inverse_ntt, ntt};
pub use vector::I32x16;

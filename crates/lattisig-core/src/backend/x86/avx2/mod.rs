//! Kernels for AVX2. A vector is 8 consecutive coefficients. Polynomials lie in memory in the
//! standard's order in both domains.

mod bits;
mod ntt;
mod vector;

pub use bits::{accept, pack, unpack};
pub use ntt::{Twiddles, inverse_ntt, ntt};
pub use vector::I32x8;

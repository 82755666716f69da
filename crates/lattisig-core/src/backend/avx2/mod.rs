//! Kernels for x86-64 with AVX2. A vector is 8 consecutive coefficients, or one word of each of 4
//! Keccak states. Polynomials lie in memory in the standard's order in both domains.

mod bits;
mod keccak;
mod ntt;
mod products;
mod vector;

pub use bits::{accept, pack, unpack};
pub use keccak::{keccak, keccak_x4};
pub use ntt::{Twiddles, inverse_ntt, ntt};
pub use products::{dot, sparse_product};
pub use vector::I32x8;

cpufeatures::new!(cpu, "avx2", "bmi1", "bmi2", "popcnt");

/// Proof that the CPU has every feature that this module enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    #[inline]
    pub fn new() -> Option<Self> {
        cpu::get().then_some(Self(()))
    }
}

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

cpufeatures::new!(base, "avx2", "bmi1", "bmi2", "popcnt");
cpufeatures::new!(avx512, "avx512f", "avx512vl");

/// Proof that the CPU has the features that this module enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected {
    avx512: bool,
}

impl Detected {
    /// With `avx512`, Keccak uses AVX-512VL, and the CPU must have that too.
    #[inline]
    pub fn new(avx512: bool) -> Option<Self> {
        (base::get() && (!avx512 || avx512::get())).then_some(Self { avx512 })
    }

    #[inline]
    pub fn has_avx512(self) -> bool {
        self.avx512
    }
}

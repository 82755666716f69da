//! Kernels in plain Rust, as loops that a compiler can vectorise and that stay small in firmware.

mod bits;
mod ntt;
mod products;

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use bits::accept_from;
pub use bits::{accept, pack, unpack};
pub use ntt::{inverse_ntt, ntt};
pub use products::{dot, sparse_product};

use super::keccak::{self, Single, State};
use super::lanewise::Lanes;
use crate::secret;

#[inline(never)]
pub fn keccak(state: &mut State) {
    // One copy of the round keeps firmware small.
    #[inline(never)]
    fn round(a: &[Single; 25], out: &mut [Single; 25], constant: u64) {
        keccak::round(a, out, constant);
    }
    keccak::permute(state.words(), round);
}

pub fn keccak_x4(states: [&mut State; 4]) {
    states.into_iter().for_each(keccak);
}

impl Lanes for i32 {
    #[inline(always)]
    fn splat(value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn sign_mask(self) -> Self {
        secret::sign_mask(self)
    }

    #[inline(always)]
    fn any_negative(self) -> bool {
        self < 0
    }
}

//! Kernels in plain Rust, as loops that a compiler can vectorise and that stay small in firmware.

mod bits;
mod keccak_interleaved;
mod lanes;
mod ntt;
mod ntt_merged;

#[allow(unused_imports, reason = "not every target has a vector backend")]
pub use bits::accept_from;
pub use bits::{accept, pack, unpack};
pub use lanes::{absorb_blocks, permute_lanes};
pub use ntt::{inverse_ntt, ntt};

use super::Ring;
use super::keccak::{self, State};
use super::lanewise::Lanes;
use crate::secret;

/// Whether the CPU has 64-bit registers. WebAssembly and x32 have them, with shorter pointers.
const WIDE: bool = cfg!(any(target_pointer_width = "64", target_arch = "x86_64", target_family = "wasm"));

/// Stable Rust has no `cfg` for Thumb-2, but it came with the atomics. A wrong guess costs only time.
pub const THUMB2: bool = cfg!(all(target_arch = "arm", target_has_atomic = "32"));

#[inline(never)]
pub fn keccak(state: &mut State) {
    if WIDE {
        keccak::permute(state.words());
    } else {
        keccak_interleaved::permute(state);
    }
}

impl Lanes for i32 {
    type Sums = i64;

    /// A 64-bit CPU has vectors for the compiler to use, or at least more registers.
    const BYTES_AT_ONCE: usize = if WIDE { 64 } else { 16 };

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn add_products(sum: i64, a: Self, b: Self) -> i64 {
        sum + i64::from(a) * i64::from(b)
    }

    #[inline(always)]
    fn reduce(sum: i64, ring: &Ring) -> Self {
        ring.reduce(sum)
    }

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

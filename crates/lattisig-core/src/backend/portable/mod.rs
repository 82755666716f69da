//! Kernels in plain Rust, as loops that a compiler can vectorise and that stay small in firmware.

mod bits;
mod keccak_interleaved;
mod lanes;
mod ntt;
#[cfg(target_arch = "arm")]
mod ntt_arm;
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

/// Whether the CPU has Thumb-2, or the Arm instructions that it matches: long multiplication, and a free rotation of
/// an operand. In stable Rust no `cfg` tells a Cortex-M23, which has neither, from a Cortex-M4.
#[cfg(target_arch = "arm")]
pub const THUMB2: bool = matches!(
    target_tuple::TARGET.as_bytes(),
    [b'a', b'r', b'm', ..]
        | [b't', b'h', b'u', b'm', b'b', b'v', b'7', ..]
        | [b't', b'h', b'u', b'm', b'b', b'v', b'8', b'r', ..]
        | [b't', b'h', b'u', b'm', b'b', b'v', b'8', b'm', b'.', b'm', ..]
);
#[cfg(not(target_arch = "arm"))]
pub const THUMB2: bool = false;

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

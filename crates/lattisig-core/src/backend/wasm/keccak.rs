//! Keccak on two states.

use core::arch::wasm32::*;
use core::ops::BitXor;

use bytemuck::{Pod, Zeroable};

use crate::backend::keccak::Word;
use crate::backend::{States, states};

#[inline(never)]
pub fn permute_lanes(states: &mut States<'_>) {
    states::permute_lanes::<U64x2, 2>(states, states::transpose);
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct U64x2(v128);

// SAFETY: it is a transparent wrapper of a vector of integers.
unsafe impl Zeroable for U64x2 {}
// SAFETY: as above.
unsafe impl Pod for U64x2 {}

impl BitXor for U64x2 {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }
}

impl Word for U64x2 {
    #[inline(always)]
    fn splat(value: u64) -> Self {
        Self(u64x2_splat(value))
    }

    /// Counts are taken mod 64.
    #[inline(always)]
    fn rotate(self, left: u32) -> Self {
        Self(v128_or(u64x2_shl(self.0, left), u64x2_shr(self.0, 64 - left)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(v128_andnot(other.0, self.0))
    }
}

//! Keccak on one state and on two.
//!
//! Where the SHA-3 instructions are enabled, the compiler fuses operations into EOR3, RAX1 and BCAX.
//! [`settled`] marks where it must stop.

use core::arch::aarch64::*;
use core::arch::asm;
use core::ops::BitXor;

use bytemuck::{Pod, Zeroable};

use super::cpu::{Cpu, Sha3};
use crate::backend::keccak::{State, Word, permute};
use crate::backend::vector::methods;
use crate::backend::{States, portable, states};

#[inline]
pub fn keccak(cpu: Cpu, state: &mut State) {
    #[target_feature(enable = "sha3")]
    #[inline(never)]
    fn fused(state: &mut State) {
        let mut words = states::load_lane::<U64x2<true, true>, 2>(state);
        permute(&mut words);
        states::store_lane::<_, 2>(&words, state);
    }

    match cpu.sha3() {
        // SAFETY: the `Cpu` has these instructions.
        Sha3::OnEveryUnit => unsafe { fused(state) },
        Sha3::Absent | Sha3::OnOneUnit => portable::keccak(state),
    }
}

#[inline]
pub fn permute_lanes(cpu: Cpu, states: &mut States<'_>) {
    #[inline(never)]
    fn two(states: &mut States<'_>) {
        states::permute_lanes::<U64x2<false, false>, 2>(states, states::transpose);
    }

    /// χ is left to the units that have no SHA-3 instructions, and would be idle.
    #[target_feature(enable = "sha3")]
    #[inline(never)]
    fn two_mixed(states: &mut States<'_>) {
        states::permute_lanes::<U64x2<true, false>, 2>(states, states::transpose);
    }

    #[target_feature(enable = "sha3")]
    #[inline(never)]
    fn two_fused(states: &mut States<'_>) {
        states::permute_lanes::<U64x2<true, true>, 2>(states, states::transpose);
    }

    // SAFETY: the `Cpu` says whether it has these instructions.
    unsafe {
        match cpu.sha3() {
            Sha3::Absent => two(states),
            Sha3::OnOneUnit => two_mixed(states),
            Sha3::OnEveryUnit => two_fused(states),
        }
    }
}

/// The parameters allow those instructions. Only a function that enables them may set one.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct U64x2<const XAR: bool, const BCAX: bool>(uint64x2_t);

// SAFETY: it is a transparent wrapper of a vector of integers.
unsafe impl<const XAR: bool, const BCAX: bool> Zeroable for U64x2<XAR, BCAX> {}
// SAFETY: as above.
unsafe impl<const XAR: bool, const BCAX: bool> Pod for U64x2<XAR, BCAX> {}

/// Makes the compiler compute `word` here, and fuse it with nothing that follows. In the order of the
/// source a round fits the 32 registers. In the compiler's own order, it does not.
#[inline(always)]
fn settled(mut word: uint64x2_t) -> uint64x2_t {
    // SAFETY: the template is a comment, so no instruction runs.
    unsafe { asm!("/* {0:v} */", inout(vreg) word, options(nomem, nostack, preserves_flags)) };
    word
}

impl<const XAR: bool, const BCAX: bool> BitXor for U64x2<XAR, BCAX> {
    type Output = Self;

    methods! {
        fn bitxor(self, other: Self) -> Self { Self(settled(veorq_u64(self.0, other.0))) }
    }
}

impl<const XAR: bool, const BCAX: bool> Word for U64x2<XAR, BCAX> {
    methods! {
        fn splat(value: u64) -> Self { Self(vdupq_n_u64(value)) }
        fn xor_both(self, b: Self, c: Self) -> Self { Self(veorq_u64(self.0, b.0)) ^ c }
        fn and_not(self, other: Self) -> Self {
            let word = vbicq_u64(other.0, self.0);
            Self(if BCAX { word } else { settled(word) })
        }
        fn rotate(self, left: u32) -> Self {
            let shift = |count: i64| vshlq_u64(self.0, vdupq_n_s64(count));
            Self(vorrq_u64(shift(left.into()), shift(i64::from(left) - 64)))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn xor_and_rotate<const RIGHT: i32>(self, d: Self) -> Self {
        #[target_feature(enable = "sha3")]
        #[inline]
        fn xar<const RIGHT: i32>(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
            vxarq_u64::<RIGHT>(a, b)
        }

        match RIGHT {
            0 => self ^ d,
            // SAFETY: `XAR` is set only where the instruction is enabled.
            _ if XAR => Self(settled(unsafe { xar::<RIGHT>(self.0, d.0) })),
            _ => Self(settled((self ^ d).rotate(64 - RIGHT as u32).0)),
        }
    }
}

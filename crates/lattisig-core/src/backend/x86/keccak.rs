//! Keccak on one state, on four and on eight.
//!
//! With AVX-512VL the code for AVX2, on the same 256-bit vectors, gets a rotation, three-input logic and
//! 32 registers. That halves its instructions, and makes one lane of a vector faster than scalars.

use core::hint::black_box;
use core::mem::MaybeUninit;

use super::words::{U64x4, U64x8, transpose_4, transpose_8};
use super::{Cpu, keccak_zen};
use crate::backend::keccak::{State, Word, permute};
use crate::backend::{States, states};

pub fn keccak(cpu: Cpu, state: &mut State) {
    #[target_feature(enable = "bmi1,bmi2")]
    fn scalar(state: &mut State) {
        permute(state.words());
    }

    #[target_feature(enable = "avx2,avx512f,avx512vl")]
    fn fused(state: &mut State) {
        align_spills();
        let mut words = states::load_lane::<U64x4<true>, 4>(state);
        permute(&mut words);
        states::store_lane::<_, 4>(&words, state);
    }

    #[target_feature(enable = "avx512f")]
    fn on_zen(state: &mut State) {
        let mut words = [U64x8::splat(0); 25];
        words.iter_mut().zip(state.words()).for_each(|(word, single)| *word = U64x8::splat(single.0));
        keccak_zen::permute(&mut words);
        states::store_lane::<_, 8>(&words, state);
    }

    // SAFETY: a `Cpu` has AVX2, BMI1 and BMI2, and says whether it has the others.
    unsafe {
        match cpu.has_vl() {
            false => scalar(state),
            true if cpu.is_zen_5() => on_zen(state),
            true => fused(state),
        }
    }
}

/// With AVX-512VL the state stays in registers from block to block. Without, this takes nothing.
pub fn absorb_blocks(cpu: Cpu, state: &mut State, bytes: &[u8]) -> usize {
    #[target_feature(enable = "avx2,avx512f,avx512vl")]
    fn fused(state: &mut State, blocks: &[[u8; 136]]) {
        align_spills();
        let mut words = states::load_lane::<U64x4<true>, 4>(state);
        for block in blocks {
            for (word, &bytes) in words.iter_mut().zip(block.as_chunks().0) {
                *word = *word ^ U64x4::splat(u64::from_le_bytes(bytes));
            }
            permute(&mut words);
        }
        states::store_lane::<_, 4>(&words, state);
    }

    let (blocks, _) = bytes.as_chunks();
    if blocks.is_empty() || !cpu.has_vl() {
        return 0;
    }
    // SAFETY: the `Cpu` has these features.
    unsafe { fused(state, blocks) };
    size_of_val(blocks)
}

/// The compiler aligns a frame only for a variable in it. Without one, spilled vectors straddle cache lines.
#[inline(always)]
fn align_spills() {
    black_box(&MaybeUninit::<U64x8>::uninit());
}

/// On Intel's CPUs, 256-bit vectors are the faster where they are enough.
pub fn permute_lanes(cpu: Cpu, states: &mut States<'_>) {
    #[target_feature(enable = "avx2")]
    fn four(states: &mut States<'_>) {
        align_spills();
        states::permute_lanes::<U64x4, 4>(states, |rows| transpose_4(rows));
    }

    #[target_feature(enable = "avx2,avx512f,avx512vl")]
    fn four_fused(states: &mut States<'_>) {
        align_spills();
        states::permute_lanes::<U64x4<true>, 4>(states, |rows| transpose_4(rows));
    }

    #[target_feature(enable = "avx512f")]
    fn eight(states: &mut States<'_>) {
        align_spills();
        states::permute_lanes::<U64x8, 8>(states, |rows| transpose_8(rows));
    }

    #[target_feature(enable = "avx512f")]
    fn eight_on_zen(states: &mut States<'_>) {
        align_spills();
        states.as_words(0, |rows| transpose_8(rows), |words| keccak_zen::permute(words));
    }

    // SAFETY: a `Cpu` has AVX2, and says whether it has the other two.
    unsafe {
        match cpu.has_vl() {
            false => four(states),
            true if cpu.is_zen_5() => eight_on_zen(states),
            true if states.len() <= 4 => four_fused(states),
            true => eight(states),
        }
    }
}

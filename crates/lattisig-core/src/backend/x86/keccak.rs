//! Keccak on one state, on four and on eight.
//!
//! With AVX-512VL the code for AVX2, on the same 256-bit vectors, gets a rotation, three-input logic and
//! 32 registers. That halves its instructions, and makes one lane of a vector faster than scalars.

use core::hint::black_box;
use core::mem::MaybeUninit;

use super::Cpu;
use super::words::{U64x4, U64x8, transpose_4, transpose_8};
use crate::backend::keccak::{State, Word, permute};
use crate::backend::{Interleaved, LaneSet, MAX_LANES, interleaved};

pub fn keccak(cpu: Cpu, state: &mut State) {
    #[target_feature(enable = "bmi1,bmi2")]
    fn scalar(state: &mut State) {
        permute(state.words());
    }

    #[target_feature(enable = "avx2,avx512f,avx512vl")]
    fn fused(state: &mut State) {
        align_spills();
        let mut words = interleaved::load_lane::<U64x4<true>, 4>(state);
        permute(&mut words);
        interleaved::store_lane::<_, 4>(&words, state);
    }

    // SAFETY: a `Cpu` has AVX2, BMI1 and BMI2, and says whether it has the others.
    unsafe { if cpu.has_vl() { fused(state) } else { scalar(state) } }
}

/// With AVX-512VL the state stays in registers from block to block. Without, this takes nothing.
pub fn absorb_blocks(cpu: Cpu, state: &mut State, bytes: &[u8]) -> usize {
    #[target_feature(enable = "avx2,avx512f,avx512vl")]
    fn fused(state: &mut State, blocks: &[[u8; 136]]) {
        align_spills();
        let mut words = interleaved::load_lane::<U64x4<true>, 4>(state);
        for block in blocks {
            for (word, &bytes) in words.iter_mut().zip(block.as_chunks().0) {
                *word = *word ^ U64x4::splat(u64::from_le_bytes(bytes));
            }
            permute(&mut words);
        }
        interleaved::store_lane::<_, 4>(&words, state);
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
pub fn permute_lanes(cpu: Cpu, states: &mut Interleaved, lanes: LaneSet) {
    #[target_feature(enable = "avx2")]
    fn four(states: &mut Interleaved) {
        align_spills();
        interleaved::permute_lanes::<U64x4, 4>(states);
    }

    #[target_feature(enable = "avx2,avx512f,avx512vl")]
    fn four_fused(states: &mut Interleaved) {
        align_spills();
        interleaved::permute_lanes::<U64x4<true>, 4>(states);
    }

    #[target_feature(enable = "avx512f")]
    fn eight(states: &mut Interleaved) {
        align_spills();
        interleaved::permute_lanes::<U64x8, 8>(states);
    }

    // SAFETY: a `Cpu` has AVX2, and says whether it has the other two.
    unsafe {
        match cpu.has_vl() {
            false => four(states),
            true if lanes.is_within(4) => four_fused(states),
            true => eight(states),
        }
    }
}

pub fn fill_lanes(cpu: Cpu, states: &mut Interleaved, lanes: LaneSet, state: &State) {
    #[target_feature(enable = "avx2")]
    fn four(states: &mut Interleaved, lanes: LaneSet, state: &State) {
        interleaved::fill_lanes::<U64x4, 4>(states, lanes, state);
    }

    #[target_feature(enable = "avx512f")]
    fn eight(states: &mut Interleaved, lanes: LaneSet, state: &State) {
        interleaved::fill_lanes::<U64x8, 8>(states, lanes, state);
    }

    // SAFETY: a `Cpu` has AVX2, and eight lanes only with AVX-512F.
    unsafe { if cpu.lanes() == 8 { eight(states, lanes, state) } else { four(states, lanes, state) } }
}

pub fn copy_blocks(cpu: Cpu, states: &Interleaved, lanes: LaneSet, rate: usize, out: &mut [u8], starts: &Starts) {
    #[target_feature(enable = "avx2")]
    fn four(states: &Interleaved, lanes: LaneSet, rate: usize, out: &mut [u8], starts: &Starts) {
        interleaved::copy_blocks(states, lanes, rate, out, starts, |rows| transpose_4(rows));
    }

    #[target_feature(enable = "avx512f")]
    fn eight(states: &Interleaved, lanes: LaneSet, rate: usize, out: &mut [u8], starts: &Starts) {
        interleaved::copy_blocks(states, lanes, rate, out, starts, |rows| transpose_8(rows));
    }

    // SAFETY: a `Cpu` has AVX2, and eight lanes only with AVX-512F.
    unsafe {
        if cpu.lanes() == 8 && !lanes.is_within(4) {
            eight(states, lanes, rate, out, starts)
        } else {
            four(states, lanes, rate, out, starts)
        }
    }
}

type Starts = [usize; MAX_LANES];

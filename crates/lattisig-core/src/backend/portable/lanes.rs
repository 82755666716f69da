//! Keccak on interleaved states, as a loop over four that the compiler turns into SSE2 code on x86-64.

use crate::backend::keccak::{ROUND_CONSTANTS, Single, State, parities, round};
use crate::backend::{Interleaved, LaneSet, MAX_LANES};

/// Word by word, so that a vector holds the same word of neighbouring states.
#[repr(align(16))]
struct Four<const WORDS: usize>([[Single; 4]; WORDS]);

impl<const WORDS: usize> Four<WORDS> {
    const ZERO: Self = Self([[Single(0); 4]; WORDS]);
}

/// Inlined, the loops would be unrolled first and stay scalar. As one loop, they would spill each word
/// between its two uses.
#[inline(never)]
#[allow(clippy::needless_range_loop, reason = "`lane` is the inner index")]
fn round_of_four(a: &Four<25>, out: &mut Four<25>, constant: u64) {
    let Four(c) = &mut { Four::<5>::ZERO };
    // `% 4` spares the closures a bounds check, with which opt-level "z" would not inline them.
    for lane in 0..4 {
        [c[0][lane], c[1][lane], c[2][lane], c[3][lane], c[4][lane]] = parities(|i| a.0[i][lane % 4]);
    }
    for lane in 0..4 {
        let c = [c[0][lane], c[1][lane], c[2][lane], c[3][lane], c[4][lane]];
        round(|i| a.0[i][lane % 4], c, constant, |i, word| out.0[i][lane % 4] = word);
    }
}

#[inline(never)]
pub fn permute_lanes(states: &mut Interleaved, lanes: LaneSet) {
    let (mut words, mut other) = (Four::ZERO, Four::ZERO);
    for group in (0..MAX_LANES / 4).take_while(|group| !lanes.is_within(4 * group)) {
        for (words, row) in words.0.iter_mut().zip(&states.0) {
            *words = row.as_chunks().0[group].map(Single);
        }
        for &[first, second] in &ROUND_CONSTANTS {
            round_of_four(&words, &mut other, first);
            round_of_four(&other, &mut words, second);
        }
        for (words, row) in words.0.iter().zip(&mut states.0) {
            row.as_chunks_mut().0[group] = words.map(|word| word.0);
        }
    }
}

#[inline(never)]
pub fn fill_lanes(states: &mut Interleaved, lanes: LaneSet, state: &State) {
    lanes.iter().for_each(|lane| states.copy_in(lane, state));
}

/// Copies the longest rate, since a constant length is faster.
#[inline(never)]
pub fn copy_blocks(states: &Interleaved, lanes: LaneSet, _rate: usize, out: &mut [u8], starts: &[usize; MAX_LANES]) {
    for lane in lanes.iter() {
        for (out, row) in out[starts[lane]..][..168].as_chunks_mut().0.iter_mut().zip(&states.0) {
            *out = row[lane].to_ne_bytes();
        }
    }
}

/// One permutation a block is the best that plain Rust does.
#[inline(always)]
pub fn absorb_blocks(_state: &mut State, _bytes: &[u8]) -> usize {
    0
}

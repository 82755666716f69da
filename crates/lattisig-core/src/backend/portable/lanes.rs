//! Keccak on several states, as a loop over four that the compiler turns into SSE2 code on x86-64.

use crate::backend::keccak::{ROUND_CONSTANTS, Single, State, parities, round};
use crate::backend::states::{States, transpose};

/// The same word of four states, of which a vector holds two.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Four([u64; 4]);

// SAFETY: it is made of integers.
unsafe impl bytemuck::Zeroable for Four {}
// SAFETY: its 32 bytes need no padding.
unsafe impl bytemuck::Pod for Four {}

/// Inlined, the loops would be unrolled first and stay scalar. As one loop, they would spill each word
/// between its two uses.
#[inline(never)]
#[allow(clippy::needless_range_loop, reason = "`lane` is the inner index")]
fn round_of_four(a: &[Four; 25], out: &mut [Four; 25], constant: u64) {
    let c = &mut [Four([0; 4]); 5];
    // `% 4` spares the closures a bounds check, with which opt-level "z" would not inline them.
    for lane in 0..4 {
        let [Single(c0), Single(c1), Single(c2), Single(c3), Single(c4)] = parities(|i| Single(a[i].0[lane % 4]));
        [c[0].0[lane], c[1].0[lane], c[2].0[lane], c[3].0[lane], c[4].0[lane]] = [c0, c1, c2, c3, c4];
    }
    for lane in 0..4 {
        let c = [
            Single(c[0].0[lane]),
            Single(c[1].0[lane]),
            Single(c[2].0[lane]),
            Single(c[3].0[lane]),
            Single(c[4].0[lane]),
        ];
        round(|i| Single(a[i].0[lane % 4]), c, constant, |i, word| out[i].0[lane % 4] = word.0);
    }
}

#[inline(never)]
pub fn permute_lanes(states: &mut States<'_>) {
    let mut other = [Four([0; 4]); 25];
    for group in 0..states.len().div_ceil(4) {
        states.as_words(4 * group, transpose::<Four, 4>, |words| {
            for &[first, second] in &ROUND_CONSTANTS {
                round_of_four(words, &mut other, first);
                round_of_four(&other, words, second);
            }
        });
    }
}

/// One permutation a block is the best that plain Rust does.
#[inline(always)]
pub fn absorb_blocks(_state: &mut State, _bytes: &[u8]) -> usize {
    0
}

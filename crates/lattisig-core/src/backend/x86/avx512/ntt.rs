//! The transforms, on 16 vectors of 16 coefficients.
//!
//! The layers with `len` ≥ 16 pair whole vectors. The last four work on 32 coefficients in two
//! vectors. Interleaving those rotates the five bits of each coefficient's place, so that the next
//! layer's partners face each other and its blocks take turns along the lanes. The fifth time
//! restores the order.

use core::arch::x86_64::*;

use super::vector::{I32x16, vectors_mut};
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::{Factor, Factors, butterfly, inverse_butterfly, last_butterfly};
use crate::backend::{Coefficients, Ring};

type Pair = (I32x16, I32x16);

/// The lanes `first`, then those lanes plus `offset`, of x ‖ y.
#[inline]
#[target_feature(enable = "avx512f")]
fn shuffle((x, y): Pair, first: I32x16, offset: i32) -> Pair {
    let pick = |lanes: I32x16| I32x16::new(_mm512_permutex2var_epi32(x.get(), lanes.get(), y.get()));
    (pick(first), pick(first + I32x16::splat(offset)))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn interleave(pair: Pair) -> Pair {
    shuffle(pair, I32x16([0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23]), 8)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn deinterleave(pair: Pair) -> Pair {
    shuffle(pair, I32x16::INDICES << 1, 1)
}

/// The factors of the `BLOCKS` blocks in one pair of vectors, over and over.
#[inline]
#[target_feature(enable = "avx512f")]
fn in_turn<const BLOCKS: usize>(w: &Factors, pair: usize) -> Factor<I32x16> {
    let repeat = |table: &[i32]| {
        let mut lanes = [0; 16];
        lanes.as_chunks_mut::<BLOCKS>().0.fill(table.as_chunks().0[8 + pair]);
        I32x16(lanes)
    };
    Factor { value: repeat(&w.values), quotients: [repeat(&w.quotients), repeat(&w.quotients[1..])] }
}

/// `layer!` without its loops, so that the 16 vectors stay in registers from the first layer to the last.
/// Left to order the butterflies itself, the compiler spills them and is half as slow again.
macro_rules! unrolled {
    ($v:ident, $gap:literal, |$pair:ident, $block:pat_param| $body:expr) => {
        let step = |$pair: Pair, $block: usize| $body;
        unrolled!(@ $v, $gap, step: 0 1 2 3 4 5 6 7);
    };
    (@ $v:ident, $gap:literal, $step:ident: $($n:literal)*) => {$(
        let i = const { $n + $n / $gap * $gap };
        let (x, y) = $step(($v[i], $v[i + $gap]), $n / $gap);
        ($v[i], $v[i + $gap]) = (x.settled(), y.settled());
    )*};
}

#[target_feature(enable = "avx512f")]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    let (mut v, w, q) = (*vectors_mut(a), &ring.twiddles.forward, I32x16::splat(ring.q));
    unrolled!(v, 8, |pair, block| butterfly(pair, w.splat(1 + block), q));
    unrolled!(v, 4, |pair, block| butterfly(pair, w.splat(2 + block), q));
    unrolled!(v, 2, |pair, block| butterfly(pair, w.splat(4 + block), q));
    unrolled!(v, 1, |pair, block| interleave(butterfly(pair, w.splat(8 + block), q)));
    unrolled!(v, 1, |pair, block| interleave(butterfly(pair, in_turn::<2>(w, block), q)));
    unrolled!(v, 1, |pair, block| interleave(butterfly(pair, in_turn::<4>(w, block), q)));
    unrolled!(v, 1, |pair, block| interleave(butterfly(pair, in_turn::<8>(w, block), q)));
    unrolled!(v, 1, |pair, block| interleave(butterfly(pair, in_turn::<16>(w, block), q)));
    *vectors_mut(a) = v;
}

#[target_feature(enable = "avx512f")]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    let (mut v, w, q) = (*vectors_mut(a), &ring.twiddles.inverse, I32x16::splat(ring.q));
    unrolled!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), in_turn::<16>(w, block), q));
    unrolled!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), in_turn::<8>(w, block), q));
    unrolled!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), in_turn::<4>(w, block), q));
    unrolled!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), in_turn::<2>(w, block), q));
    unrolled!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), w.splat(8 + block), q));
    unrolled!(v, 2, |pair, block| inverse_butterfly(pair, w.splat(4 + block), q));
    unrolled!(v, 4, |pair, block| inverse_butterfly(pair, w.splat(2 + block), q));
    unrolled!(v, 8, |pair, _| last_butterfly(pair, w, q));
    *vectors_mut(a) = v;
}

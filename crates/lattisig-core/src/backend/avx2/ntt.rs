//! The transforms, with Barrett's multiplication by constants.
//!
//! The layers with `len` ≥ 8 pair whole vectors. The last three work on 16 coefficients in two
//! vectors, which are shuffled so that each coefficient faces its partner:
//!
//! ```text
//! len 4    0 1 2 3 |  8  9 10 11       4 5 6 7 | 12 13 14 15
//! len 2    0 4 1 5 |  8 12  9 13       2 6 3 7 | 10 14 11 15
//! len 1    0 2 4 6 |  8 10 12 14       1 3 5 7 |  9 11 13 15
//! ```
//!
//! Each row is the one above it interleaved, and interleaving the last gives the first again.

use core::arch::x86_64::*;

use super::vector::{I32x8, high_halves, odd_lanes, vectors_mut};
use crate::backend::lanewise::Lanes;
use crate::backend::ring::centred;
use crate::backend::{Coefficients, N, Ring};

/// A constant w with |w| < q/2, and w·2³²/q rounded.
#[derive(Clone, Copy)]
struct Factor<T> {
    value: T,
    quotient: T,
}

/// The factors of one direction.
#[repr(C, align(64))]
struct Factors {
    /// For each 16 coefficients and each of `len` = 4, 2, 1, lane by lane.
    within: [[Factor<I32x8>; 3]; 16],
    /// For the other layers, indexed as the standard's zetas are in the forward transform.
    between: [Factor<i32>; 32],
}

pub struct Twiddles {
    forward: Factors,
    inverse: Factors,
}

impl Factor<i32> {
    const fn new(value: i32, q: i32) -> Self {
        let quotient = (((value as i64) << 32) + q as i64 / 2).div_euclid(q as i64) as i32;
        Self { value, quotient }
    }
}

impl Factors {
    const fn new(q: i32, zetas: &[i32; N]) -> Self {
        let mut between = [Factor::new(0, q); 32];
        let mut i = 0;
        while i < 32 {
            between[i] = Factor::new(zetas[i], q);
            i += 1;
        }

        const BLOCK_OF_LANE: [[usize; 8]; 3] =
            [[0, 0, 0, 0, 1, 1, 1, 1], [0, 1, 0, 1, 2, 3, 2, 3], [0, 1, 2, 3, 4, 5, 6, 7]];
        let mut within = [[Factor { value: I32x8([0; 8]), quotient: I32x8([0; 8]) }; 3]; 16];
        let mut i = 0;
        while i < 16 * 3 * 8 {
            let (pair, layer, lane) = (i / 24, i / 8 % 3, i % 8);
            let factor = Factor::new(zetas[((32 + 2 * pair) << layer) + BLOCK_OF_LANE[layer][lane]], q);
            within[pair][layer].value.0[lane] = factor.value;
            within[pair][layer].quotient.0[lane] = factor.quotient;
            i += 1;
        }
        Self { within, between }
    }
}

impl Twiddles {
    /// Takes ζ^brv(i) mod± q.
    pub const fn new(q: i32, zetas: &[i32; N]) -> Self {
        // The inverse transform reads each layer's zetas backwards. Its last layer also multiplies
        // by 2³²/256: the sums by entry 0, the differences by entry 1.
        let mut backwards = [0; N];
        let mut i = 2;
        while i < N {
            backwards[i] = zetas[(3 << i.ilog2()) - 1 - i];
            i += 1;
        }
        backwards[0] = centred(1 << 24, q);
        backwards[1] = centred((zetas[1] as i64) << 24, q);
        Self { forward: Factors::new(q, zetas), inverse: Factors::new(q, &backwards) }
    }

    /// The value and the quotient of every factor.
    #[cfg(test)]
    pub fn factors(&self) -> impl Iterator<Item = (i32, i32)> {
        [&self.forward, &self.inverse].into_iter().flat_map(|Factors { within, between }| {
            let lanes = within.as_flattened().iter().flat_map(|w| w.value.0.into_iter().zip(w.quotient.0));
            lanes.chain(between.iter().map(|w| (w.value, w.quotient)))
        })
    }
}

impl Factors {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn splat(&self, index: usize) -> Factor<I32x8> {
        let Factor { value, quotient } = self.between[index];
        Factor { value: I32x8::splat(value), quotient: I32x8::splat(quotient) }
    }
}

/// a·w mod q, in (−εq, q + εq) with ε = |a|/2³³.
#[inline]
#[target_feature(enable = "avx2")]
fn multiply(a: I32x8, w: Factor<I32x8>, q: I32x8) -> I32x8 {
    let even = _mm256_mul_epi32(a.get(), w.quotient.get());
    let odd = _mm256_mul_epi32(odd_lanes(a.get()), odd_lanes(w.quotient.get()));
    a * w.value - high_halves(even, odd) * q
}

type Pair = (I32x8, I32x8);

#[inline]
#[target_feature(enable = "avx2")]
fn butterfly((x, y): Pair, w: Factor<I32x8>, q: I32x8) -> Pair {
    let t = multiply(y, w, q);
    (x + t, x - t)
}

#[inline]
#[target_feature(enable = "avx2")]
fn inverse_butterfly((x, y): Pair, w: Factor<I32x8>, q: I32x8) -> Pair {
    (x + y, multiply(y - x, w, q))
}

/// Swaps the high half of x with the low half of y.
#[inline]
#[target_feature(enable = "avx2")]
fn swap_halves((x, y): Pair) -> Pair {
    let (x, y) = (x.get(), y.get());
    (I32x8::new(_mm256_permute2x128_si256::<0x20>(x, y)), I32x8::new(_mm256_permute2x128_si256::<0x31>(x, y)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn interleave((x, y): Pair) -> Pair {
    let (x, y) = (x.get(), y.get());
    (I32x8::new(_mm256_unpacklo_epi32(x, y)), I32x8::new(_mm256_unpackhi_epi32(x, y)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn deinterleave((x, y): Pair) -> Pair {
    let (x, y) = (_mm256_castsi256_ps(x.get()), _mm256_castsi256_ps(y.get()));
    let (even, odd) = (_mm256_shuffle_ps::<0x88>(x, y), _mm256_shuffle_ps::<0xdd>(x, y));
    (I32x8::new(_mm256_castps_si256(even)), I32x8::new(_mm256_castps_si256(odd)))
}

/// Replaces each of the 16 pairs of vectors that are `$gap` apart. Whole layers, one after another,
/// give the CPU independent work to hide the latency of the multiplications behind.
macro_rules! layer {
    ($v:ident, $gap:expr, |$pair:ident, $block:ident| $body:expr) => {
        for $block in 0..16 / $gap {
            for i in 2 * $gap * $block..2 * $gap * $block + $gap {
                let $pair = ($v[i], $v[i + $gap]);
                ($v[i], $v[i + $gap]) = $body;
            }
        }
    };
}

#[target_feature(enable = "avx2")]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    let (v, w, q) = (vectors_mut(a), &ring.twiddles.forward, I32x8::splat(ring.q));
    // Each layer adds less than 1.02q.
    layer!(v, 16, |pair, block| butterfly(pair, w.splat(1 + block), q));
    layer!(v, 8, |pair, block| butterfly(pair, w.splat(2 + block), q));
    layer!(v, 4, |pair, block| butterfly(pair, w.splat(4 + block), q));
    layer!(v, 2, |pair, block| butterfly(pair, w.splat(8 + block), q));
    layer!(v, 1, |pair, block| swap_halves(butterfly(pair, w.splat(16 + block), q)));
    layer!(v, 1, |pair, block| interleave(butterfly(pair, w.within[block][0], q)));
    layer!(v, 1, |pair, block| interleave(butterfly(pair, w.within[block][1], q)));
    layer!(v, 1, |pair, block| swap_halves(interleave(butterfly(pair, w.within[block][2], q))));
}

#[target_feature(enable = "avx2")]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    let (v, w, q) = (vectors_mut(a), &ring.twiddles.inverse, I32x8::splat(ring.q));
    // Each layer doubles the bound, and 256q < 2³¹.
    layer!(v, 1, |pair, block| inverse_butterfly(deinterleave(swap_halves(pair)), w.within[block][2], q));
    layer!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), w.within[block][1], q));
    layer!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), w.within[block][0], q));
    layer!(v, 1, |pair, block| inverse_butterfly(swap_halves(pair), w.splat(16 + block), q));
    layer!(v, 2, |pair, block| inverse_butterfly(pair, w.splat(8 + block), q));
    layer!(v, 4, |pair, block| inverse_butterfly(pair, w.splat(4 + block), q));
    layer!(v, 8, |pair, block| inverse_butterfly(pair, w.splat(2 + block), q));
    layer!(v, 16, |pair, _block| {
        let (sum, difference) = inverse_butterfly(pair, w.splat(1), q);
        let sum = multiply(sum, w.splat(0), q);
        (sum.add_if_negative(q).subtract_if_at_least(q), difference.add_if_negative(q).subtract_if_at_least(q))
    });
}

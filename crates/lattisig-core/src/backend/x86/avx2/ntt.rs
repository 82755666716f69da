//! The transforms, on 32 vectors of 8 coefficients.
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

use core::arch::asm;
use core::arch::x86_64::*;

use super::vector::{I32x8, vectors_mut};
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::{Factor, Factors, butterfly, inverse_butterfly, last_butterfly, layer};
use crate::backend::{Coefficients, N, Ring};

/// For each 16 coefficients and each of `len` = 4, 2, 1, the factors lane by lane.
type Within = [[Factor<I32x8>; 3]; 16];

#[repr(C, align(64))]
pub struct Twiddles {
    forward_within: Within,
    inverse_within: Within,
    pub forward: Factors,
    pub inverse: Factors,
}

impl Twiddles {
    /// Takes ζ^brv(i) mod± q.
    pub const fn new(q: i32, zetas: &[i32; N]) -> Self {
        let (forward, inverse) = (Factors::forward::<I32x8>(q, zetas), Factors::inverse::<I32x8>(q, zetas));
        Self { forward_within: within(&forward), inverse_within: within(&inverse), forward, inverse }
    }
}

const fn within(factors: &Factors) -> Within {
    const BLOCK_OF_LANE: [[usize; 8]; 3] =
        [[0, 0, 0, 0, 1, 1, 1, 1], [0, 1, 0, 1, 2, 3, 2, 3], [0, 1, 2, 3, 4, 5, 6, 7]];
    let mut within: Within = [[Factor { value: I32x8([0; 8]), quotients: [I32x8([0; 8]); 2] }; 3]; 16];
    let mut i = 0;
    while i < 16 * 3 * 8 {
        let (pair, layer, lane) = (i / 24, i / 8 % 3, i % 8);
        let index = ((32 + 2 * pair) << layer) + BLOCK_OF_LANE[layer][lane];
        within[pair][layer].value.0[lane] = factors.values[index];
        within[pair][layer].quotients[lane % 2].0[lane & !1] = factors.quotients[index];
        i += 1;
    }
    within
}

type Pair = (I32x8, I32x8);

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
    let (mut even, odd) = (_mm256_shuffle_ps::<0x88>(x, y), _mm256_shuffle_ps::<0xdd>(x, y));
    // The compiler would take the sum of these by a horizontal addition, which shuffles again.
    // SAFETY: the template is a comment, so no instruction runs.
    unsafe { asm!("/* {0} */", inout(ymm_reg) even, options(pure, nomem, nostack, preserves_flags)) };
    (I32x8::new(_mm256_castps_si256(even)), I32x8::new(_mm256_castps_si256(odd)))
}

#[target_feature(enable = "avx2")]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    let (v, q) = (vectors_mut(a), I32x8::splat(ring.q));
    let (w, within) = (&ring.twiddles.forward, &ring.twiddles.forward_within);
    layer!(v, 16, |pair, block| butterfly(pair, w.splat(1 + block), q));
    layer!(v, 8, |pair, block| butterfly(pair, w.splat(2 + block), q));
    layer!(v, 4, |pair, block| butterfly(pair, w.splat(4 + block), q));
    layer!(v, 2, |pair, block| butterfly(pair, w.splat(8 + block), q));
    layer!(v, 1, |pair, block| swap_halves(butterfly(pair, w.splat(16 + block), q)));
    layer!(v, 1, |pair, block| interleave(butterfly(pair, within[block][0], q)));
    layer!(v, 1, |pair, block| interleave(butterfly(pair, within[block][1], q)));
    layer!(v, 1, |pair, block| swap_halves(interleave(butterfly(pair, within[block][2], q))));
}

#[target_feature(enable = "avx2")]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    let (v, q) = (vectors_mut(a), I32x8::splat(ring.q));
    let (w, within) = (&ring.twiddles.inverse, &ring.twiddles.inverse_within);
    layer!(v, 1, |pair, block| inverse_butterfly(deinterleave(swap_halves(pair)), within[block][2], q));
    layer!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), within[block][1], q));
    layer!(v, 1, |pair, block| inverse_butterfly(deinterleave(pair), within[block][0], q));
    layer!(v, 1, |pair, block| inverse_butterfly(swap_halves(pair), w.splat(16 + block), q));
    layer!(v, 2, |pair, block| inverse_butterfly(pair, w.splat(8 + block), q));
    layer!(v, 4, |pair, block| inverse_butterfly(pair, w.splat(4 + block), q));
    layer!(v, 8, |pair, block| inverse_butterfly(pair, w.splat(2 + block), q));
    layer!(v, 16, |pair, _| last_butterfly(pair, w, q));
}

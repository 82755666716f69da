//! Products of polynomials.

use core::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_ref};

use super::vector::{I32x8, high_halves, odd_lanes, vectors, vectors_mut};
use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, Ring, Rotations};

#[target_feature(enable = "avx2")]
pub fn dot(ring: &Ring, a: &[Coefficients], b: &[Coefficients], out: &mut Coefficients) {
    const BLOCK: usize = 4;
    let (q, q_inverse) = (_mm256_set1_epi32(ring.q), _mm256_set1_epi32(ring.q_inverse));
    let reduce = |sum| _mm256_sub_epi32(sum, _mm256_mul_epi32(_mm256_mul_epu32(sum, q_inverse), q));

    for (block, out) in vectors_mut(out).as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        // The sums stay 64 bits wide, and are reduced once.
        let mut sums = [(_mm256_setzero_si256(), _mm256_setzero_si256()); BLOCK];
        for (a, b) in a.iter().zip(b) {
            for (i, (even, odd)) in sums.iter_mut().enumerate() {
                let (a, b) = (vectors(a)[BLOCK * block + i].get(), vectors(b)[BLOCK * block + i].get());
                *even = _mm256_add_epi64(*even, _mm256_mul_epi32(a, b));
                *odd = _mm256_add_epi64(*odd, _mm256_mul_epi32(odd_lanes(a), odd_lanes(b)));
            }
        }
        for (out, (even, odd)) in out.iter_mut().zip(sums) {
            *out = high_halves(reduce(even), reduce(odd));
        }
    }
}

#[target_feature(enable = "avx2")]
pub fn sparse_product(s: &Rotations, terms: &[u16], out: &mut Coefficients) {
    let out = vectors_mut(out);
    out.fill(I32x8::splat(-s.bias(terms)));
    for run in s.runs(terms) {
        let mut sums = [_mm256_setzero_si256(); 8];
        for &exponent in run {
            let rotated: &[[u8; 32]; 8] = must_cast_ref(s.rotated(exponent));
            for (sum, &bytes) in sums.iter_mut().zip(rotated) {
                *sum = _mm256_add_epi8(*sum, must_cast(bytes));
            }
        }
        for (out, &bytes) in out.iter_mut().zip(must_cast_ref::<_, [i64; 32]>(&sums)) {
            *out = *out + I32x8::new(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)));
        }
    }
}

//! The product by a challenge.

use core::arch::x86_64::*;
use core::hint::black_box;

use bytemuck::{must_cast, must_cast_ref};

use super::vector::{I32x8, vectors_mut};
use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, Rotations};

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
        // The barriers keep both in memory. In registers they would not fit, and bytes widen best in a load.
        for (out, &bytes) in black_box(&mut *out).iter_mut().zip(must_cast_ref::<_, [i64; 32]>(black_box(&sums))) {
            *out = *out + I32x8::new(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)));
        }
    }
}

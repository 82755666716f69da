//! The product by a challenge.

use core::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_ref};

use super::vector::{I32x16, vectors_mut};
use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, Rotations};

#[target_feature(enable = "avx512f,avx512bw")]
pub fn sparse_product(s: &Rotations, terms: &[u16], out: &mut Coefficients) {
    let out = vectors_mut(out);
    out.fill(I32x16::splat(-s.bias(terms)));
    for run in s.runs(terms) {
        let mut sums = [_mm512_setzero_si512(); 4];
        for &exponent in run {
            let rotated: &[[u8; 64]; 4] = must_cast_ref(s.rotated(exponent));
            for (sum, &bytes) in sums.iter_mut().zip(rotated) {
                *sum = _mm512_add_epi8(*sum, must_cast(bytes));
            }
        }
        for (out, &bytes) in out.iter_mut().zip(must_cast_ref::<_, [__m128i; 16]>(&sums)) {
            *out = *out + I32x16::new(_mm512_cvtepu8_epi32(bytes));
        }
    }
}

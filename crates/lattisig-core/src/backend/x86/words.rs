//! Registers as the words of four and of eight Keccak states.

use core::arch::x86_64::*;
use core::ops::BitXor;

use bytemuck::{Pod, Zeroable};

use crate::backend::keccak::Word;
use crate::backend::vector::methods;

/// The truth table of a ^ b ^ c.
const XOR3: i32 = 0x96;

/// `VL` is for functions that enable AVX-512VL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x4<const VL: bool = false>(__m256i);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x8(__m512i);

// SAFETY: it is a transparent wrapper of a vector of integers.
unsafe impl<const VL: bool> Zeroable for U64x4<VL> {}
// SAFETY: as above.
unsafe impl<const VL: bool> Pod for U64x4<VL> {}
// SAFETY: as above.
unsafe impl Zeroable for U64x8 {}
// SAFETY: as above.
unsafe impl Pod for U64x8 {}

impl<const VL: bool> BitXor for U64x4<VL> {
    type Output = Self;

    methods! {
        fn bitxor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
    }
}

impl<const VL: bool> Word for U64x4<VL> {
    const THETA_FIRST: bool = VL;

    methods! {
        fn splat(value: u64) -> Self { Self(_mm256_set1_epi64x(value as i64)) }
        fn and_not(self, other: Self) -> Self { Self(_mm256_andnot_si256(self.0, other.0)) }
        fn rotate(self, left: u32) -> Self {
            Self(_mm256_or_si256(
                _mm256_sllv_epi64(self.0, _mm256_set1_epi64x(left.into())),
                _mm256_srlv_epi64(self.0, _mm256_set1_epi64x((64 - left).into())),
            ))
        }
        fn xor_both(self, b: Self, c: Self) -> Self {
            if VL { Self(_mm256_ternarylogic_epi64::<XOR3>(self.0, b.0, c.0)) } else { self ^ b ^ c }
        }
    }
}

impl BitXor for U64x8 {
    type Output = Self;

    methods! {
        fn bitxor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
    }
}

impl Word for U64x8 {
    const THETA_FIRST: bool = true;

    methods! {
        fn splat(value: u64) -> Self { Self(_mm512_set1_epi64(value as i64)) }
        fn and_not(self, other: Self) -> Self { Self(_mm512_andnot_si512(self.0, other.0)) }
        fn rotate(self, left: u32) -> Self { Self(_mm512_rolv_epi64(self.0, _mm512_set1_epi64(left.into()))) }
        fn xor_both(self, b: Self, c: Self) -> Self { Self(_mm512_ternarylogic_epi64::<XOR3>(self.0, b.0, c.0)) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn transpose_4<const VL: bool>(rows: [U64x4<VL>; 4]) -> [U64x4<VL>; 4] {
    let [U64x4(a), U64x4(b), U64x4(c), U64x4(d)] = rows;
    let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
    [
        U64x4(_mm256_permute2x128_si256::<0x20>(ab_even, cd_even)),
        U64x4(_mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd)),
        U64x4(_mm256_permute2x128_si256::<0x31>(ab_even, cd_even)),
        U64x4(_mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd)),
    ]
}

/// Transposes the pairs of words, and then the quarters of the vectors. No step needs a register of indices.
#[inline]
#[target_feature(enable = "avx512f")]
pub fn transpose_8(rows: [U64x8; 8]) -> [U64x8; 8] {
    let [U64x8(a), U64x8(b), U64x8(c), U64x8(d), U64x8(e), U64x8(f), U64x8(g), U64x8(h)] = rows;
    let words = |x, y| (_mm512_unpacklo_epi64(x, y), _mm512_unpackhi_epi64(x, y));
    let quarters = |x, y| (_mm512_shuffle_i64x2::<0x88>(x, y), _mm512_shuffle_i64x2::<0xdd>(x, y));
    let ((a, b), (c, d), (e, f), (g, h)) = (words(a, b), words(c, d), words(e, f), words(g, h));
    let ((a, c), (b, d), (e, g), (f, h)) = (quarters(a, c), quarters(b, d), quarters(e, g), quarters(f, h));
    let ((a, e), (b, f), (c, g), (d, h)) = (quarters(a, e), quarters(b, f), quarters(c, g), quarters(d, h));
    [U64x8(a), U64x8(b), U64x8(c), U64x8(d), U64x8(e), U64x8(f), U64x8(g), U64x8(h)]
}

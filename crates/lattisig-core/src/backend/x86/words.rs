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

/// Each pass rotates the six bits of a word's place by one.
#[inline]
#[target_feature(enable = "avx512f")]
pub fn transpose_8(mut rows: [U64x8; 8]) -> [U64x8; 8] {
    let halves = [_mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15)];
    for _ in 0..3 {
        let before = rows;
        for (i, row) in rows.iter_mut().enumerate() {
            row.0 = _mm512_permutex2var_epi64(before[i / 2].0, halves[i % 2], before[i / 2 + 4].0);
        }
    }
    rows
}

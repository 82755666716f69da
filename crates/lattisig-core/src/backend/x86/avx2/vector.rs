//! AVX2 registers as the vector type of the kernels that are written once.

use core::arch::x86_64::*;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable, must_cast};

use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::Widening;
use crate::backend::vector::{methods, operators};
use crate::backend::{Coefficients, Ring};

/// Eight coefficients, with the alignment of one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I32x8(pub(super) [i32; 8]);

// SAFETY: it is a transparent wrapper of an array of integers.
unsafe impl Zeroable for I32x8 {}
// SAFETY: as above.
unsafe impl Pod for I32x8 {}

impl I32x8 {
    #[inline(always)]
    pub(super) fn new(register: __m256i) -> Self {
        must_cast(register)
    }

    #[inline(always)]
    pub(super) fn get(self) -> __m256i {
        must_cast(self)
    }
}

#[inline(always)]
pub fn vectors_mut(a: &mut Coefficients) -> &mut [I32x8; 32] {
    bytemuck::must_cast_mut(a)
}

/// Copies the odd lanes over the even ones, where `_mm256_mul_epi32` reads.
#[inline]
#[target_feature(enable = "avx2")]
fn odd_lanes(a: __m256i) -> __m256i {
    _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(a)))
}

/// The high halves of the 64-bit results for the even and the odd lanes, back in their lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn high_halves(even: __m256i, odd: __m256i) -> I32x8 {
    I32x8::new(_mm256_blend_epi32::<0b1010_1010>(odd_lanes(even), odd))
}

operators! {
    I32x8:
    Add<I32x8>::add(other) = _mm256_add_epi32(other.get());
    Sub<I32x8>::sub(other) = _mm256_sub_epi32(other.get());
    Mul<I32x8>::mul(other) = _mm256_mullo_epi32(other.get());
    BitAnd<I32x8>::bitand(other) = _mm256_and_si256(other.get());
    BitOr<I32x8>::bitor(other) = _mm256_or_si256(other.get());
    BitXor<I32x8>::bitxor(other) = _mm256_xor_si256(other.get());
    Shl<u32>::shl(count) = _mm256_sllv_epi32(_mm256_set1_epi32(count as i32));
    Shr<u32>::shr(count) = _mm256_srav_epi32(_mm256_set1_epi32(count as i32));
}

impl Lanes for I32x8 {
    /// Those of the even lanes, and those of the odd lanes.
    type Sums = [__m256i; 2];

    methods! {
        fn add_products(sums: Self::Sums, a: Self, b: Self) -> Self::Sums {
            let even = _mm256_mul_epi32(a.get(), b.get());
            let odd = _mm256_mul_epi32(odd_lanes(a.get()), odd_lanes(b.get()));
            [_mm256_add_epi64(sums[0], even), _mm256_add_epi64(sums[1], odd)]
        }
        fn reduce(sums: Self::Sums, ring: &Ring) -> Self {
            let (q, q_inverse) = (_mm256_set1_epi32(ring.q), _mm256_set1_epi32(ring.q_inverse));
            let even = _mm256_mul_epi32(_mm256_mul_epu32(sums[0], q_inverse), q);
            let odd = _mm256_mul_epi32(_mm256_mul_epu32(sums[1], q_inverse), q);
            // The low halves are equal, so nothing is borrowed.
            high_halves(_mm256_sub_epi32(sums[0], even), _mm256_sub_epi32(sums[1], odd))
        }

        // Without a mask, the high nibbles of the even bytes are summed with 16 times the next byte's low ones.
        fn add_nibbles(sums: [Self; 2], bytes: Self) -> [Self; 2] {
            let shifted = _mm256_srli_epi16::<4>(bytes.get());
            [Self::new(_mm256_add_epi8(sums[0].get(), bytes.get())), Self::new(_mm256_add_epi8(sums[1].get(), shifted))]
        }
        // In each pair of bytes, the sum of each nibble follows from that of the one above it.
        fn nibble_sums(sums: [Self; 2]) -> [Self; 2] {
            let ([whole, mixed], in_each_byte) = (sums, Self::splat(!0x0f0f_0f0f));
            let odd_low = Self::new(_mm256_sub_epi8(whole.get(), ((mixed << 4) & in_each_byte).get()));
            let high = Self::new(_mm256_sub_epi8(mixed.get(), ((odd_low >> 4) & Self::splat(0x00f0_00f0)).get()));
            [Self::new(_mm256_sub_epi8(whole.get(), ((high << 4) & in_each_byte).get())), high]
        }

        fn splat(value: i32) -> Self { Self::new(_mm256_set1_epi32(value)) }
        fn sign_mask(self) -> Self { Self::new(_mm256_srai_epi32::<31>(self.get())) }
        fn any_negative(self) -> bool { _mm256_movemask_ps(_mm256_castsi256_ps(self.get())) != 0 }

        // Read as unsigned, a negative lane is the larger one.
        fn add_if_negative(self, modulus: Self) -> Self {
            Self::new(_mm256_min_epu32(self.get(), (self + modulus).get()))
        }
        fn subtract_if_at_least(self, modulus: Self) -> Self {
            Self::new(_mm256_min_epu32(self.get(), (self - modulus).get()))
        }
    }
}

impl Widening for I32x8 {
    methods! {
        fn high_product(self, for_even: Self, for_odd: Self) -> Self {
            let even = _mm256_mul_epi32(self.get(), for_even.get());
            high_halves(even, _mm256_mul_epi32(odd_lanes(self.get()), for_odd.get()))
        }
    }
}

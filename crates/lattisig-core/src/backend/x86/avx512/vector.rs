//! AVX-512 registers as the vector type of the kernels that are written once.

use core::arch::asm;
use core::arch::x86_64::*;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable, must_cast};

use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::Widening;
use crate::backend::vector::{methods, operators};
use crate::backend::{Coefficients, Ring};

/// Sixteen coefficients, with the alignment of one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I32x16(pub(super) [i32; 16]);

// SAFETY: it is a transparent wrapper of an array of integers.
unsafe impl Zeroable for I32x16 {}
// SAFETY: as above.
unsafe impl Pod for I32x16 {}

impl I32x16 {
    pub(super) const INDICES: Self = Self([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

    #[inline(always)]
    pub(super) fn new(register: __m512i) -> Self {
        must_cast(register)
    }

    #[inline(always)]
    pub(super) fn get(self) -> __m512i {
        must_cast(self)
    }

    /// Makes the compiler compute this here, and merge its shuffles with none that follow.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn settled(self) -> Self {
        let mut register = self.get();
        // SAFETY: the template is a comment, so no instruction runs.
        unsafe { asm!("/* {0} */", inout(zmm_reg) register, options(nomem, nostack, preserves_flags)) };
        Self::new(register)
    }
}

#[inline(always)]
pub fn vectors_mut(a: &mut Coefficients) -> &mut [I32x16; 16] {
    bytemuck::must_cast_mut(a)
}

/// Copies the odd lanes over the even ones, where `_mm512_mul_epi32` reads.
#[inline]
#[target_feature(enable = "avx512f")]
fn odd_lanes(a: __m512i) -> __m512i {
    _mm512_shuffle_epi32::<0b11_11_01_01>(a)
}

/// The high halves of the 64-bit results for the even and the odd lanes, back in their lanes.
#[inline]
#[target_feature(enable = "avx512f")]
fn high_halves(even: __m512i, odd: __m512i) -> I32x16 {
    // Given the mask, the compiler would choose a shuffle across the whole vector, which is slower.
    let mut even_lanes: __mmask16 = 0x5555;
    // SAFETY: the template is a comment, so no instruction runs.
    unsafe { asm!("/* {0} */", inout(kreg) even_lanes, options(pure, nomem, nostack, preserves_flags)) };
    I32x16::new(_mm512_mask_shuffle_epi32::<0b11_11_01_01>(odd, even_lanes, even))
}

operators! {
    I32x16:
    Add<I32x16>::add(other) = _mm512_add_epi32(other.get());
    Sub<I32x16>::sub(other) = _mm512_sub_epi32(other.get());
    Mul<I32x16>::mul(other) = _mm512_mullo_epi32(other.get());
    BitAnd<I32x16>::bitand(other) = _mm512_and_si512(other.get());
    BitOr<I32x16>::bitor(other) = _mm512_or_si512(other.get());
    BitXor<I32x16>::bitxor(other) = _mm512_xor_si512(other.get());
    Shl<u32>::shl(count) = _mm512_sllv_epi32(_mm512_set1_epi32(count as i32));
    Shr<u32>::shr(count) = _mm512_srav_epi32(_mm512_set1_epi32(count as i32));
}

impl Lanes for I32x16 {
    /// Those of the even lanes, and those of the odd lanes.
    type Sums = [__m512i; 2];

    methods! {
        fn add_products(sums: Self::Sums, a: Self, b: Self) -> Self::Sums {
            let even = _mm512_mul_epi32(a.get(), b.get());
            let odd = _mm512_mul_epi32(odd_lanes(a.get()), odd_lanes(b.get()));
            [_mm512_add_epi64(sums[0], even), _mm512_add_epi64(sums[1], odd)]
        }
        fn reduce(sums: Self::Sums, ring: &Ring) -> Self {
            let (q, q_inverse) = (_mm512_set1_epi32(ring.q), _mm512_set1_epi32(ring.q_inverse));
            let even = _mm512_mul_epi32(_mm512_mul_epu32(sums[0], q_inverse), q);
            let odd = _mm512_mul_epi32(_mm512_mul_epu32(sums[1], q_inverse), q);
            // The low halves are equal, so nothing is borrowed.
            high_halves(_mm512_sub_epi32(sums[0], even), _mm512_sub_epi32(sums[1], odd))
        }

        fn splat(value: i32) -> Self { Self::new(_mm512_set1_epi32(value)) }
        fn sign_mask(self) -> Self { Self::new(_mm512_srai_epi32::<31>(self.get())) }
        fn any_negative(self) -> bool { _mm512_cmplt_epi32_mask(self.get(), _mm512_setzero_si512()) != 0 }

        // Read as unsigned, a negative lane is the larger one.
        fn add_if_negative(self, modulus: Self) -> Self {
            Self::new(_mm512_min_epu32(self.get(), (self + modulus).get()))
        }
        fn subtract_if_at_least(self, modulus: Self) -> Self {
            Self::new(_mm512_min_epu32(self.get(), (self - modulus).get()))
        }
    }
}

impl Widening for I32x16 {
    methods! {
        fn high_product(self, for_even: Self, for_odd: Self) -> Self {
            let even = _mm512_mul_epi32(self.get(), for_even.get());
            high_halves(even, _mm512_mul_epi32(odd_lanes(self.get()), for_odd.get()))
        }
    }
}

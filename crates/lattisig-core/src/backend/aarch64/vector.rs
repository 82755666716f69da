//! NEON registers as the vector type of the kernels that are written once.

use core::arch::aarch64::*;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, must_cast};

use super::vector128::{I32x4, Instructions, Pair, reduce};
use crate::backend::Ring;
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::Widening;
use crate::backend::vector::{methods, operators};

/// A register may have lanes of any type.
impl I32x4 {
    #[inline(always)]
    fn new(register: impl Pod) -> Self {
        must_cast(register)
    }

    #[inline(always)]
    fn get<R: Pod>(self) -> R {
        must_cast(self)
    }
}

operators! {
    I32x4:
    Add<I32x4>::add(other) = vaddq_s32(other.get());
    Sub<I32x4>::sub(other) = vsubq_s32(other.get());
    Mul<I32x4>::mul(other) = vmulq_s32(other.get());
    BitAnd<I32x4>::bitand(other) = vandq_s32(other.get());
    BitOr<I32x4>::bitor(other) = vorrq_s32(other.get());
    BitXor<I32x4>::bitxor(other) = veorq_s32(other.get());
    Shl<u32>::shl(count) = vshlq_s32(vdupq_n_s32(count as i32));
    Shr<u32>::shr(count) = vshlq_s32(vdupq_n_s32(-(count as i32)));
}

impl Lanes for I32x4 {
    type Sums = Pair;

    #[inline(always)]
    fn reduce(sums: Pair, ring: &Ring) -> Self {
        reduce(sums, ring)
    }

    methods! {
        fn add_products(sums: Pair, a: Self, b: Self) -> Pair {
            let low = vmlal_s32(sums.0.get(), vget_low_s32(a.get()), vget_low_s32(b.get()));
            (Self::new(low), Self::new(vmlal_high_s32(sums.1.get(), a.get(), b.get())))
        }

        fn splat(value: i32) -> Self { Self::new(vdupq_n_s32(value)) }
        fn sign_mask(self) -> Self { Self::new(vshrq_n_s32::<31>(self.get())) }
        fn any_negative(self) -> bool { vminvq_s32(self.get()) < 0 }
        fn add_nibbles(sums: [Self; 2], bytes: Self) -> [Self; 2] {
            [sums[0] + bytes, Self::new(vsraq_n_u8::<4>(sums[1].get(), bytes.get()))]
        }

        // Read as unsigned, a negative lane is the larger one.
        fn add_if_negative(self, modulus: Self) -> Self { Self::new(vminq_u32(self.get(), (self + modulus).get())) }
        fn subtract_if_at_least(self, modulus: Self) -> Self {
            Self::new(vminq_u32(self.get(), (self - modulus).get()))
        }
    }
}

impl Widening for I32x4 {
    const QUOTIENT_BITS: u32 = 31;

    methods! {
        // It doubles the product, and saturates only if both factors are −2³¹.
        fn high_product(self, factors: Self, _same: Self) -> Self { Self::new(vqdmulhq_s32(self.get(), factors.get())) }
    }
}

impl Instructions for I32x4 {
    const SUMS: usize = 16;

    methods! {
        fn interleave(pair: Pair) -> Pair {
            let (x, y) = (pair.0.get(), pair.1.get());
            (Self::new(vzip1q_s32(x, y)), Self::new(vzip2q_s32(x, y)))
        }
        fn deinterleave(pair: Pair) -> Pair {
            let (x, y) = (pair.0.get(), pair.1.get());
            (Self::new(vuzp1q_s32(x, y)), Self::new(vuzp2q_s32(x, y)))
        }
        fn widen_bytes(self) -> [Self; 4] {
            let (a, b) = (vmovl_u8(vget_low_u8(self.get())), vmovl_high_u8(self.get()));
            must_cast([vmovl_u16(vget_low_u16(a)), vmovl_high_u16(a), vmovl_u16(vget_low_u16(b)), vmovl_high_u16(b)])
        }
        fn shuffle_bytes(self, indices: Self) -> Self { Self::new(vqtbl1q_u8(self.get(), indices.get())) }
        fn shift_in_zeros(self, count: u32) -> Self { Self::new(vshlq_u32(self.get(), vdupq_n_s32(-(count as i32)))) }
        fn max(self, other: Self) -> Self { Self::new(vmaxq_s32(self.get(), other.get())) }
        fn lanes_below(self, other: Self) -> u8 {
            vaddvq_u32(vandq_u32(vcltq_s32(self.get(), other.get()), must_cast([1u32, 2, 4, 8]))) as u8
        }
    }
}

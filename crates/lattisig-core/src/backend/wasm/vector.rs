//! `v128` as the vector type of the kernels that are written once.

use core::arch::wasm32::*;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::must_cast;

use super::vector128::{I32x4, Instructions, Pair, reduce};
use crate::backend::Ring;
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::Widening;
use crate::backend::vector::{methods, operators};

impl I32x4 {
    #[inline(always)]
    fn new(register: v128) -> Self {
        must_cast(register)
    }

    #[inline(always)]
    fn get(self) -> v128 {
        must_cast(self)
    }
}

operators! {
    I32x4:
    Add<I32x4>::add(other) = i32x4_add(other.get());
    Sub<I32x4>::sub(other) = i32x4_sub(other.get());
    Mul<I32x4>::mul(other) = i32x4_mul(other.get());
    BitAnd<I32x4>::bitand(other) = v128_and(other.get());
    BitOr<I32x4>::bitor(other) = v128_or(other.get());
    BitXor<I32x4>::bitxor(other) = v128_xor(other.get());
    Shl<u32>::shl(count) = i32x4_shl(count);
    Shr<u32>::shr(count) = i32x4_shr(count);
}

impl Lanes for I32x4 {
    type Sums = Pair;

    methods! {
        fn add_products(sums: Pair, a: Self, b: Self) -> Pair {
            let (low, high) = (i64x2_extmul_low_i32x4(a.get(), b.get()), i64x2_extmul_high_i32x4(a.get(), b.get()));
            (Self::new(i64x2_add(sums.0.get(), low)), Self::new(i64x2_add(sums.1.get(), high)))
        }
        fn reduce(sums: Pair, ring: &Ring) -> Self { reduce(sums, ring) }

        fn splat(value: i32) -> Self { Self::new(i32x4_splat(value)) }
        fn sign_mask(self) -> Self { self >> 31 }
        fn any_negative(self) -> bool { i32x4_bitmask(self.get()) != 0 }

        // Read as unsigned, a negative lane is the larger one.
        fn add_if_negative(self, modulus: Self) -> Self { Self::new(u32x4_min(self.get(), (self + modulus).get())) }
        fn subtract_if_at_least(self, modulus: Self) -> Self {
            Self::new(u32x4_min(self.get(), (self - modulus).get()))
        }
    }
}

impl Widening for I32x4 {
    methods! {
        fn high_product(self, factors: Self, _same: Self) -> Self {
            Self::deinterleave(Self::add_products((Self::splat(0), Self::splat(0)), self, factors)).1
        }
    }
}

impl Instructions for I32x4 {
    // An engine on x86-64 has 16 registers.
    const SUMS: usize = 8;

    methods! {
        fn interleave(pair: Pair) -> Pair {
            let (x, y) = (pair.0.get(), pair.1.get());
            (Self::new(i32x4_shuffle::<0, 4, 1, 5>(x, y)), Self::new(i32x4_shuffle::<2, 6, 3, 7>(x, y)))
        }
        fn deinterleave(pair: Pair) -> Pair {
            let (x, y) = (pair.0.get(), pair.1.get());
            (Self::new(i32x4_shuffle::<0, 2, 4, 6>(x, y)), Self::new(i32x4_shuffle::<1, 3, 5, 7>(x, y)))
        }
        fn widen_bytes(self) -> [Self; 4] {
            let (a, b) = (u16x8_extend_low_u8x16(self.get()), u16x8_extend_high_u8x16(self.get()));
            let (low, high) = (u32x4_extend_low_u16x8, u32x4_extend_high_u16x8);
            must_cast([low(a), high(a), low(b), high(b)])
        }
        fn shuffle_bytes(self, indices: Self) -> Self { Self::new(u8x16_swizzle(self.get(), indices.get())) }
        fn shift_in_zeros(self, count: u32) -> Self { Self::new(u32x4_shr(self.get(), count)) }
        fn max(self, other: Self) -> Self { Self::new(i32x4_max(self.get(), other.get())) }
        fn lanes_below(self, other: Self) -> u8 { i32x4_bitmask(i32x4_lt(self.get(), other.get())) }
    }
}

//! Two vectors as one, for the lane-wise kernels. A turn of their loops is too short with four lanes.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};

use super::{I32x4, Instructions};
use crate::backend::Ring;
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::Widening;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I32x8([I32x4; 2]);

// SAFETY: it is a transparent wrapper of an array of `Pod`.
unsafe impl Zeroable for I32x8 {}
// SAFETY: as above.
unsafe impl Pod for I32x8 {}

macro_rules! halves {
    (|$i:ident| $half:expr) => {
        [
            {
                let $i = 0;
                $half
            },
            {
                let $i = 1;
                $half
            },
        ]
    };
}

/// Methods that apply to each half, with the same half of their other arguments.
macro_rules! on_halves {
    ($($name:ident($($other:ident),* $(; $count:ident)?))*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name(self $(, $other: Self)* $(, $count: u32)?) -> Self {
            Self(halves!(|i| self.0[i].$name($($other.0[i]),* $($count)?)))
        }
    )*};
}

macro_rules! operators {
    ($($trait:path => $name:ident $arguments:tt,)*) => {$(
        impl $trait for I32x8 {
            type Output = Self;

            on_halves!($name $arguments);
        }
    )*};
}

operators! {
    Add => add(other),
    Sub => sub(other),
    Mul => mul(other),
    BitAnd => bitand(other),
    BitOr => bitor(other),
    BitXor => bitxor(other),
    Shl<u32> => shl(; count),
    Shr<u32> => shr(; count),
}

impl Lanes for I32x8 {
    type Sums = [<I32x4 as Lanes>::Sums; 2];

    const SUMS_AT_ONCE: usize = I32x4::SUMS / 4;

    on_halves!(sign_mask() add_if_negative(modulus) subtract_if_at_least(modulus));

    #[inline(always)]
    fn add_nibbles([whole, high]: [Self; 2], bytes: Self) -> [Self; 2] {
        let [first, second] = halves!(|i| I32x4::add_nibbles([whole.0[i], high.0[i]], bytes.0[i]));
        halves!(|i| Self([first[i], second[i]]))
    }

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self([I32x4::splat(value); 2])
    }

    #[inline(always)]
    fn add_products(sums: Self::Sums, a: Self, b: Self) -> Self::Sums {
        halves!(|i| I32x4::add_products(sums[i], a.0[i], b.0[i]))
    }

    #[inline(always)]
    fn reduce(sums: Self::Sums, ring: &Ring) -> Self {
        Self(halves!(|i| I32x4::reduce(sums[i], ring)))
    }

    #[inline(always)]
    fn any_negative(self) -> bool {
        (self.0[0] | self.0[1]).any_negative()
    }
}

impl Widening for I32x8 {
    const QUOTIENT_BITS: u32 = I32x4::QUOTIENT_BITS;

    on_halves!(high_product(factors, same));
}

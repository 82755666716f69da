//! A vector type that stands for every value in a range, and panics where a real lane could overflow.
//!
//! Plain intervals would lose the point of Barrett's multiplication, a small difference of two large
//! multiples of one number. So each value is slope·x + offset, for one unknown x with a range of its own.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, RangeInclusive, Shl, Shr, Sub};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use crate::backend::Ring;
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::Widening;

/// The slope and the offset count in units of 1/`ONE`.
const ONE: i128 = 1 << 48;

/// It has the size of 16 coefficients, so the kernels take it for their widest vector.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Interval<const QUOTIENT_BITS: u32 = 32> {
    slope: i128,
    offset: [i128; 2],
    x: [i32; 2],
    /// Equal only for the same x.
    name: u64,
}

// SAFETY: it has only integers, and no padding.
unsafe impl<const B: u32> Zeroable for Interval<B> {}
// SAFETY: as above.
unsafe impl<const B: u32> Pod for Interval<B> {}

fn product([a, b]: [i128; 2], [c, d]: [i128; 2]) -> [i128; 2] {
    let mut corners = [a * c, a * d, b * c, b * d];
    corners.sort_unstable();
    [corners[0], corners[3]]
}

impl<const B: u32> Interval<B> {
    pub fn new(range: RangeInclusive<i32>) -> Self {
        Self::unknown([*range.start(), *range.end()].map(i128::from))
    }

    /// Every value whose absolute value is less than `size`.
    pub fn below(size: i32) -> Self {
        Self::new(1 - size..=size - 1)
    }

    pub fn is_within(self, range: RangeInclusive<i32>) -> bool {
        self.ends().iter().all(|&end| range.contains(&(end as i32)))
    }

    pub fn union(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.ends(), other.ends());
        Self::unknown([a.min(c), b.max(d)])
    }

    fn unknown(ends: [i128; 2]) -> Self {
        static NAMES: AtomicUsize = AtomicUsize::new(1);
        let x = ends.map(|end| i32::try_from(end).expect("a lane overflows"));
        if x[0] == x[1] {
            return Self::splat(x[0]);
        }
        Self { slope: ONE, offset: [0; 2], x, name: NAMES.fetch_add(1, Relaxed) as u64 }
    }

    /// The least and the greatest value. A product may wrap, but nothing may then look at it.
    fn ends(self) -> [i128; 2] {
        let [low, high] = product([self.slope; 2], self.x.map(i128::from));
        let ends = [(low + self.offset[0] + ONE - 1).div_euclid(ONE), (high + self.offset[1]).div_euclid(ONE)];
        assert!(ends.iter().all(|&end| i32::try_from(end).is_ok()), "a lane overflows: {ends:?}");
        ends
    }

    fn checked(self) -> Self {
        let [low, high] = self.ends();
        if low == high { Self::splat(low as i32) } else { self }
    }

    fn constant(self) -> Option<i128> {
        let [low, high] = self.ends();
        (low == high).then_some(low)
    }

    fn times(self, factor: i128) -> Self {
        Self { slope: self.slope * factor, offset: product(self.offset, [factor; 2]), ..self }
    }

    fn rounded_down(self, bits: u32) -> Self {
        let [low, high] = self.offset;
        assert!((self.slope | low | high).trailing_zeros() >= bits, "the fixed point is too coarse");
        let dropped = ONE - (ONE >> bits);
        Self { slope: self.slope >> bits, offset: [(low >> bits) - dropped, high >> bits], ..self }.checked()
    }

    /// A range that `&`, `|` and `^` cannot leave.
    fn any_bits_of(self, other: Self) -> Self {
        let [low, high] = self.union(other).ends();
        let power = ((-low).max(high + 1) as u128).next_power_of_two() as i128;
        Self::unknown([if low < 0 { -power } else { 0 }, power - 1])
    }

    /// Moves the values below `limit` by `below`, and the others by `above`.
    fn moved(self, limit: i128, below: i128, above: i128) -> Self {
        match self.ends() {
            [low, high] if high < limit => Self::unknown([low + below, high + below]),
            [low, high] if low >= limit => Self::unknown([low + above, high + above]),
            [low, high] => Self::unknown([(low + below).min(limit + above), (limit - 1 + below).max(high + above)]),
        }
    }
}

impl<const B: u32> Add for Interval<B> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.name != other.name && self.name != 0 && other.name != 0 {
            let ([a, b], [c, d]) = (self.ends(), other.ends());
            return Self::unknown([a + c, b + d]);
        }
        let offset = [self.offset[0] + other.offset[0], self.offset[1] + other.offset[1]];
        Self { slope: self.slope + other.slope, offset, ..if self.name == 0 { other } else { self } }.checked()
    }
}

impl<const B: u32> Sub for Interval<B> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.times(-1))
    }
}

impl<const B: u32> Mul for Interval<B> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.times(other.constant().expect("the kernels multiply by constants"))
    }
}

impl<const B: u32> Shl<u32> for Interval<B> {
    type Output = Self;

    fn shl(self, count: u32) -> Self {
        self.times(2i128.pow(count)).checked()
    }
}

impl<const B: u32> Shr<u32> for Interval<B> {
    type Output = Self;

    fn shr(self, count: u32) -> Self {
        // A new unknown would forget how the result follows from `self`, and the old one that it is whole.
        let [low, high] = self.ends().map(|end| end >> count);
        if low == high { Self::splat(low as i32) } else { self.rounded_down(count) }
    }
}

impl<const B: u32> BitAnd for Interval<B> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        match (self.ends(), other.ends()) {
            (_, [-1, -1]) => self,
            (_, [low, high]) | ([low, high], _) if low >= 0 => Self::unknown([0, high]),
            _ => self.any_bits_of(other),
        }
    }
}

impl<const B: u32> BitOr for Interval<B> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.any_bits_of(other)
    }
}

impl<const B: u32> BitXor for Interval<B> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        match other.constant() {
            Some(0) => self.checked(),
            Some(-1) => other.sub(self),
            _ => self.any_bits_of(other),
        }
    }
}

impl<const B: u32> Lanes for Interval<B> {
    type Sums = [i128; 2];

    fn splat(value: i32) -> Self {
        Self { slope: 0, offset: [i128::from(value) * ONE; 2], x: [0; 2], name: 0 }
    }

    fn add_products(sums: Self::Sums, a: Self, b: Self) -> Self::Sums {
        let [low, high] = product(a.ends(), b.ends());
        [sums[0] + low, sums[1] + high].map(|end| i64::try_from(end).expect("a sum overflows").into())
    }

    /// It subtracts a multiple of q by any `i32`, which leaves the low half zero.
    fn reduce(sums: Self::Sums, ring: &Ring) -> Self {
        let most = i128::from(ring.q) << 31;
        Self::unknown([(sums[0] - most) >> 32, (sums[1] + most) >> 32])
    }

    fn sign_mask(self) -> Self {
        Self::unknown(self.ends().map(|end| end >> 31))
    }

    fn any_negative(self) -> bool {
        self.ends()[0] < 0
    }

    fn add_if_negative(self, modulus: Self) -> Self {
        let modulus = modulus.constant().expect("the modulus is a constant");
        assert!(self.ends()[0] >= -modulus, "backends differ below −{modulus}");
        self.moved(0, modulus, 0)
    }

    fn subtract_if_at_least(self, modulus: Self) -> Self {
        let modulus = modulus.constant().expect("the modulus is a constant");
        assert!(self.ends()[0] >= 0, "backends differ below 0");
        self.moved(modulus, 0, -modulus)
    }
}

impl<const B: u32> Widening for Interval<B> {
    const QUOTIENT_BITS: u32 = B;

    fn high_product(self, factor: Self, _for_odd: Self) -> Self {
        (self.checked() * factor).rounded_down(B)
    }
}

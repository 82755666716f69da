//! The kernels that treat every coefficient alike, written once for any vector width.
//! Their contracts are in `kernels.rs`.

use core::hint::black_box;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable, bytes_of, must_cast_slice, must_cast_slice_mut, pod_read_unaligned};

use super::{Coefficients, N, Ring, Rotations, Rounding};

/// One `i32` or a vector of them. `>>` keeps the sign. No operation branches on a value.
pub trait Lanes:
    Pod
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// An `i64` for each lane, in any order.
    type Sums: Copy + Zeroable;

    /// How many `Sums` the registers hold with room to spare: 2, 4 or 8.
    const SUMS_AT_ONCE: usize = 4;

    /// How many bytes of a [`Rotations`] the registers hold two sums of: 16, 64 or 128.
    const BYTES_AT_ONCE: usize = 128;

    fn splat(value: i32) -> Self;

    /// Vectors wrap anyway.
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self - other
    }

    /// Adds `bytes` to two running sums, in a form that only [`Self::nibble_sums`] reads.
    #[inline(always)]
    fn add_nibbles([whole, high]: [Self; 2], bytes: Self) -> [Self; 2] {
        [whole.wrapping_add(bytes), high.wrapping_add((bytes >> 4) & Self::splat(0x0f0f_0f0f))]
    }

    /// For each byte, the sum of its low four bits and the sum of its high four. Both must fit a byte.
    #[inline(always)]
    fn nibble_sums([whole, high]: [Self; 2]) -> [Self; 2] {
        [whole.wrapping_sub(high << 4), high]
    }

    /// `sums` + a·b.
    fn add_products(sums: Self::Sums, a: Self, b: Self) -> Self::Sums;

    /// [`Ring::reduce`] in each lane.
    fn reduce(sums: Self::Sums, ring: &Ring) -> Self;

    /// All ones in the negative lanes, zero in the others.
    fn sign_mask(self) -> Self;

    fn any_negative(self) -> bool;

    /// Takes lanes that are at least −`modulus`.
    #[inline(always)]
    fn add_if_negative(self, modulus: Self) -> Self {
        self + (self.sign_mask() & modulus)
    }

    /// Takes lanes that are not negative.
    #[inline(always)]
    fn subtract_if_at_least(self, modulus: Self) -> Self {
        (self - modulus).add_if_negative(modulus)
    }

    /// Negative in the lanes whose absolute value is at least `bound`.
    #[inline(always)]
    fn margin(self, bound: i32) -> Self {
        let largest = Self::splat(bound - 1);
        (largest - self) | (largest + self)
    }
}

#[inline(always)]
fn lanes<V: Lanes>(a: &[i32]) -> &[V] {
    must_cast_slice(a.as_chunks::<16>().0)
}

#[inline(always)]
fn lanes_mut<V: Lanes>(a: &mut [i32]) -> &mut [V] {
    must_cast_slice_mut(a.as_chunks_mut::<16>().0)
}

#[inline(always)]
pub fn dot<V: Lanes>(ring: &Ring, a: &[Coefficients], b: &[Coefficients], out: &mut Coefficients) {
    for (block, out) in lanes_mut::<V>(out).chunks_exact_mut(V::SUMS_AT_ONCE).enumerate() {
        // The sums stay 64 bits wide, and are reduced once.
        let mut sums = [V::Sums::zeroed(); 8];
        for (a, b) in a.iter().zip(b) {
            for (i, sums) in sums[..V::SUMS_AT_ONCE].iter_mut().enumerate() {
                let at = V::SUMS_AT_ONCE * block + i;
                *sums = V::add_products(*sums, lanes(a)[at], lanes(b)[at]);
            }
        }
        for (out, &sums) in out.iter_mut().zip(&sums) {
            *out = V::reduce(sums, ring);
        }
    }
}

#[inline(always)]
pub fn sparse_product<V: Lanes>(s: &Rotations, terms: &[u16], out: &mut Coefficients) {
    let count = const { V::BYTES_AT_ONCE / size_of::<V>() };
    // Scalar code stays plain, for the compiler to vectorise.
    let is_vector = size_of::<V>() > size_of::<i32>();
    let in_threes = is_vector && s.three_fit_a_nibble();
    lanes_mut::<V>(out).fill(V::splat(-s.bias(terms)));
    for run in s.runs(terms) {
        // The barrier keeps `out` in memory. In registers it would not fit.
        let (first_half, second_half) = if is_vector { black_box(&mut *out) } else { &mut *out }.split_at_mut(N / 2);
        for block in 0..const { N / 2 / V::BYTES_AT_ONCE } {
            let start = block * V::BYTES_AT_ONCE;
            let (mut low, mut high) = ([V::zeroed(); 16], [V::zeroed(); 16]);
            let load = |exponent: u16, i: usize| -> V {
                pod_read_unaligned(&s.rotated(exponent)[start..][i * size_of::<V>()..][..size_of::<V>()])
            };
            let (threes, ones) = if in_threes { run.as_chunks() } else { (&[][..], run) };
            for &[a, b, c] in threes {
                for i in 0..count {
                    let bytes = load(a, i).wrapping_add(load(b, i)).wrapping_add(load(c, i));
                    [low[i], high[i]] = V::add_nibbles([low[i], high[i]], bytes);
                }
            }
            for &exponent in ones {
                for i in 0..count {
                    let bytes = load(exponent, i);
                    [low[i], high[i]] = V::add_nibbles([low[i], high[i]], bytes);
                }
            }
            // Viewing `low` and `high` themselves as bytes would make the compiler keep them as bytes above.
            let mut bytes = [[0; N / 2]; 2];
            for i in 0..count {
                for (bytes, sum) in bytes.iter_mut().zip(&V::nibble_sums([low[i], high[i]])) {
                    bytes[i * size_of::<V>()..][..size_of::<V>()].copy_from_slice(bytes_of(sum));
                }
            }
            add_bytes(&mut first_half[start..][..V::BYTES_AT_ONCE], &bytes[0]);
            add_bytes(&mut second_half[start..][..V::BYTES_AT_ONCE], &bytes[1]);
        }
    }
}

#[inline(always)]
fn add_bytes(out: &mut [i32], bytes: &[u8]) {
    for (out, &byte) in out.iter_mut().zip(bytes) {
        *out += i32::from(byte);
    }
}

#[inline(always)]
pub fn add<V: Lanes>(a: &mut [i32], b: &[i32]) {
    for (a, &b) in lanes_mut::<V>(a).iter_mut().zip(lanes(b)) {
        *a = *a + b;
    }
}

#[inline(always)]
pub fn exceeds<V: Lanes>(a: &[i32], bound: i32) -> bool {
    let mut margins = V::splat(0);
    for a in lanes::<V>(a) {
        margins = margins | a.margin(bound);
    }
    margins.any_negative()
}

#[inline(always)]
pub fn centre<V: Lanes>(q: i32, a: &mut [i32]) {
    let half = V::splat(q >> 1);
    for a in lanes_mut::<V>(a) {
        *a = (*a + half).subtract_if_at_least(V::splat(q)) - half;
    }
}

#[inline(always)]
pub fn fold<V: Lanes>(bound: i32, negate: bool, a: &mut [i32]) {
    let modulus = V::splat(2 * bound + 1);
    let flip = V::splat(-i32::from(negate));
    for a in lanes_mut::<V>(a) {
        let residue = a.subtract_if_at_least(modulus).subtract_if_at_least(modulus);
        *a = ((V::splat(bound) - residue) ^ flip) - flip;
    }
}

#[inline(always)]
pub fn add_and_power2round<V: Lanes>(rounding: &Rounding, high: &mut [i32], low: &mut [i32]) {
    let (d, lowest) = (rounding.d, V::splat(rounding.lowest));
    for (high, low) in lanes_mut::<V>(high).iter_mut().zip(lanes_mut::<V>(low)) {
        let t = rounding.canonical(*high + *low - lowest) + lowest;
        *high = (t + V::splat((1 << (d - 1)) - 1)) >> d;
        *low = t - (*high << d);
    }
}

#[inline(always)]
pub fn high_bits<V: Lanes>(rounding: &Rounding, r: &mut [i32]) {
    for r in lanes_mut::<V>(r) {
        *r = rounding.decompose(*r).0;
    }
}

#[inline(always)]
pub fn high_bits_of<V: Lanes>(rounding: &Rounding, r: &[i32], high: &mut [i32]) {
    for (&r, high) in lanes::<V>(r).iter().zip(lanes_mut::<V>(high)) {
        *high = rounding.decompose(r).0;
    }
}

#[inline(always)]
pub fn subtract_and_test<V: Lanes>(rounding: &Rounding, w: &mut [i32], cs2: &[i32], bound: i32) -> bool {
    // Only SKCN has a scale. Scalar code would rather have the flash than a loop without it.
    if rounding.low_scale == 0 && size_of::<V>() > size_of::<i32>() {
        subtract_and_test_scaled::<V>(rounding, 0, w, cs2, bound)
    } else {
        subtract_and_test_scaled::<V>(rounding, rounding.low_scale, w, cs2, bound)
    }
}

#[inline(always)]
fn subtract_and_test_scaled<V: Lanes>(rounding: &Rounding, scale: u32, w: &mut [i32], cs2: &[i32], bound: i32) -> bool {
    let mut margins = V::splat(0);
    for (w, &cs2) in lanes_mut::<V>(w).iter_mut().zip(lanes(cs2)) {
        // If w0 − cs2 is within the bound, it is the low part of w − cs2 and w1 is the high part.
        // If not, either the low part is out of bounds or the high part has changed.
        let (w1, w0) = rounding.decompose(*w);
        let r0 = ((w0 - cs2) << scale) - (w1 & V::splat((1 << scale) - 1));
        margins = margins | r0.margin(bound << scale);
        *w = rounding.canonical(*w - cs2);
    }
    margins.any_negative()
}

#[inline(always)]
pub fn make_hint<V: Lanes>(rounding: &Rounding, r: &[i32], ct0: &mut [i32]) {
    for (&r, ct0) in lanes::<V>(r).iter().zip(lanes_mut::<V>(ct0)) {
        let changed = rounding.decompose(r).0 ^ rounding.decompose(rounding.canonical(r + *ct0)).0;
        *ct0 = (V::splat(0) - changed).sign_mask() & V::splat(1);
    }
}

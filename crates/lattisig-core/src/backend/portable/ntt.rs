//! The transforms, with Montgomery's multiplication.

use super::{THUMB2, WIDE, ntt_merged};
use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, N, Ring};
use crate::secret::opaque;

/// A layer at a time is for compilers to vectorise, which they cannot on a microcontroller.
const MERGED: bool = !WIDE && !cfg!(any(target_feature = "sse2", target_feature = "neon"));

/// a·zeta·2⁻³² mod q, in (−q, q). Takes |a| < 256q and zeta in [0, q), for q < 2²³.
#[inline(always)]
pub(super) fn multiply(ring: &Ring, a: i32, zeta: i32) -> i32 {
    if MERGED && THUMB2 {
        // FIPS 204, Algorithm 49, as a sum: Thumb-2 adds a product to 64 bits in one instruction.
        let product = i64::from(a) * i64::from(zeta);
        let multiple = (product as i32).wrapping_mul(ring.q_inverse.wrapping_neg());
        return ((product + i64::from(multiple) * i64::from(ring.q)) >> 32) as i32;
    }
    // Unsigned, because every vector unit multiplies those into 64 bits, and SSE2 no others.
    let high = |a: u32, b: i32| high_product(a, b as u32) as i32;
    let a = a.wrapping_add(256 * ring.q) as u32;
    high(a, zeta) - high(a.wrapping_mul(zeta.wrapping_mul(ring.q_inverse) as u32), ring.q)
}

/// ⌊a·b/2³²⌋, for b < 2²³.
#[inline(always)]
fn high_product(a: u32, b: u32) -> u32 {
    if cfg!(target_arch = "arm") && !THUMB2 {
        high_product_by_halves(a, b)
    } else {
        ((u64::from(a) * u64::from(b)) >> 32) as u32
    }
}

/// For a CPU that keeps only 32 bits of a product.
#[inline(always)]
fn high_product_by_halves(a: u32, b: u32) -> u32 {
    // If the compiler recognised these lines, it would call its slower helper for 64-bit numbers.
    let (a1, a0, b1, b0) = (opaque(a as usize >> 16) as u32, a & 0xffff, b >> 16, b & 0xffff);
    let (middle, low) = (a1 * b0, a0 * b1 + ((a0 * b0) >> 16));
    a1 * b1 + (middle >> 16) + (((middle & 0xffff) + low) >> 16)
}

/// The innermost step of FIPS 204, Algorithm 41, or of Algorithm 42.
#[inline(always)]
pub(super) fn butterfly<const INVERSE: bool>(ring: &Ring, x: i32, y: i32, zeta: i32) -> (i32, i32) {
    if INVERSE {
        (x + y, multiply(ring, y - x, zeta))
    } else {
        let t = multiply(ring, y, zeta);
        (x + t, x - t)
    }
}

/// The butterflies between coefficients that are 128 >> `level` apart. With a constant `level` the
/// compiler unrolls and vectorises this; optimising for size, it keeps one copy.
// `#[inline]` would give eight copies there too.
fn layer<const INVERSE: bool>(ring: &Ring, mut a: &mut [i32], level: u32) {
    let (blocks, len) = (1 << level, (N / 2) >> level);
    for block in 0..blocks {
        let zeta = ring.zetas[if INVERSE { 2 * blocks - 1 - block } else { blocks + block } % N];
        let Some((pairs, rest)) = a.split_at_mut_checked(2 * len) else { return };
        let Some((low, high)) = pairs.split_at_mut_checked(len) else { return };
        for (x, y) in low.iter_mut().zip(high) {
            (*x, *y) = butterfly::<INVERSE>(ring, *x, *y, zeta);
        }
        a = rest;
    }
}

macro_rules! layers {
    ($inverse:literal, $ring:ident, $a:ident: $($level:literal)*) => { $(layer::<$inverse>($ring, $a, $level);)* };
}

#[inline(never)]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    #[cfg(target_arch = "arm")]
    if MERGED && THUMB2 {
        return super::ntt_arm::ntt(ring, a);
    }
    if MERGED { ntt_merged::ntt(ring, a) } else { ntt_by_layers(ring, a) }
}

#[inline(always)]
pub(super) fn ntt_by_layers(ring: &Ring, a: &mut Coefficients) {
    // Each layer adds less than q.
    layers!(false, ring, a: 0 1 2 3 4 5 6 7);
}

#[inline(never)]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    if MERGED { ntt_merged::inverse_ntt(ring, a) } else { inverse_ntt_by_layers(ring, a) }
}

#[inline(always)]
pub(super) fn inverse_ntt_by_layers(ring: &Ring, a: &mut Coefficients) {
    // Each layer doubles the bound, and 256q < 2³¹.
    layers!(true, ring, a: 7 6 5 4 3 2 1 0);
    for a in a {
        *a = multiply(ring, *a, ring.scale).add_if_negative(ring.q);
    }
}

#[test]
fn halves_give_the_high_product() {
    crate::tests::inputs::for_polynomials(20, &[i32::MIN..=i32::MAX, 0..=(1 << 23) - 1], &|_, inputs| {
        for (&a, &b) in inputs[0].iter().zip(&inputs[1]) {
            for (a, b) in [(a as u32, b as u32), (a as u32 | 0xffff_0000, b as u32 | 0xffff)] {
                assert_eq!(u64::from(high_product_by_halves(a, b)), (u64::from(a) * u64::from(b)) >> 32);
            }
        }
    });
}

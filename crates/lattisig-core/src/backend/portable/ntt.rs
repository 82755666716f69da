//! The transforms, with Montgomery's multiplication.

use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, N, Ring};

/// a·zeta·2⁻³² mod q, in (−q, q). Takes |a| ≤ 256q and zeta in [0, q).
///
/// It is unsigned because every vector unit multiplies those into 64 bits, and SSE2 no others.
#[inline(always)]
fn multiply(ring: &Ring, a: i32, zeta: i32) -> i32 {
    let high = |a: u32, b: i32| ((u64::from(a) * u64::from(b as u32)) >> 32) as i32;
    let a = a.wrapping_add(256 * ring.q) as u32;
    high(a, zeta) - high(a.wrapping_mul(zeta.wrapping_mul(ring.q_inverse) as u32), ring.q)
}

/// The butterflies between coefficients that are 128 >> `level` apart. With a constant `level` the
/// compiler unrolls and vectorises this; optimising for size, it keeps one copy.
#[inline]
fn layer<const INVERSE: bool>(ring: &Ring, a: &mut Coefficients, level: u32) {
    let (blocks, len) = (1 << level, (N / 2) >> level);
    for block in 0..blocks {
        let zeta = ring.zetas[if INVERSE { 2 * blocks - 1 - block } else { blocks + block } % N];
        for i in 0..len {
            let (low, high) = ((2 * len * block + i) % N, (2 * len * block + len + i) % N);
            let (x, y) = (a[low], a[high]);
            (a[low], a[high]) = if INVERSE {
                (x + y, multiply(ring, y - x, zeta))
            } else {
                let t = multiply(ring, y, zeta);
                (x + t, x - t)
            };
        }
    }
}

macro_rules! layers {
    ($inverse:literal, $ring:ident, $a:ident: $($level:literal)*) => { $(layer::<$inverse>($ring, $a, $level);)* };
}

#[inline(never)]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    // Each layer adds less than q.
    layers!(false, ring, a: 0 1 2 3 4 5 6 7);
}

#[inline(never)]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    // Each layer doubles the bound, and 256q < 2³¹.
    layers!(true, ring, a: 7 6 5 4 3 2 1 0);
    for a in a {
        *a = multiply(ring, *a, ring.scale).add_if_negative(ring.q);
    }
}

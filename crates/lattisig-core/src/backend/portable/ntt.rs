//! The transforms, with Montgomery's multiplication.

use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, N, Ring};

/// Runs `butterfly` on all pairs that are `len` apart, with the next zeta for each block.
#[inline(always)]
fn layer<'a>(
    mut a: &mut [i32],
    len: usize,
    zetas: impl Iterator<Item = &'a i32>,
    butterfly: impl Fn(i32, i32, i32) -> (i32, i32),
) {
    for &zeta in zetas {
        let Some((block, rest)) = a.split_at_mut_checked(2 * len) else { return };
        let Some((low, high)) = block.split_at_mut_checked(len) else { return };
        for (x, y) in low.iter_mut().zip(high) {
            (*x, *y) = butterfly(*x, *y, zeta);
        }
        a = rest;
    }
}

#[inline(always)]
fn zetas(ring: &Ring, level: u32) -> core::slice::Iter<'_, i32> {
    ring.zetas.get(1 << level..2 << level).unwrap_or_default().iter()
}

#[inline(never)]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    // Each layer adds less than q.
    for level in 0..8 {
        layer(a, (N / 2) >> level, zetas(ring, level), |x, y, zeta| {
            let t = ring.multiply(y, zeta);
            (x + t, x - t)
        });
    }
}

#[inline(never)]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    // Each layer doubles the bound, and 256q < 2³¹.
    for level in (0..8).rev() {
        layer(a, (N / 2) >> level, zetas(ring, level).rev(), |x, y, zeta| (x + y, ring.multiply(y - x, zeta)));
    }
    for a in a {
        *a = ring.multiply(*a, ring.scale).add_if_negative(ring.q);
    }
}

//! The transforms for CPUs with 32-bit registers and no vectors: two layers to each load and store.

use super::ntt::{butterfly, multiply};
use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, N, Ring};

/// The layers whose butterflies are 128 >> `level` and 64 >> `level` apart.
fn two_layers<const INVERSE: bool>(ring: &Ring, mut a: &mut [i32], level: u32) {
    // Given q as a constant, the compiler widens it, and takes four instructions for the one of `multiply`.
    let ring = core::hint::black_box(ring);
    let (blocks, len) = (1 << level, (N / 4) >> level);
    for block in 0..blocks {
        let m = if INVERSE { 2 * blocks - 1 - block } else { blocks + block } % (N / 2);
        let (outer, left, right) = (ring.zetas[m], ring.zetas[2 * m], ring.zetas[2 * m + 1]);
        let Some((quads, rest)) = a.split_at_mut_checked(4 * len) else { return };
        let (low, high) = quads.split_at_mut(2 * len);
        let ((first, second), (third, fourth)) = (low.split_at_mut(len), high.split_at_mut(len));
        for i in 0..len {
            let (mut w, mut x, mut y, mut z) = (first[i], second[i], third[i], fourth[i]);
            if INVERSE {
                (w, x) = butterfly::<true>(ring, w, x, right);
                (y, z) = butterfly::<true>(ring, y, z, left);
            }
            (w, y) = butterfly::<INVERSE>(ring, w, y, outer);
            (x, z) = butterfly::<INVERSE>(ring, x, z, outer);
            if !INVERSE {
                (w, x) = butterfly::<false>(ring, w, x, left);
                (y, z) = butterfly::<false>(ring, y, z, right);
            }
            (first[i], second[i], third[i], fourth[i]) = (w, x, y, z);
        }
        a = rest;
    }
}

#[inline(always)]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    // Each layer adds less than q.
    for pair in 0..4 {
        two_layers::<false>(ring, a, 2 * pair);
    }
}

#[inline(always)]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    // Each layer doubles the bound, and 256q < 2³¹.
    for pair in (0..4).rev() {
        two_layers::<true>(ring, a, 2 * pair);
    }
    for a in a {
        *a = multiply(ring, *a, ring.scale).add_if_negative(ring.q);
    }
}

#[test]
fn same_residues_as_a_layer_at_a_time() {
    for ring in [Ring::new(8_380_417, 1753), Ring::new(1_952_257, 7543)] {
        let mut merged: Coefficients = core::array::from_fn(|i| (i * i * i) as i32 % ring.q);
        let mut single = merged;
        inverse_ntt(&ring, &mut merged);
        super::ntt::inverse_ntt_by_layers(&ring, &mut single);
        assert_eq!(merged, single);
        ntt(&ring, &mut merged);
        super::ntt::ntt_by_layers(&ring, &mut single);
        assert_eq!(merged, single);
    }
}

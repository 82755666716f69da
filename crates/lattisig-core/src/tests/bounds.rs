//! Worst-case sizes in the scalar code that `backend/bounds` cannot reach, from its real constants.
//! Each size is the largest absolute value that a variable can have.

use super::inputs::{rings, sets};
use crate::backend::Ring;

const I32: i64 = i32::MAX as i64;

/// The size of `Ring::reduce`, which subtracts up to 2³¹·q before it shifts.
fn reduced(ring: &Ring, size: i64) -> i64 {
    size.checked_add(i64::from(ring.q) << 31).expect("the difference fits 64 bits") >> 32
}

/// Takes the size of a product by any constant of the transforms, and returns that of the inverse
/// transform's result before its last correction.
fn check_transforms(ring: &Ring, multiplied: impl Fn(i64) -> i64) -> i64 {
    let q = i64::from(ring.q);
    let forward = (0..8).fold(2 * q - 1, |size, _| size + multiplied(size));
    assert!(forward < 11 * q && forward <= I32, "the transform leaves {forward}");

    let inverse = (0..8).fold(q - 1, |size, layer| {
        assert!(2 * size <= I32, "layer {layer} of the inverse transform overflows");
        multiplied(2 * size).max(2 * size)
    });
    multiplied(inverse)
}

/// A product is the high half of (a + 256q)·ζ, less a high half in [0, q). All three are unsigned.
#[test]
fn portable_transforms() {
    for (set, p) in rings() {
        let constants = || p.ring.zetas.iter().chain([&p.ring.scale]).map(|&zeta| i64::from(zeta));
        assert!(constants().all(|zeta| zeta >= 0));
        let multiplied = |size: i64| {
            assert!(size <= 256 * set.q && u32::try_from(size + 256 * set.q).is_ok(), "{size} does not fit");
            (((size + 256 * set.q) * constants().max().unwrap()) >> 32).max(set.q - 1)
        };
        // So adding q to the negative values ends in [0, q).
        assert!(check_transforms(p.ring, multiplied) < set.q);
    }
}

#[test]
fn sums_in_low_memory() {
    for (set, p) in sets() {
        let (entry, transformed) = (set.q - 1, 11 * set.q - 1);
        // The low-memory path folds each sum into the next reduction, and stores it in 24 bits.
        let one = i64::from(p.ring.one).abs();
        assert!(reduced(p.ring, entry * one + entry * transformed) < set.q && set.q <= 1 << 23);
        assert!(reduced(p.ring, transformed * one) < set.q);
    }
}

#[test]
fn whatever_a_key_or_signature_can_hold_is_within_the_contracts() {
    for (set, p) in sets() {
        let widest = [p.codes.z, p.codes.t0, p.codes.t1, p.codes.secret].map(|code| 1 << code.bits);
        assert!(widest.iter().chain([&(1 << set.d)]).all(|&size| size < 2 * set.q), "{}", set.name);

        let tau = set.tau as i64;
        assert!(tau * set.eta <= set.gamma2 - set.beta, "{}: c·s2 is within the bound on r0", set.name);
        assert!(tau << (set.d - 1) <= set.q / 2, "{}: c·t0 is the same mod± q as over the integers", set.name);
    }
}

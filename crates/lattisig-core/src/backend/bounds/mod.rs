//! The kernels' own source, run on intervals: no input within a contract of `kernels.rs` overflows a
//! lane or leaves the stated range. `primitives` checks what the intervals assume of each backend.

mod interval;
mod primitives;

use core::array::from_fn;
use core::ops::RangeInclusive;

use bytemuck::{must_cast, must_cast_mut, must_cast_ref};

use self::interval::Interval;
use super::lanewise::{self, Lanes};
use super::ring::centred;
use super::vector::butterfly::{Factors, butterfly, inverse_butterfly, last_butterfly};
use super::{Coefficients, N, Ring};
use crate::tests::inputs::{rings, sets};

fn coefficients(a: &Interval) -> &[i32; 16] {
    must_cast_ref(a)
}

fn coefficients_mut(a: &mut Interval) -> &mut [i32; 16] {
    must_cast_mut(a)
}

/// Halves `range` until `holds` for each part. A wide interval can be too coarse to show it.
fn assert_on_parts(range: RangeInclusive<i32>, holds: &impl Fn(Interval) -> bool) {
    let (low, high) = range.clone().into_inner();
    if !holds(Interval::new(range)) {
        assert!(low < high, "it fails for {low}");
        let middle = (low + high) >> 1;
        assert_on_parts(low..=middle, holds);
        assert_on_parts(middle + 1..=high, holds);
    }
}

/// A backend's transform is these butterflies, eight layers deep, with shuffles between them. Any
/// coefficient may meet any factor of its layer here, so no shuffle matters.
fn check_transforms<const QUOTIENT_BITS: u32>(ring: &Ring) {
    let zetas = from_fn(|i| centred(ring.reduce(ring.zetas[i].into()).into(), ring.q));
    let q = Interval::<QUOTIENT_BITS>::splat(ring.q);
    let through_layer = |a: Interval<QUOTIENT_BITS>, level: u32, butterfly: &dyn Fn(_, usize) -> (_, _)| {
        // A union is a new unknown, so the two are independent.
        let results = (1 << level..2 << level).map(|index| butterfly((a.union(a), a.union(a)), index));
        results.flat_map(<[_; 2]>::from).reduce(Interval::union).unwrap()
    };

    let w = &Factors::forward::<Interval<QUOTIENT_BITS>>(ring.q, &zetas);
    let mut a = Interval::below(2 * ring.q);
    for level in 0..8 {
        a = through_layer(a, level, &|pair, index| butterfly(pair, w.splat(index), q));
    }
    assert!(a.is_within(1 - 11 * ring.q..=11 * ring.q - 1));

    let w = &Factors::inverse::<Interval<QUOTIENT_BITS>>(ring.q, &zetas);
    let mut a = Interval::below(ring.q);
    for level in (1..8).rev() {
        a = through_layer(a, level, &|pair, index| inverse_butterfly(pair, w.splat(index), q));
    }
    assert!(through_layer(a, 0, &|pair, _| last_butterfly(pair, w, q)).is_within(0..=ring.q - 1));
}

#[test]
fn vector_transforms() {
    for (_, p) in rings() {
        check_transforms::<31>(p.ring);
        check_transforms::<32>(p.ring);
    }
}

#[test]
fn sums_of_products() {
    for (_, p) in rings() {
        let q = p.ring.q;
        let polynomial = |size| -> Coefficients { must_cast([<Interval>::below(size); N / 16]) };
        let (mut a, b, mut out) = ([polynomial(q); 8], [polynomial(11 * q); 8], [0; N]);
        a[7] = b[7];
        lanewise::dot::<Interval>(p.ring, &a, &b, &mut out);
        assert!(must_cast::<_, [Interval; N / 16]>(out).iter().all(|sum| sum.is_within(1 - q..=q - 1)));
    }
}

#[test]
fn sums_and_norms() {
    let mut a = Interval::below(1 << 30);
    for bound in [1, 1 << 30] {
        assert_eq!(lanewise::exceeds::<Interval>(coefficients(&a), bound), bound == 1);
    }
    lanewise::add::<Interval>(coefficients_mut(&mut a), coefficients(&Interval::below(1 << 30)));
    assert!(a.is_within(-i32::MAX..=i32::MAX));
}

#[test]
fn centring_and_folding() {
    for (set, p) in sets() {
        let (q, eta) = (p.ring.q, set.eta as i32);
        let mut a = Interval::new(0..=q - 1);
        lanewise::centre::<Interval>(q, coefficients_mut(&mut a));
        assert!(a.is_within(-(q / 2)..=q / 2));

        for (bound, negate) in [(eta, false), (eta, true), (p.rounding.gamma2 * 2, false)] {
            let mut a = Interval::new(0..=3 * (2 * bound + 1) - 1);
            lanewise::fold::<Interval>(bound, negate, coefficients_mut(&mut a));
            assert!(a.is_within(-bound..=bound));
        }
    }
}

#[test]
fn power2round() {
    for (_, p) in sets() {
        let (rounding, q) = (&p.rounding, p.ring.q);
        let (mut high, mut low) = (Interval::new(0..=q - 1), Interval::below(q));
        lanewise::add_and_power2round::<Interval>(rounding, coefficients_mut(&mut high), coefficients_mut(&mut low));
        let half = 1 << (rounding.d - 1);
        assert!(high.is_within(0..=(1 << p.codes.t1.bits) - 1) && low.is_within(1 - half..=half));
    }
}

#[test]
fn decomposition() {
    for (_, p) in sets() {
        let rounding = &p.rounding;
        assert_on_parts(0..=rounding.q - 1, &|mut r| {
            let (_, r0) = rounding.decompose(r);
            lanewise::high_bits::<Interval>(rounding, coefficients_mut(&mut r));
            r.is_within(0..=rounding.buckets - 1) && r0.is_within(-rounding.gamma2..=rounding.gamma2)
        });
    }
}

#[test]
fn the_signers_tests() {
    for (_, p) in sets() {
        let (rounding, q) = (&p.rounding, p.ring.q);
        let (mut w, cs2) = (Interval::new(0..=q - 1), Interval::below(rounding.gamma2 + 1));
        lanewise::subtract_and_test::<Interval>(
            rounding,
            coefficients_mut(&mut w),
            coefficients(&cs2),
            rounding.gamma2,
        );
        assert!(w.is_within(0..=q - 1));

        let mut ct0 = Interval::below(q);
        lanewise::make_hint::<Interval>(rounding, coefficients(&w), coefficients_mut(&mut ct0));
        assert!(ct0.is_within(0..=1));
    }
}

#[test]
#[should_panic = "a lane overflows"]
fn a_ninth_inverse_layer_is_caught() {
    let (_, p) = rings().next().unwrap();
    let (w, q) = (Factors::forward::<Interval>(p.ring.q, &[1; N]), <Interval>::splat(p.ring.q));
    (0..9).fold(Interval::below(p.ring.q), |a, _| inverse_butterfly((a, a.union(a)), w.splat(1), q).0);
}

//! The transforms and products, over the whole of their contracts.

use core::array::from_fn;
use std::vec::Vec;

use super::inputs::{below, for_polynomials, rings, widen};
use crate::backend::Rotations;

#[test]
fn slow_ntt() {
    for (set, p) in rings() {
        for_polynomials(200, &[below(2 * p.ring.q)], &|backend, inputs| {
            let mut a = inputs[0];
            backend.ntt(p.ring, &mut a);
            assert!(a.iter().all(|a| below(11 * p.ring.q).contains(a)), "{backend}");
            assert_eq!(widen(&a).map(|a| a.rem_euclid(set.q)), set.ntt(&widen(&inputs[0])), "{backend}");
        });
    }
}

#[test]
fn slow_inverse_ntt() {
    for (set, p) in rings() {
        for_polynomials(400, &[below(p.ring.q)], &|backend, inputs| {
            let mut a = inputs[0];
            backend.inverse_ntt(p.ring, &mut a);
            assert_eq!(widen(&a), set.inverse_ntt(&widen(&inputs[0])).map(|a| (a << 32) % set.q), "{backend}");
        });
    }
}

#[test]
fn slow_dot() {
    for ((set, p), terms) in rings().flat_map(|ring| (1..=8).map(move |terms| (ring, terms))) {
        let q = p.ring.q;
        let mut ranges = std::vec![below(11 * q); 2 * terms];
        ranges[..terms - 1].fill(below(q));
        for_polynomials(10, &ranges, &|backend, inputs| {
            for sign in [1, -1] {
                let (a, b) = (&inputs[..terms], Vec::from_iter(inputs[terms..].iter().map(|b| b.map(|b| sign * b))));
                let mut out = [i32::MIN; 256];
                backend.dot(p.ring, a, &b, &mut out);
                for (n, &out) in out.iter().enumerate() {
                    let sum: i64 = a.iter().zip(&b).map(|(a, b)| i64::from(a[n]) * i64::from(b[n])).sum();
                    assert!(below(q).contains(&out) && ((i64::from(out) << 32) - sum) % set.q == 0, "{backend}");
                }
            }
        });
    }
}

#[test]
fn slow_sparse_product() {
    let (set, _) = rings().next().unwrap();
    for eta in 1..=7 {
        // The counts on either side of the most that a byte can sum.
        let run = (255 / (2 * eta as usize)).min(63);
        for count in [0, 1, 39, 60, 64, run, run + 1] {
            for_polynomials(4, &[-eta..=eta, 0..=511], &|backend, inputs| {
                let [s, exponents] = inputs else { unreachable!() };
                let mut rotations: Rotations = bytemuck::zeroed();
                rotations.fill(s, eta);
                // With every exponent 0 and s at an end of its range, each byte sums to the most it can.
                let terms = &exponents.map(|exponent| exponent as u16)[..count];
                let times = |exponent| terms.iter().filter(|&&term| usize::from(term) == exponent).count() as i64;
                let product = set.multiply(&from_fn(|i| times(i) - times(i + 256)), &widen(s));

                let mut out = [i32::MIN; 256];
                backend.sparse_product(&rotations, terms, &mut out);
                let centred = product.map(|a| if a > set.q / 2 { a - set.q } else { a });
                assert_eq!(widen(&out), centred, "{backend}: η = {eta}, {count} terms");
            });
        }
    }
}

#[test]
fn slow_montgomery_multiplication_of_every_residue() {
    for (set, p) in rings() {
        let q = p.ring.q;
        for b in [p.ring.one, 11 * q - 1, 1 - 11 * q] {
            for a in below(q) {
                let product = i64::from(a) * i64::from(b);
                let reduced = i64::from(p.ring.reduce(product));
                assert!(
                    ((reduced << 32) - product) % set.q == 0 && reduced.abs() <= (product.abs() >> 32) + set.q / 2 + 1
                );
                let sum = p.ring.multiply_add()(-a, a, b);
                assert!(below(q).contains(&sum) && (i64::from(sum) + i64::from(a) - reduced) % set.q == 0);
            }
        }
    }
}

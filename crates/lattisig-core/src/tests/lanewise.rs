//! Sums, norms and the samplers' reduction.

use core::array::from_fn;
use std::vec::Vec;

use super::inputs::{below, for_polynomials, sets_by};
use crate::Backend;
use crate::backend::N;

#[test]
fn add() {
    for_polynomials(4, &[below(1 << 30), below(1 << 30)], &|backend, inputs| {
        let mut sum = inputs[0];
        backend.add(&mut sum, &inputs[1]);
        assert_eq!(sum, from_fn(|i| inputs[0][i] + inputs[1][i]), "{backend}");
    });
}

fn check_exceeds(cases: u32, bound: i32, positions: &[usize]) {
    for_polynomials(cases, &[below(bound)], &|backend, inputs| {
        assert!(!backend.exceeds(&inputs[0], bound), "{backend}: below {bound}");
        assert!(backend.exceeds(&[bound; N], bound), "{backend}: offenders must not cancel");
        for &position in positions {
            for value in [bound, -bound, (1 << 30) - 1, 1 - (1 << 30)] {
                let mut a = inputs[0];
                a[position] = value;
                assert!(backend.exceeds(&a, bound), "{backend}: {value} at {position}, bound {bound}");
            }
        }
    });
}

#[test]
fn exceeds_at_either_end() {
    check_exceeds(1, 1000, &[0, N - 1]);
    assert!(Backend::available().all(|backend| !backend.exceeds(&[0; N], 1)));
}

#[test]
fn slow_exceeds_at_every_position() {
    for (_, p) in sets_by(|set| (set.eta, set.z_bound())) {
        for bound in [p.row.eta + 1, p.row.gamma1 - p.row.beta, p.row.gamma2] {
            check_exceeds(4, bound, &Vec::from_iter(0..N));
        }
    }
}

fn check_fold_over_its_whole_domain(bound: i32) {
    for negate in [false, true] {
        let modulus = 2 * bound + 1;
        for start in (0..3 * modulus).step_by(N) {
            let t: [i32; N] = from_fn(|i| (start + i as i32) % (3 * modulus));
            let expected = t.map(|t| if negate { t % modulus - bound } else { bound - t % modulus });
            for backend in Backend::available() {
                let mut folded = t;
                backend.fold(bound, negate, &mut folded);
                assert_eq!(folded, expected, "{backend}: bound {bound}");
            }
        }
    }
}

#[test]
fn fold_for_secrets() {
    (1..=7).for_each(check_fold_over_its_whole_domain);
}

#[test]
fn slow_fold_for_masks() {
    sets_by(|set| set.gamma1).for_each(|(_, p)| check_fold_over_its_whole_domain(p.row.gamma1 - 1));
}

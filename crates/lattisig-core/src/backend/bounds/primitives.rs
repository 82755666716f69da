//! Each operation that the intervals take on trust, on the instructions of every backend of this CPU.

use crate::backend::{Backend, Kind, N, Ring, native};
use crate::tests::inputs::rings;

/// Generic over the vector type, as `dispatch!` wants them.
mod lanewise {
    use bytemuck::{Zeroable, must_cast_slice, must_cast_slice_mut};

    use crate::backend::lanewise::Lanes;
    use crate::backend::vector::butterfly::Widening;
    use crate::backend::{Coefficients, N, Ring};

    /// Compares every lane of `real` with `meaning`. Both take the place of their input.
    #[inline(always)]
    fn agrees<V: Lanes>(real: impl Fn(usize) -> V, meaning: impl Fn(usize) -> i32) -> bool {
        let mut results = [[0; 16]; N / 16];
        for (at, result) in must_cast_slice_mut::<_, V>(&mut results).iter_mut().enumerate() {
            *result = real(at);
        }
        results.as_flattened().iter().enumerate().fold(0, |differ, (i, &result)| differ | (result ^ meaning(i))) == 0
    }

    #[inline(always)]
    fn vectors<V: Lanes>(a: &Coefficients) -> &[V] {
        must_cast_slice(a.as_chunks::<16>().0)
    }

    #[inline(always)]
    pub fn of_one_input<V: Lanes>(q: i32, first: i32, step: i32) {
        let a: &Coefficients = &core::array::from_fn(|i| first.wrapping_add(step.wrapping_mul(i as i32)));
        let (v, modulus) = (vectors::<V>(a), V::splat(q));
        assert!(agrees(|at| v[at].sign_mask(), |i| a[i] >> 31), "from {first}");
        let negatives = a.chunks(N / v.len()).map(|lanes| lanes.iter().fold(0, |any, lane| any | lane) < 0);
        assert!(v.iter().zip(negatives).all(|(v, negative)| v.any_negative() == negative), "from {first}");

        let a = &a.map(|a| a.max(-q));
        let added = |i: usize| if a[i] < 0 { a[i].wrapping_add(q) } else { a[i] };
        assert!(agrees(|at| vectors::<V>(a)[at].add_if_negative(modulus), added), "from {first}");

        let a = &a.map(|a| a.max(0));
        let subtracted = |i: usize| if a[i] >= q { a[i].wrapping_sub(q) } else { a[i] };
        assert!(agrees(|at| vectors::<V>(a)[at].subtract_if_at_least(modulus), subtracted), "from {first}");
    }

    #[inline(always)]
    #[allow(dead_code, reason = "not every target has a vector backend")]
    pub fn of_two_inputs<V: Widening>(ring: &Ring, a: &Coefficients, b: i32) {
        let (v, w, count) = (vectors::<V>(a), V::splat(b), b as u32 % 32);
        assert!(agrees(|at| v[at] + w, |i| a[i].wrapping_add(b)));
        assert!(agrees(|at| v[at] - w, |i| a[i].wrapping_sub(b)));
        assert!(agrees(|at| v[at] * w, |i| a[i].wrapping_mul(b)));
        assert!(agrees(|at| v[at] & w, |i| a[i] & b));
        assert!(agrees(|at| v[at] | w, |i| a[i] | b));
        assert!(agrees(|at| v[at] ^ w, |i| a[i] ^ b));
        assert!(agrees(|at| v[at] << count, |i| a[i] << count));
        assert!(agrees(|at| v[at] >> count, |i| a[i] >> count));

        // No factor is −2³¹, with which NEON's product can saturate.
        let b = b.max(-i32::MAX);
        let (w, product) = (V::splat(b), |i: usize| i64::from(a[i]) * i64::from(b));
        assert!(agrees(|at| v[at].high_product(w, w), |i| (product(i) >> V::QUOTIENT_BITS) as i32));

        of_sums::<V>(ring, a, b);
    }

    #[inline(always)]
    pub fn of_sums<V: Lanes>(ring: &Ring, a: &Coefficients, b: i32) {
        let (v, w, q) = (vectors::<V>(a), V::splat(b), V::splat(ring.q));
        let sums = |at: usize| V::add_products(V::add_products(V::Sums::zeroed(), v[at], w), v[at], q);
        let sum = |i: usize| i64::from(a[i]) * (i64::from(b) + i64::from(ring.q));
        assert!(agrees(|at| V::reduce(sums(at), ring), |i| ring.reduce(sum(i))));
    }
}

fn vector_backends() -> impl Iterator<Item = native::Cpu> {
    Backend::available().filter_map(|backend| if let Kind::Native(cpu) = backend.0 { Some(cpu) } else { None })
}

/// The 256 values from `first` on, `step` apart.
fn check_one_input(q: i32, first: i32, step: i32) {
    lanewise::of_one_input::<i32>(q, first, step);
    for cpu in vector_backends() {
        native::dispatch!(cpu, lanewise of_one_input(q: i32, first: i32, step: i32));
    }
}

/// The powers of two and the multiples of q at which something turns, of both signs.
fn edges(q: i32) -> impl Iterator<Item = i32> {
    (0..32).map(|bit| 1 << bit).chain([0, q, 2 * q, 256 * q]).flat_map(|edge: i32| [edge, edge.wrapping_neg()])
}

/// Odd, and near 2³² over the golden ratio, so its multiples spread evenly.
const SPREAD: i32 = 0x9e37_79b9_u32 as i32;

#[test]
fn one_input_at_the_edges() {
    for (_, p) in rings() {
        for edge in edges(p.ring.q) {
            // Each lane gets its turn as the first one past the edge.
            for before in 0..=16 {
                check_one_input(p.ring.q, edge.wrapping_sub(before), 1);
            }
            check_one_input(p.ring.q, edge, SPREAD);
        }
    }
}

#[test]
#[ignore = "takes half a minute"]
fn slow_every_value_of_one_input() {
    for (_, p) in rings() {
        for first in (i32::MIN..=i32::MAX).step_by(N) {
            check_one_input(p.ring.q, first, 1);
        }
    }
}

#[test]
#[allow(clippy::never_loop, reason = "not every target has a vector backend")]
fn two_inputs() {
    for (_, p) in rings() {
        let ring: &Ring = p.ring;
        let near_edges = || edges(ring.q).flat_map(|edge| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)]);
        let mut values = near_edges().chain((1..).map(|i| SPREAD.wrapping_mul(i)));
        for _ in 0..8 {
            let a: &[i32; N] = &core::array::from_fn(|_| values.next().unwrap());
            for b in near_edges().chain(*a) {
                // The portable backend's other operations are Rust's own.
                lanewise::of_sums::<i32>(ring, a, b);
                for cpu in vector_backends() {
                    native::dispatch!(cpu, lanewise of_two_inputs(ring: &Ring, a: &[i32; N], b: i32));
                }
            }
        }
    }
}

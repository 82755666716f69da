//! The transforms, on 8 rows of 8 vectors, in two passes that each keep 8 vectors in registers.
//!
//! The layers with `len` ≥ 32 run down each column, and the others along each row. The last two work
//! on 8 coefficients in two vectors, which are shuffled so that each coefficient faces its partner:
//!
//! ```text
//! len 4    0 1 2 3    4 5 6 7
//! len 2    0 4 1 5    2 6 3 7
//! len 1    0 2 4 6    1 3 5 7
//! ```
//!
//! Each line is the one above it interleaved, and interleaving the last gives the first again.

use bytemuck::must_cast_mut;

use super::{I32x4, Instructions};
use crate::backend::lanewise::Lanes;
use crate::backend::vector::butterfly::{Factor, Factors, butterfly, inverse_butterfly, last_butterfly, layer};
use crate::backend::{Coefficients, N, Ring};

/// The factors along one row, lane by lane: 1, 2, 4, 4 and 4 vectors for `len` = 16 down to 1.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Row([[I32x4; 2]; 15]);

impl Row {
    #[inline(always)]
    fn at(&self, index: usize) -> Factor<I32x4> {
        let [value, quotient] = self.0[index];
        Factor { value, quotients: [quotient; 2] }
    }
}

pub struct Twiddles {
    forward_rows: [Row; 8],
    inverse_rows: [Row; 8],
    forward: Factors,
    inverse: Factors,
    minus_q: I32x4,
}

impl Twiddles {
    /// Takes ζ^brv(i) mod± q.
    pub const fn new(q: i32, zetas: &[i32; N]) -> Self {
        let (forward, inverse) = (Factors::forward::<I32x4>(q, zetas), Factors::inverse::<I32x4>(q, zetas));
        Self { forward_rows: rows(&forward), inverse_rows: rows(&inverse), forward, inverse, minus_q: I32x4([-q; 4]) }
    }

    /// A butterfly subtracts a multiple of q. Given q itself, the compiler spends a NEON instruction
    /// on negating each multiple, to add it.
    #[inline(always)]
    fn q(&self) -> I32x4 {
        I32x4::splat(0) - self.minus_q
    }
}

const fn rows(factors: &Factors) -> [Row; 8] {
    let mut rows = [Row([[I32x4([0; 4]); 2]; 15]); 8];
    let mut i = 0;
    while i < 8 * 15 * 4 {
        let (row, vector, lane) = (i / 60, i / 4 % 15, i % 4);
        let index = match vector {
            0 => 8 + row,
            1..3 => 16 + 2 * row + (vector - 1),
            3..7 => 32 + 4 * row + (vector - 3),
            7..11 => 64 + 8 * row + 2 * (vector - 7) + lane % 2,
            _ => 128 + 16 * row + 4 * (vector - 11) + lane,
        };
        rows[row].0[vector][0].0[lane] = factors.values[index];
        rows[row].0[vector][1].0[lane] = factors.quotients[index];
        i += 1;
    }
    rows
}

type Square = [[I32x4; 8]; 8];

#[inline(always)]
fn down_columns(a: &mut Square, layers: impl Fn(&mut [I32x4; 8])) {
    for column in 0..8 {
        let mut v = core::array::from_fn(|row| a[row][column]);
        layers(&mut v);
        for (row, vector) in a.iter_mut().zip(v) {
            row[column] = vector;
        }
    }
}

#[inline(never)]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    let (a, w, q): (&mut Square, _, _) = (must_cast_mut(a), &ring.twiddles.forward, ring.twiddles.q());
    down_columns(a, |v| {
        layer!(v, 4, |pair, block| butterfly(pair, w.splat(1 + block), q));
        layer!(v, 2, |pair, block| butterfly(pair, w.splat(2 + block), q));
        layer!(v, 1, |pair, block| butterfly(pair, w.splat(4 + block), q));
    });
    for (v, w) in a.iter_mut().zip(&ring.twiddles.forward_rows) {
        layer!(v, 4, |pair, block| butterfly(pair, w.at(block), q));
        layer!(v, 2, |pair, block| butterfly(pair, w.at(1 + block), q));
        layer!(v, 1, |pair, block| I32x4::interleave(butterfly(pair, w.at(3 + block), q)));
        layer!(v, 1, |pair, block| I32x4::interleave(butterfly(pair, w.at(7 + block), q)));
        layer!(v, 1, |pair, block| I32x4::interleave(butterfly(pair, w.at(11 + block), q)));
    }
}

#[inline(never)]
pub fn inverse_ntt(ring: &Ring, a: &mut Coefficients) {
    let (a, w, q): (&mut Square, _, _) = (must_cast_mut(a), &ring.twiddles.inverse, ring.twiddles.q());
    for (v, w) in a.iter_mut().zip(&ring.twiddles.inverse_rows) {
        layer!(v, 1, |pair, block| inverse_butterfly(I32x4::deinterleave(pair), w.at(11 + block), q));
        layer!(v, 1, |pair, block| inverse_butterfly(I32x4::deinterleave(pair), w.at(7 + block), q));
        layer!(v, 1, |pair, block| inverse_butterfly(I32x4::deinterleave(pair), w.at(3 + block), q));
        layer!(v, 2, |pair, block| inverse_butterfly(pair, w.at(1 + block), q));
        layer!(v, 4, |pair, block| inverse_butterfly(pair, w.at(block), q));
    }
    down_columns(a, |v| {
        layer!(v, 1, |pair, block| inverse_butterfly(pair, w.splat(4 + block), q));
        layer!(v, 2, |pair, block| inverse_butterfly(pair, w.splat(2 + block), q));
        layer!(v, 4, |pair, _| last_butterfly(pair, w, q));
    });
}

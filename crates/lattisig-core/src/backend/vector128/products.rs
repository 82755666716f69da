//! Products of polynomials.

use bytemuck::{Zeroable, must_cast, must_cast_mut, must_cast_ref};

use super::{I32x4, Instructions, Pair};
use crate::backend::lanewise::Lanes;
use crate::backend::{Coefficients, Ring, Rotations};

const SUMS: usize = I32x4::SUMS;

/// [`Lanes::reduce`], for the sums of lanes 0 and 1 and those of lanes 2 and 3.
#[inline(always)]
pub fn reduce(sums: Pair, ring: &Ring) -> I32x4 {
    let (low_halves, _) = I32x4::deinterleave(sums);
    I32x4::deinterleave(I32x4::add_products(sums, low_halves * I32x4::splat(ring.q_inverse), I32x4::splat(-ring.q))).1
}

#[inline(never)]
pub fn sparse_product(s: &Rotations, terms: &[u16], out: &mut Coefficients) {
    let out: &mut [[[I32x4; 4]; SUMS]; 16 / SUMS] = must_cast_mut(out);
    out.as_flattened_mut().fill([I32x4::splat(-s.bias(terms)); 4]);
    for run in s.runs(terms) {
        for (block, out) in out.iter_mut().enumerate() {
            let mut sums = [I32x4::zeroed(); SUMS];
            for &exponent in run {
                let rotated: &[[[u8; 16]; SUMS]; 16 / SUMS] = must_cast_ref(s.rotated(exponent));
                for (sum, &bytes) in sums.iter_mut().zip(&rotated[block]) {
                    *sum = sum.add_bytes(must_cast(bytes));
                }
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                for (out, sum) in out.iter_mut().zip(sum.widen_bytes()) {
                    *out = *out + sum;
                }
            }
        }
    }
}

//! Products of polynomials.

use super::{I32x4, Instructions, Pair};
use crate::backend::Ring;
use crate::backend::lanewise::Lanes;

/// [`Lanes::reduce`], for the sums of lanes 0 and 1 and those of lanes 2 and 3.
#[inline(always)]
pub fn reduce(sums: Pair, ring: &Ring) -> I32x4 {
    let (low_halves, _) = I32x4::deinterleave(sums);
    I32x4::deinterleave(I32x4::add_products(sums, low_halves * I32x4::splat(ring.q_inverse), I32x4::splat(-ring.q))).1
}

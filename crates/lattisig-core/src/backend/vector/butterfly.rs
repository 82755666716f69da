//! The butterflies of the transforms, with Barrett's multiplication, for vectors of any width.

use crate::backend::N;
use crate::backend::lanewise::Lanes;
use crate::backend::ring::centred;

/// A vector that multiplies into 64 bits.
pub trait Widening: Lanes {
    /// The b of ⌊a·w′/2ᵇ⌋ below.
    const QUOTIENT_BITS: u32 = 32;

    /// ⌊a·w′/2ᵇ⌋ for each lane a. On x86, a lane's factor w′ is in the even lane of its pair.
    fn high_product(self, for_even: Self, for_odd: Self) -> Self;
}

/// A constant w in each lane, with |w| < q/2.
#[derive(Clone, Copy)]
pub struct Factor<V> {
    pub value: V,
    /// w·2ᵇ/q rounded, as [`Widening::high_product`] takes it.
    pub quotients: [V; 2],
}

/// The factors of one direction, indexed as the standard's zetas are in the forward transform.
#[repr(C, align(64))]
pub struct Factors {
    pub values: [i32; N],
    /// The spare entry lets a vector be loaded one lane late.
    pub quotients: [i32; N + 1],
}

impl Factors {
    /// Takes ζ^brv(i) mod± q.
    pub const fn forward<V: Widening>(q: i32, zetas: &[i32; N]) -> Self {
        let mut quotients = [0; N + 1];
        let mut i = 0;
        while i < N {
            quotients[i] = (((zetas[i] as i64) << V::QUOTIENT_BITS) + q as i64 / 2).div_euclid(q as i64) as i32;
            i += 1;
        }
        Self { values: *zetas, quotients }
    }

    /// The inverse transform reads each layer's zetas backwards. Its last layer also multiplies by
    /// 2³²/256: the sums by entry 0, the differences by entry 1.
    pub const fn inverse<V: Widening>(q: i32, zetas: &[i32; N]) -> Self {
        let mut backwards = [0; N];
        let mut i = 2;
        while i < N {
            backwards[i] = zetas[(3 << i.ilog2()) - 1 - i];
            i += 1;
        }
        backwards[0] = centred(1 << 24, q);
        backwards[1] = centred((zetas[1] as i64) << 24, q);
        Self::forward::<V>(q, &backwards)
    }

    #[inline(always)]
    pub fn splat<V: Lanes>(&self, index: usize) -> Factor<V> {
        Factor { value: V::splat(self.values[index]), quotients: [V::splat(self.quotients[index]); 2] }
    }
}

/// a·w mod q, in (−εq, q + εq) with ε = |a|/2ᵇ⁺¹.
#[cfg_attr(not(debug_assertions), inline(always))]
fn multiply<V: Widening>(a: V, w: Factor<V>, q: V) -> V {
    a * w.value - a.high_product(w.quotients[0], w.quotients[1]) * q
}

/// Adds less than 1.03q to the bound.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn butterfly<V: Widening>((x, y): (V, V), w: Factor<V>, q: V) -> (V, V) {
    let t = multiply(y, w, q);
    (x + t, x - t)
}

/// Doubles the bound. Eight layers fit, since 256q < 2³¹.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn inverse_butterfly<V: Widening>((x, y): (V, V), w: Factor<V>, q: V) -> (V, V) {
    (x + y, multiply(y - x, w, q))
}

/// The last layer of the inverse transform, which scales both results and leaves them in [0, q).
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn last_butterfly<V: Widening>(pair: (V, V), w: &Factors, q: V) -> (V, V) {
    let (sum, difference) = inverse_butterfly(pair, w.splat(1), q);
    let sum = multiply(sum, w.splat(0), q);
    (sum.add_if_negative(q).subtract_if_at_least(q), difference.add_if_negative(q).subtract_if_at_least(q))
}

/// Replaces each pair of vectors that are `$gap` apart. Whole layers, one after another, give the CPU
/// independent work to hide the latency of the multiplications behind.
macro_rules! layer {
    ($v:ident, $gap:expr, |$pair:ident, $block:pat_param| $body:expr) => {
        for block in 0..$v.len() / (2 * $gap) {
            for i in 2 * $gap * block..2 * $gap * block + $gap {
                let ($pair, $block) = (($v[i], $v[i + $gap]), block);
                ($v[i], $v[i + $gap]) = $body;
            }
        }
    };
}
pub(crate) use layer;

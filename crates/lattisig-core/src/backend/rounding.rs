//! Decompose and UseHint, without division.

use super::lanewise::Lanes;

/// The constants that split a residue into high and low bits.
#[derive(Clone, Copy, Debug)]
pub struct Rounding {
    pub q: i32,
    pub gamma2: i32,
    /// m = (q − 1)/2γ2, the number of values of the high bits.
    pub buckets: i32,
    /// The bits that Power2Round drops.
    pub d: u32,
    /// Power2Round takes its argument in [lowest, lowest + q).
    pub lowest: i32,
    /// The signer's test is on 2ˢ·r0 − (r1 mod 2ˢ) for this s. With s = 0 that is r0 itself.
    pub low_scale: u32,
    // x/2γ2 = ((x >> twos)·reciprocal) >> precision.
    twos: u32,
    reciprocal: i32,
    precision: u32,
}

impl Rounding {
    pub const fn new(q: i32, gamma2: i32, d: u32) -> Self {
        let twos = (2 * gamma2).trailing_zeros();
        let odd = (2 * gamma2) >> twos;
        // Granlund and Montgomery's round-up reciprocal, exact for dividends below 2¹⁵.
        let precision = 15 + odd.ilog2() + 1;
        assert!((q + gamma2) >> twos < 1 << 15 && (q - 1) % (2 * gamma2) == 0);
        Self {
            q,
            gamma2,
            buckets: (q - 1) / (2 * gamma2),
            d,
            lowest: 0,
            low_scale: 0,
            twos,
            reciprocal: (1 << precision) / odd + 1,
            precision,
        }
    }

    /// FIPS 204, Algorithm 36: (r1, r0) for r in [0, q).
    #[inline(always)]
    pub(crate) fn decompose<V: Lanes>(&self, r: V) -> (V, V) {
        let shifted = (r + V::splat(self.gamma2 - 1)) >> self.twos;
        let r1 = (shifted * V::splat(self.reciprocal)) >> self.precision;
        let r0 = r - r1 * V::splat(2 * self.gamma2);
        let wraps = (V::splat(self.buckets - 1) - r1).sign_mask();
        (r1 - (r1 & wraps), r0 + wraps)
    }

    /// From (−q, 2q) to [0, q).
    #[inline(always)]
    pub(crate) fn canonical<V: Lanes>(&self, r: V) -> V {
        let q = V::splat(self.q);
        r.add_if_negative(q).subtract_if_at_least(q)
    }

    /// A residue whose high bits are UseHint(1, r) of FIPS 204, Algorithm 40. Takes a public r in
    /// [0, q).
    #[inline]
    pub fn follow_hint(&self, r: i32) -> i32 {
        let (r1, r0) = self.decompose(r);
        let step = 1 | (r0 - 1).sign_mask();
        // Bucket m is bucket 0 again, and its centre is q − 1.
        (r1 + step).add_if_negative(self.buckets) * 2 * self.gamma2
    }
}

//! High parts, low parts and hints. Every input is taken mod q.

use crate::ring::centred;
use crate::{Scheme, Set};

impl Set {
    /// Algorithm 35: (r1, r0).
    pub fn power2round(&self, r: i64) -> (i64, i64) {
        let r = match (self.scheme, r.rem_euclid(self.q)) {
            // SKCN's code holds t in [1, q].
            (Scheme::Skcn, 0) => self.q,
            (_, r) => r,
        };
        let r0 = centred(r, 1 << self.d);
        ((r - r0) >> self.d, r0)
    }

    /// Algorithm 36, or SKCN's Con, whose r0 is scaled by 8: (r1, r0).
    pub fn decompose(&self, r: i64) -> (i64, i64) {
        let r = r.rem_euclid(self.q);
        if self.scheme == Scheme::Skcn {
            let r0 = centred(8 * r, self.q);
            return ((8 * r - r0) / self.q % 8, r0);
        }
        let r0 = centred(r, 2 * self.gamma2);
        if r - r0 == self.q - 1 { (0, r0 - 1) } else { ((r - r0) / (2 * self.gamma2), r0) }
    }

    /// Algorithm 37.
    pub fn high_bits(&self, r: i64) -> i64 {
        self.decompose(r).0
    }

    /// Algorithm 38.
    pub fn low_bits(&self, r: i64) -> i64 {
        self.decompose(r).1
    }

    /// Algorithm 39: whether adding z changes the high part of r.
    pub fn make_hint(&self, z: i64, r: i64) -> bool {
        self.high_bits(r) != self.high_bits(r + z)
    }

    /// Algorithm 40.
    pub fn use_hint(&self, h: bool, r: i64) -> i64 {
        let (r1, r0) = self.decompose(r);
        match h {
            true if r0 > 0 => (r1 + 1).rem_euclid(self.buckets()),
            true => (r1 - 1).rem_euclid(self.buckets()),
            false => r1,
        }
    }
}

//! Polynomials to and from the fields of keys: FIPS 204, section 7.2.

use super::Steps;
use crate::error::{Error, KeyField};
use crate::params::MAX_W1_LEN;
use crate::poly::Poly;
use crate::secret::{declassify, declassify_in_place};

impl Steps {
    /// Polynomial `n` of s1 ‖ s2.
    #[inline]
    pub fn unpack_secret(self, private: &[u8], n: usize, s: &mut Poly) {
        self.backend.unpack(self.p.codes.secret, self.p.private.secret(n).of(private), &mut **s);
    }

    #[inline]
    pub fn pack_secret(self, s: &Poly, n: usize, private: &mut [u8]) {
        self.backend.pack(self.p.codes.secret, &**s, self.p.private.secret(n).of_mut(private));
    }

    /// Refuses a private key whose s1 or s2 has a coefficient beyond ±η.
    pub fn check_secrets(self, private: &[u8], scratch: &mut Poly) -> Result<(), Error> {
        let row = &self.p.row;
        for n in 0..row.l + row.k {
            self.unpack_secret(private, n, scratch);
            // Public: false for every real key.
            if declassify(self.backend.exceeds(&**scratch, row.eta + 1)) {
                return Err(Error::CorruptPrivateKey(if n < row.l { KeyField::S1 } else { KeyField::S2 }));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn unpack_t0(self, private: &[u8], i: usize, t0: &mut Poly) {
        self.backend.unpack(self.p.codes.t0, self.p.private.t0.poly(i).of(private), &mut **t0);
    }

    #[inline]
    pub fn pack_t1(self, t1: &Poly, bytes: &mut [u8]) {
        self.backend.pack(self.p.codes.t1, &**t1, bytes);
        // Public: t1 is part of the public key.
        declassify_in_place(bytes);
    }

    #[inline]
    pub fn unpack_t1(self, public: &[u8], i: usize, t1: &mut Poly) {
        self.backend.unpack(self.p.codes.t1, self.p.public.t1.poly(i).of(public), &mut **t1);
    }

    /// w1Encode(HighBits(w)) for one polynomial: FIPS 204, Algorithm 28. Overwrites `w`.
    #[inline]
    pub fn encode_high_bits<'a>(self, w: &mut Poly, buffer: &'a mut [u8; MAX_W1_LEN]) -> &'a [u8] {
        let bytes = buffer.get_mut(..self.p.codes.w1.poly_len()).unwrap_or_default();
        self.backend.high_bits(&self.p.rounding, &mut **w);
        self.backend.pack(self.p.codes.w1, &**w, bytes);
        bytes
    }
}

//! Verification.

use crate::ring::{map, zip};
use crate::{Poly, Set, Signature, norm};

impl Set {
    /// Algorithm 8. No bytes of a key or a signature make it panic.
    pub fn verify(&self, pk: &[u8], m_prime: &[u8], signature: &[u8]) -> bool {
        self.verify_mu(pk, &self.mu(pk, m_prime), signature)
    }

    /// Algorithm 8 with μ given.
    pub fn verify_mu(&self, pk: &[u8], mu: &[u8], signature: &[u8]) -> bool {
        self.decode_signature(signature)
            .is_some_and(|signature| norm(&signature.z) < self.z_bound() && self.challenge_matches(pk, mu, &signature))
    }

    /// All of Algorithm 8 but the norm test.
    pub fn challenge_matches(&self, pk: &[u8], mu: &[u8], signature: &Signature) -> bool {
        self.recover_w1(pk, signature).is_some_and(|w1| {
            let (c_tilde, c) = self.challenge(mu, &w1);
            c_tilde == signature.c_tilde && c == signature.c
        })
    }

    /// Lines 9 and 10.
    fn recover_w1(&self, pk: &[u8], Signature { c, z, h, .. }: &Signature) -> Option<Vec<Poly>> {
        let (rho, t1) = self.decode_public_key(pk)?;
        let az = self.matrix_product(&self.expand_a(rho)?, &self.ntt_vector(z));
        let t1_hat = self.ntt_vector(&map(&t1, |t1| t1 << self.d));
        let w_approx = zip(&az, &self.scalar_product(&self.ntt(c), &t1_hat), |a, b| a - b);
        Some(zip(h, &w_approx, |h, w| self.use_hint(h == 1, w)))
    }
}

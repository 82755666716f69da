//! Key generation.

use crate::Scheme::{Draft, MlDsa, Round2, Round3, Skcn};
use crate::ring::{map, zip};
use crate::stream::Stream;
use crate::{PrivateKey, Set};

impl Set {
    /// Algorithm 6: (pk, sk). Panics where [`Set::expand_a`] finds no matrix.
    pub fn keygen(&self, seed: &[u8]) -> (Vec<u8>, Vec<u8>) {
        assert_eq!(seed.len(), self.seed_len(), "length of the seed");
        let seeds = match self.scheme {
            MlDsa => Stream::h(&[seed, &[self.k as u8, self.l as u8]]).bytes(128),
            Draft | Round3 => Stream::h(&[seed]).bytes(128),
            Round2 => seed.to_vec(),
            Skcn => Stream::h(&[seed]).bytes(96),
        };
        let (rho, sigma, key) = match self.scheme {
            MlDsa | Draft | Round3 => (&seeds[..32], &seeds[32..96], &seeds[96..]),
            Round2 => (&seeds[..32], &seeds[32..64], &seeds[64..]),
            Skcn => (&seeds[32..64], &seeds[..32], &seeds[64..]),
        };
        let a_hat = self.expand_a(rho).expect("the seed gives a matrix");
        let (s1, s2) = self.expand_s(sigma);
        let t = zip(&self.matrix_product(&a_hat, &self.ntt_vector(&s1)), &s2, |a, b| a + b);
        let t1 = map(&t, |t| self.power2round(t).0);
        let t0 = map(&t, |t| self.power2round(t).1);
        let pk = self.encode_public_key(rho, &t1);
        let (rho, key, tr) = (rho.to_vec(), key.to_vec(), self.tr(&pk));
        (pk, self.encode_private_key(&PrivateKey { rho, key, tr, s1, s2, t0 }))
    }
}

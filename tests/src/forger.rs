//! Signatures with any z and any hint.
//!
//! Under a public key with t1 = 0 the verifier's w1 does not depend on the challenge, so the matching
//! challenge can be computed for whatever z and h a test needs. Only the decoder and the norm test
//! can refuse the result.

use std::array::from_fn;

use lattisig::{Error, SignatureField};
use lattisig_reference::{Matrix, Poly, Set, Signature};

use crate::{Verdict, m_prime};

/// Signs [`Forger::MESSAGE`] with the reference, under a key with t1 = 0.
pub struct Forger {
    /// The public key.
    pub public: Vec<u8>,
    set: Set,
    a_hat: Matrix,
    mu: Vec<u8>,
}

/// A signature, and what a verifier must say of it.
pub struct Forgery {
    /// What is special about it.
    pub note: &'static str,
    /// The bytes.
    pub signature: Vec<u8>,
    /// The right verdict.
    pub verdict: Verdict,
}

impl Forger {
    /// What is signed.
    pub const MESSAGE: &[u8] = b"forged";

    /// A forger for `set`.
    pub fn new(set: Set) -> Self {
        let rho = [1; 32];
        let public = set.encode_public_key(&rho, &vec![[0; 256]; set.k]);
        let mu = set.mu(&public, &m_prime(set, Self::MESSAGE));
        Self { public, set, a_hat: set.expand_a(&rho).unwrap(), mu }
    }

    /// A z that is well within its bound.
    pub fn small_z(&self) -> Vec<Poly> {
        self.set.expand_mask(&[2; 64], 0).iter().map(|y| y.map(|y| y / 2)).collect()
    }

    /// Hints are given by their positions, counted through the whole vector.
    pub fn parts(&self, z: Vec<Poly>, hints: impl IntoIterator<Item = usize>) -> Signature {
        let set = self.set;
        let mut h = vec![[0; 256]; set.k];
        hints.into_iter().for_each(|position| h.as_flattened_mut()[position] = 1);
        let w = set.matrix_product(&self.a_hat, &set.ntt_vector(&z));
        let w1 = Vec::from_iter(w.iter().zip(&h).map(|(w, h)| from_fn(|n| set.use_hint(h[n] == 1, w[n]))));
        let (c_tilde, c) = set.challenge(&self.mu, &w1);
        Signature { c_tilde, c, z, h }
    }

    /// [`Self::parts`], encoded.
    pub fn sign(&self, z: Vec<Poly>, hints: impl IntoIterator<Item = usize>) -> Vec<u8> {
        self.set.encode_signature(&self.parts(z, hints))
    }

    /// A signature in which one coefficient of z is `value`.
    pub fn sign_with_z(&self, position: usize, value: i64) -> Vec<u8> {
        let mut z = self.small_z();
        z.as_flattened_mut()[position] = value;
        self.sign(z, [])
    }

    /// Well-encoded signatures at the edges of what is valid.
    pub fn edge_cases(&self) -> Vec<Forgery> {
        let Set { k, l, omega, .. } = self.set;
        let bound = self.set.z_bound();
        let valid = |note, signature| Forgery { note, signature, verdict: Ok(()) };
        let refused = |note, signature, error| Forgery { note, signature, verdict: Err(error) };
        let large_z = Error::MalformedSignature(SignatureField::Z);

        let mut lost_hint = self.parts(self.small_z(), [256 * k - 1]);
        lost_hint.h[k - 1][255] = 0;
        let extremes = Vec::from_iter((0..l).map(|j| [if j % 2 == 0 { bound - 1 } else { 1 - bound }; 256]));
        vec![
            valid("z is 0, so each of omega hints meets r0 = 0 and wraps", self.sign(vec![[0; 256]; l], 0..omega)),
            valid("omega hints, all in the last polynomial", self.sign(self.small_z(), 256 * k - omega..256 * k)),
            valid("one hint in each polynomial, at 0", self.sign(self.small_z(), (0..k).map(|i| 256 * i))),
            valid("no hint, and all of z one below the bound", self.sign(extremes, [])),
            refused("the first coefficient of z is the bound", self.sign_with_z(0, bound), large_z),
            refused("the last coefficient of z is minus the bound", self.sign_with_z(256 * l - 1, -bound), large_z),
            refused("the last hint is lost", self.set.encode_signature(&lost_hint), Error::InvalidSignature),
        ]
    }
}

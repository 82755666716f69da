//! The signer of every experiment: the reference's steps around a faster NTT, stopping at the
//! first test that fails, with a choice of mask and of how early to test.

use crate::mask::Mask;
use crate::ntt::Ntt;
use crate::options::Generator;
use lattisig_reference::{self as reference, Poly, Randomness, Rejection, Scheme, Set, Signature, norm};
use rand::{Rng, RngExt, SeedableRng};
use std::array::from_fn;

/// How much of z, r0 or c·t0 is computed before its norm is tested.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Evaluation {
    /// All of z and r0, as the pseudocode is printed
    Pseudocode,
    /// All of one vector
    WholeVector,
    /// One polynomial
    #[value(skip)]
    Early,
}

pub type Message = [u8; 32];

pub struct Signer {
    pub pk: Vec<u8>,
    pub key: reference::Signer,
    ntt: Ntt,
}

pub struct Signed {
    pub signature: Signature,
    /// The first test that each earlier attempt failed.
    pub rejections: Vec<Rejection>,
}

impl Signed {
    pub fn attempts(&self) -> usize {
        self.rejections.len() + 1
    }
}

impl Signer {
    pub fn generate(set: &Set, generator: &mut Generator) -> Self {
        let mut seed = vec![0; set.seed_len()];
        generator.fill_bytes(&mut seed);
        let (pk, sk) = set.keygen(&seed);
        Self { pk, key: set.signer(&sk), ntt: Ntt::new(set) }
    }

    /// Deterministic. With the standard mask it makes the reference's signature.
    pub fn sign(&self, message: &Message, mask: Mask, evaluation: Evaluation) -> Signed {
        let set = &self.key.set;
        let mu = self.key.mu(message);
        let mask_seed = self.key.mask_seed(&mu, Randomness::Deterministic);
        let mut thinning = Generator::from_seed(*mask_seed.last_chunk().expect("ρ′ has 48 bytes or more"));
        let mut rejections = Vec::new();
        loop {
            let mut y = set.expand_mask(&mask_seed, rejections.len());
            if mask != Mask::STANDARD {
                mask.thin(set, &mut y, &mut thinning);
            }
            match self.attempt(&mu, &y, evaluation) {
                Ok(signature) => {
                    return Signed { signature, rejections };
                }
                Err(reason) => rejections.push(reason),
            }
        }
    }

    /// A signature of a random message.
    pub fn sign_any(&self, mask: Mask, generator: &mut Generator) -> Signed {
        self.sign(&generator.random(), mask, Evaluation::Early)
    }

    fn attempt(&self, mu: &[u8], y: &[Poly], evaluation: Evaluation) -> Result<Signature, Rejection> {
        let Self { key, ntt, .. } = self;
        let set = &key.set;
        let y_hat: Vec<Poly> = y.iter().map(|y| ntt.forward(y)).collect();
        let w: Vec<Poly> = key.a_hat.iter().map(|row| ntt.dot(row, &y_hat)).collect();
        let split = |w: &Poly| {
            let parts = w.map(|w| set.decompose(w));
            (parts.map(|part| part.0), parts.map(|part| part.1))
        };
        let (w1, w0): (Vec<Poly>, Vec<Poly>) = w.iter().map(split).unzip();
        let (c_tilde, c) = set.challenge(mu, &w1);
        let c_hat = [ntt.forward(&c)];
        let times_c = |v_hat: &[Poly], i: usize| ntt.dot(&c_hat, &v_hat[i..=i]);

        let z = evaluation.bounded(set.l, set.z_bound(), |i| add(&y[i], 1, &times_c(&key.s1_hat, i)));
        if z.is_none() && evaluation != Evaluation::Pseudocode {
            return Err(Rejection::Z);
        }

        // While ‖c·s2‖ ≤ β, testing w0 − c·s2 is the same as testing r0 and r1 = w1.
        let scale = if set.scheme == Scheme::Skcn { 8 } else { 1 };
        let r0 = evaluation.bounded(set.k, set.r0_bound(), |i| add(&w0[i], -scale, &times_c(&key.s2_hat, i)));
        let (z, r0) = (z.ok_or(Rejection::Z)?, r0.ok_or(Rejection::R0)?);

        let ct0 = evaluation.bounded(set.k, set.gamma2, |i| times_c(&key.t0_hat, i));
        let ct0 = ct0.ok_or(Rejection::Ct0)?;

        let hint = |i: usize, n: usize| {
            let cs2 = (w0[i][n] - r0[i][n]) / scale;
            i64::from(set.high_bits(w[i][n] - cs2 + ct0[i][n]) != w1[i][n])
        };
        let h: Vec<Poly> = (0..set.k).map(|i| from_fn(|n| hint(i, n))).collect();
        if h.as_flattened().iter().sum::<i64>() > set.omega as i64 {
            return Err(Rejection::Hints);
        }
        Ok(Signature { c_tilde, c, z, h })
    }
}

/// a + factor·b.
fn add(a: &Poly, factor: i64, b: &Poly) -> Poly {
    from_fn(|n| a[n] + factor * b[n])
}

impl Evaluation {
    /// The vector of `len` polynomials, if its norm is below `bound`.
    fn bounded(self, len: usize, bound: i64, mut polynomial: impl FnMut(usize) -> Poly) -> Option<Vec<Poly>> {
        let step = if self == Self::Early { 1 } else { len };
        let mut vector = Vec::with_capacity(len);
        for start in (0..len).step_by(step) {
            vector.extend((start..start + step).map(&mut polynomial));
            if norm(&vector[start..]) >= bound {
                return None;
            }
        }
        Some(vector)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Seed;
    use lattisig_reference::SETS;

    #[test]
    fn it_signs_and_restarts_as_the_reference_does() {
        for (index, set) in SETS.iter().enumerate() {
            let mut generator = Seed { seed: 1 }.generator(index);
            let signer = Signer::generate(set, &mut generator);
            for evaluation in [Evaluation::Pseudocode, Evaluation::WholeVector, Evaluation::Early].repeat(3) {
                let message = generator.random();
                let signed = signer.sign(&message, Mask::STANDARD, evaluation);
                let mu = signer.key.mu(&message);
                let mut literal = signer.key.attempts(&mu, Randomness::Deterministic);
                for reason in signed.rejections {
                    assert_eq!(literal.next().unwrap().rejections[0], reason, "{}", set.name);
                }
                let accepted = literal.next().unwrap();
                assert_eq!((accepted.signature, accepted.rejections), (signed.signature, vec![]));
            }
        }
    }

    #[test]
    fn early_evaluation_stops_at_the_first_bad_polynomial() {
        for (evaluation, expected) in [(Evaluation::Early, 2), (Evaluation::WholeVector, 5)] {
            let mut computed = 0;
            let vector = evaluation.bounded(5, 1, |i| {
                computed += 1;
                [i as i64; 256]
            });
            assert_eq!((vector, computed), (None, expected));
        }
    }
}

//! Signing, whole and one attempt at a time.

use crate::Scheme::{Draft, MlDsa, Round2, Round3, Skcn};
use crate::ring::{map, zip};
use crate::stream::Stream;
use crate::{Matrix, Poly, PrivateKey, Set, Signature, norm};

/// Where the mask seed ρ′ comes from.
#[derive(Clone, Copy, Debug)]
pub enum Randomness<'a> {
    /// The scheme's deterministic rule.
    Deterministic,
    /// H(K ‖ rnd ‖ μ): the rule of FIPS 204, which lattisig applies to every scheme.
    Hedged(&'a [u8; 32]),
    /// ρ′ itself: the randomized form of rounds 2 and 3.1.
    MaskSeed(&'a [u8]),
}

/// A test that an attempt can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// ‖z‖ reaches [`Set::z_bound`].
    Z,
    /// ‖r0‖ reaches [`Set::r0_bound`].
    R0,
    /// r1 ≠ w1. Only round 2 and SKCN test it, because their β is below τ·η.
    R1,
    /// ‖c·t0‖ reaches γ2.
    Ct0,
    /// There are more than ω hint bits.
    Hints,
}

/// Every value of one pass through the loop of Algorithm 7. `w` is in [0, q); the products and
/// `r0` are centred.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The mask.
    pub y: Vec<Poly>,
    /// A·y.
    pub w: Vec<Poly>,
    /// The high part of w.
    pub w1: Vec<Poly>,
    /// c·s1.
    pub cs1: Vec<Poly>,
    /// c·s2.
    pub cs2: Vec<Poly>,
    /// c·t0.
    pub ct0: Vec<Poly>,
    /// The high part of w − c·s2.
    pub r1: Vec<Poly>,
    /// The low part of w − c·s2.
    pub r0: Vec<Poly>,
    /// c̃, c, z and h, whether or not they may be released. See [`Set::encode_signature`].
    pub signature: Signature,
    /// Every test that failed, in the order of [`Rejection`]; empty if the attempt is accepted.
    pub rejections: Vec<Rejection>,
}

/// A private key after lines 1 to 5 of Algorithm 7.
#[derive(Clone, Debug)]
pub struct Signer {
    /// The parameter set.
    pub set: Set,
    /// The decoded key.
    pub sk: PrivateKey,
    /// Â.
    pub a_hat: Matrix,
    /// NTT(s1).
    pub s1_hat: Vec<Poly>,
    /// NTT(s2).
    pub s2_hat: Vec<Poly>,
    /// NTT(t0).
    pub t0_hat: Vec<Poly>,
}

impl Set {
    /// Algorithm 7.
    pub fn sign(&self, sk: &[u8], m_prime: &[u8], randomness: Randomness) -> Vec<u8> {
        let signer = self.signer(sk);
        signer.sign_mu(&signer.mu(m_prime), randomness)
    }

    /// Lines 1 to 5 of Algorithm 7.
    pub fn signer(&self, sk: &[u8]) -> Signer {
        let sk = self.decode_private_key(sk);
        Signer {
            set: *self,
            a_hat: self.expand_a(&sk.rho).expect("the key has a matrix"),
            s1_hat: self.ntt_vector(&sk.s1),
            s2_hat: self.ntt_vector(&sk.s2),
            t0_hat: self.ntt_vector(&sk.t0),
            sk,
        }
    }
}

impl Signer {
    /// Line 6.
    pub fn mu(&self, m_prime: &[u8]) -> Vec<u8> {
        self.set.mu_from_tr(&self.sk.tr, m_prime)
    }

    /// Line 7.
    pub fn mask_seed(&self, mu: &[u8], randomness: Randomness) -> Vec<u8> {
        let key = &self.sk.key[..];
        let hash = |rnd: &[u8]| Stream::h(&[key, rnd, mu]).bytes(self.set.mask_seed_len());
        match (randomness, self.set.scheme) {
            (Randomness::Deterministic, MlDsa | Draft) => hash(&[0; 32]),
            (Randomness::Deterministic, Round3 | Round2) => hash(&[]),
            (Randomness::Deterministic, Skcn) => [key, mu].concat(),
            (Randomness::Hedged(rnd), _) => hash(rnd),
            (Randomness::MaskSeed(seed), _) => seed.to_vec(),
        }
    }

    /// Lines 7 to 34.
    pub fn sign_mu(&self, mu: &[u8], randomness: Randomness) -> Vec<u8> {
        let accepted = self.attempts(mu, randomness).find(|a| a.rejections.is_empty());
        self.set.encode_signature(&accepted.expect("attempts are endless").signature)
    }

    /// Attempt 0, 1, … without end. The signature is the first that nothing rejects.
    pub fn attempts(&self, mu: &[u8], randomness: Randomness) -> impl Iterator<Item = Attempt> {
        let mask_seed = self.mask_seed(mu, randomness);
        (0..).map(move |a| self.attempt(mu, self.set.expand_mask(&mask_seed, a)))
    }

    /// Lines 12 to 28 on the caller's mask, carried to the end even after a test has failed.
    pub fn attempt(&self, mu: &[u8], y: Vec<Poly>) -> Attempt {
        let set = &self.set;
        let w = set.matrix_product(&self.a_hat, &set.ntt_vector(&y));
        let w1 = map(&w, |w| set.high_bits(w));
        let (c_tilde, c) = set.challenge(mu, &w1);
        let c_hat = set.ntt(&c);
        let cs1 = set.scalar_product(&c_hat, &self.s1_hat);
        let cs2 = set.scalar_product(&c_hat, &self.s2_hat);
        let ct0 = set.scalar_product(&c_hat, &self.t0_hat);
        let z = zip(&y, &cs1, |y, cs1| y + cs1);
        let r = zip(&w, &cs2, |w, cs2| w - cs2);
        let r1 = map(&r, |r| set.high_bits(r));
        let r0 = map(&r, |r| set.low_bits(r));
        let h = zip(&ct0, &r, |ct0, r| set.make_hint(-ct0, r + ct0).into());

        let tests = [
            (Rejection::Z, norm(&z) >= set.z_bound()),
            (Rejection::R0, norm(&r0) >= set.r0_bound()),
            (Rejection::R1, matches!(set.scheme, Round2 | Skcn) && r1 != w1),
            (Rejection::Ct0, norm(&ct0) >= set.gamma2),
            (Rejection::Hints, h.as_flattened().iter().sum::<i64>() > set.omega as i64),
        ];
        let rejections = tests.iter().filter(|test| test.1).map(|test| test.0).collect();
        let signature = Signature { c_tilde, c, z, h };
        Attempt { y, w, w1, cs1, cs2, ct0, r1, r0, signature, rejections }
    }

    /// A signature in which coefficient `position` of z, counted through the whole vector, is
    /// `value`, and which passes every test that this coefficient does not decide.
    ///
    /// It sets that coefficient of y and waits for a challenge that leaves it alone, which takes
    /// some hundreds of attempts.
    pub fn sign_with_z(&self, m_prime: &[u8], position: usize, value: i64) -> Vec<u8> {
        let mu = self.mu(m_prime);
        let mask_seed = self.mask_seed(&mu, Randomness::Deterministic);
        let crafted = (0..).find_map(|a| {
            // Halving y keeps every other coefficient of z far from the bound.
            let mut y = map(&self.set.expand_mask(&mask_seed, a), |y| y / 2);
            y.as_flattened_mut()[position] = value;
            let attempt = self.attempt(&mu, y);
            let unmoved = attempt.cs1.as_flattened()[position] == 0;
            (unmoved && matches!(attempt.rejections[..], [] | [Rejection::Z])).then_some(attempt)
        });
        self.set.encode_signature(&crafted.expect("attempts are endless").signature)
    }
}

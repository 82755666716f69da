//! The secrets of a script, computed by the reference, in the forms that the library holds them in.

use std::collections::{HashMap, HashSet};

use lattisig_evidence::{MESSAGE, Secrets};
use lattisig_reference::{Poly, Randomness, Scheme, Set, pure_message};
use sha2::{Sha256, Sha512};
use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::messages::TOKEN;

pub struct Needles {
    /// Every 8 bytes in a row of the secret strings: what one register holds.
    strings: HashMap<[u8; 8], &'static str>,
    /// Every 8 coefficients in a row of the secret polynomials, mod q: what one vector holds.
    coefficients: HashMap<[i64; 8], &'static str>,
    q: i64,
}

impl Needles {
    /// The secret message, and its digests for HashML-DSA and the composites.
    pub fn of_message() -> Self {
        let mut needles = Self { strings: HashMap::new(), coefficients: HashMap::new(), q: 1 };
        let mut shaken = [0; 64];
        Shake256::digest_xof(TOKEN, &mut shaken);
        needles.add_string("the message", TOKEN);
        for digest in [&<Sha256 as sha2::Digest>::digest(TOKEN)[..], &<Sha512 as sha2::Digest>::digest(TOKEN), &shaken]
        {
            needles.add_string("the digest of the message", digest);
        }
        needles
    }

    /// Those, and the secrets of a key of `set`.
    pub fn new(set: &Set, secrets: &Secrets) -> Self {
        let mut needles = Self { q: set.q, ..Self::of_message() };
        let seed = &secrets.seed[..set.seed_len()];
        let signer = set.signer(&set.keygen(seed).1);
        let key = &signer.sk;
        let mu_of =
            |text: &[u8]| signer.mu(&if set.scheme == Scheme::MlDsa { pure_message(&[], text) } else { text.to_vec() });
        let mu = mu_of(MESSAGE);
        needles.add_string("μ", &mu_of(TOKEN));

        let sigma = secret_seed(set, seed);
        assert_eq!(set.expand_s(&sigma).0, key.s1);
        needles.add_string("the seed", seed);
        needles.add_string("the seed of s1 and s2", &sigma);
        needles.add_string("the signing randomness", &secrets.rnd);
        needles.add_string("the expanded key", &set.encode_private_key(key));

        for randomness in [Randomness::Deterministic, Randomness::Hedged(&secrets.rnd)] {
            needles.add_string("the seed of the masks", &signer.mask_seed(&mu, randomness));
            for attempt in signer.attempts(&mu, randomness) {
                needles.add_vector("a mask", &attempt.y);
                needles.add_vector("a transformed mask", &set.ntt_vector(&attempt.y));
                needles.add_vector("w", &attempt.w);
                needles.add_vector("a product with c", &[attempt.cs1, attempt.cs2, attempt.ct0].concat());
                if attempt.rejections.is_empty() {
                    break;
                }
                needles.add_vector("a rejected z", &attempt.signature.z);
            }
        }
        let s = [&key.s1[..], &key.s2].concat();
        needles.add_vector("s1 or s2", &s);
        needles.add_vector("t0", &key.t0);
        needles.add_vector("a transformed secret", &[&signer.s1_hat[..], &signer.t0_hat].concat());
        needles.add_string("prepared s1 or s2", &Vec::from_iter(s.as_flattened().iter().map(|s| (set.eta + s) as u8)));
        needles.add_string("K", &key.key);

        // Some of the strings above hold these, which are public.
        let public = [&key.rho, &key.tr, &mu].into_iter().flat_map(|public| public.array_windows::<4>());
        let public: HashSet<&[u8]> = public.map(|window| &window[..]).collect();
        needles.strings.retain(|needle, _| !public.contains(&needle[..4]) && !public.contains(&needle[4..]));
        needles
    }

    fn add_string(&mut self, name: &'static str, bytes: &[u8]) {
        self.strings.extend(bytes.array_windows().filter(|window| is_telling(window)).map(|&window| (window, name)));
    }

    fn add_vector(&mut self, name: &'static str, vector: &[Poly]) {
        let windows = vector.iter().flat_map(|poly| poly.array_windows()).filter(|window| is_telling(window));
        self.coefficients.extend(windows.map(|window| (window.map(|value| value.rem_euclid(self.q)), name)));
    }

    /// The names of the secrets that `memory` holds a piece of.
    pub fn in_memory(&self, memory: &[u8]) -> impl Iterator<Item = &'static str> {
        let residue = |&word| i64::from(i32::from_ne_bytes(word)).rem_euclid(self.q);
        let residues: Vec<i64> = memory.as_chunks().0.iter().map(residue).collect();
        let strings = memory.array_windows().filter_map(|window| self.strings.get(window));
        let coefficients = residues.array_windows().filter_map(|window| self.coefficients.get(window));
        strings.chain(coefficients).copied().collect::<HashSet<_>>().into_iter()
    }
}

/// Runs of a few small values turn up in any memory.
fn is_telling<T: Ord + Copy>(window: &[T; 8]) -> bool {
    let mut sorted = *window;
    sorted.sort_unstable();
    sorted.chunk_by(T::eq).count() >= 5
}

/// ρ′ of FIPS 204, Algorithm 6, which the reference does not hand out.
fn secret_seed(set: &Set, seed: &[u8]) -> Vec<u8> {
    let hashed = |suffix: &[u8]| {
        let mut bytes = vec![0; 96];
        Shake256::default().chain(seed).chain(suffix).finalize_xof().read(&mut bytes);
        bytes
    };
    match set.scheme {
        Scheme::MlDsa => hashed(&[set.k as u8, set.l as u8])[32..].to_vec(),
        Scheme::Draft | Scheme::Round3 => hashed(&[])[32..].to_vec(),
        Scheme::Round2 => seed[32..64].to_vec(),
        Scheme::Skcn => hashed(&[])[..32].to_vec(),
    }
}

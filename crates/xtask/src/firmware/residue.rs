//! Two checks of the stack that a call left behind: it holds no 32-bit word of a secret, and no
//! function went deeper than the wipe.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use keccak::Keccak;
use lattisig_reference::{Randomness, Scheme, Set, Signer};

/// The rate of SHAKE-256, in bytes.
const RATE: usize = 136;

/// Catches what a search cannot recognise, such as a spilled coefficient: the bottom of the stack
/// must be zeros, but for the few registers that `memset` itself saved while it wiped.
pub fn check_wipe_is_deepest(dead_stack: &[u8]) -> Result<()> {
    const BOTTOM_WORDS: usize = 128;
    const MEMSET_WORDS: usize = 8;
    let left = dead_stack.as_chunks().0.iter().take(BOTTOM_WORDS).filter(|&&word| word != [0; 4]).count();
    ensure!(left <= MEMSET_WORDS, "{left} of the deepest {BOTTOM_WORDS} words of the stack were not wiped");
    Ok(())
}

/// The name of the secret that each word belongs to.
pub struct Secrets(HashMap<[u8; 4], &'static str>);

impl Secrets {
    /// The secrets of making a key from `seed`, and of `attempts` at signing `m_prime` with it.
    pub fn new(signer: &Signer, seed: &[u8], private: &[u8], rnd: &[u8; 32], m_prime: &[u8], attempts: usize) -> Self {
        let (set, key) = (&signer.set, &signer.sk);
        let mut secrets = Self(HashMap::new());

        let mu = &signer.mu(m_prime)[..];
        let squeezed = secrets.add_shake("the Keccak state that yields μ", &[&key.tr, m_prime].concat(), 1);
        assert!(squeezed.starts_with(mu), "the states searched for are those of the message");
        secrets.add("μ", mu);
        secrets.add("the message", m_prime);

        let dimensions = if set.scheme == Scheme::MlDsa { &[set.k as u8, set.l as u8][..] } else { &[] };
        let expanded = secrets.add_shake("the Keccak state that expands the seed", &[seed, dimensions].concat(), 1);
        if let Scheme::MlDsa | Scheme::Draft | Scheme::Round3 = set.scheme {
            assert_eq!(expanded[96..128], key.key, "the states searched for are those of key generation");
            let rho_prime = &expanded[32..96];
            secrets.add_streams(set, "a Keccak state of s1 or s2", rho_prime, set.k + set.l, 3);
            secrets.add("ρ′", rho_prime);
        }

        let mask_seed = signer.mask_seed(mu, Randomness::Hedged(rnd));
        let squeezed = secrets.add_shake("the Keccak state that yields ρ″", &[&key.key, &rnd[..], mu].concat(), 1);
        assert!(squeezed.starts_with(&mask_seed), "the states searched for are those of signing");
        secrets.add_streams(set, "a Keccak state of y", &mask_seed, attempts * set.l, 6);

        secrets.add("the private key", private);
        secrets.add("ρ″", &mask_seed);
        secrets.add("the seed", seed);
        secrets.add("K", &key.key);
        secrets.except(&key.rho).except(&key.tr)
    }

    /// Leaves out the words that are also in `public`. Where c·s1 is zero, z shows a word of y.
    pub fn except(mut self, public: &[u8]) -> Self {
        for word in public.windows(4) {
            self.0.remove(word);
        }
        self
    }

    pub fn search(&self, dead_stack: &[u8]) -> Result<()> {
        // Byte arrays lie at any alignment.
        for (at, word) in dead_stack.windows(4).enumerate() {
            if let Some(name) = self.0.get(word) {
                bail!("a word of {name} is left {} bytes down the dead stack", dead_stack.len() - at);
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &'static str, bytes: &[u8]) {
        // Words with zero bytes would match counters and addresses.
        let words = bytes.as_chunks().0.iter().filter(|word| !word.contains(&0));
        self.0.extend(words.map(|&word| (word, name)));
    }

    fn add_streams(&mut self, set: &Set, name: &'static str, seed: &[u8], count: usize, blocks: usize) {
        // The AES sets never compute these states, so a match could only be chance.
        if set.aes {
            return;
        }
        for nonce in 0..count as u16 {
            self.add_shake(name, &[seed, &nonce.to_le_bytes()].concat(), blocks);
        }
    }

    /// Adds the states of SHAKE-256 before and after the last round of each permutation, and returns
    /// the last of them. Takes less than a block of `input`.
    fn add_shake(&mut self, name: &'static str, input: &[u8], blocks: usize) -> Vec<u8> {
        let mut bytes = [input, &[0x1f]].concat();
        bytes.resize(200, 0);
        bytes[RATE - 1] ^= 0x80;
        let mut state: [u64; 25] = std::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]));
        for round in (0..24).cycle().take(24 * blocks) {
            // Keccak-p with one round is round 23, which differs from the others by its constant.
            Keccak::new().with_p1600::<1>(|last_round| last_round(&mut state));
            state[0] ^= round_constant(23) ^ round_constant(round);
            if round >= 22 {
                bytes = state.map(u64::to_le_bytes).concat();
                self.add(name, &bytes);
            }
        }
        bytes
    }
}

/// FIPS 202, Algorithms 5 and 6.
fn round_constant(round: usize) -> u64 {
    let registers = std::iter::successors(Some(1u8), |r| Some((r << 1) ^ ((r >> 7) * 0x71)));
    registers.skip(7 * round).zip(0..7).map(|(r, j)| u64::from(r & 1) << ((1 << j) - 1)).sum()
}

#[cfg(test)]
mod tests {
    use lattisig_reference::SETS;

    use super::*;

    #[test]
    fn one_word_of_a_secret_is_found_at_any_alignment() {
        let (seed, rnd, message) = ([0x5a; 32], [1; 32], b"a token");
        let (_, private) = SETS[0].keygen(&seed);
        let signer = SETS[0].signer(&private);
        let secrets = Secrets::new(&signer, &seed, &private, &rnd, message, 1);
        let mu = signer.mu(message);
        let mask_seed = signer.mask_seed(&mu, Randomness::Hedged(&rnd));
        for (name, secret) in
            [("the seed", &seed[..]), ("K", &signer.sk.key), ("ρ″", &mask_seed), ("μ", &mu), ("the message", message)]
        {
            let error = secrets.search(&[&[0; 3], &secret[..4], &[0; 8]].concat()).unwrap_err();
            assert_eq!(error.to_string(), format!("a word of {name} is left 12 bytes down the dead stack"));
        }
        secrets.search(&[&signer.sk.rho[..], &signer.sk.tr].concat()).unwrap();
    }

    #[test]
    fn a_frame_below_the_wipe_is_found() {
        let stack = |below| [vec![1; below], vec![0; 1000], vec![1; 100]].concat();
        assert!(check_wipe_is_deepest(&stack(8)).is_ok());
        assert!(check_wipe_is_deepest(&stack(36)).is_err());
        assert!(check_wipe_is_deepest(&[1; 1000]).is_err());
    }
}

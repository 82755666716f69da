//! The 100 records that NIST's PQCgenKAT_sign writes, for all sets. `kats/README.md` has the
//! procedure.

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use hex::encode_upper;
use lattisig::{Backend, Randomness};
use lattisig_reference::{SETS, Scheme};
use lattisig_tests::{Input, Path, Route, Secret};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::json::kat;

/// CTR_DRBG of SP 800-90A, with AES-256 and no derivation function.
#[derive(Default)]
struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    fn new(seed: &[u8]) -> Self {
        let mut drbg = Self::default();
        drbg.update(seed);
        drbg
    }

    fn blocks(&mut self, len: usize) -> Vec<u8> {
        let cipher = Aes256::new(&self.key.into());
        let blocks = std::iter::repeat_with(|| {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            block
        });
        blocks.flatten().take(len).collect()
    }

    fn update(&mut self, data: &[u8]) {
        let mut state = self.blocks(48);
        state.iter_mut().zip(data).for_each(|(state, data)| *state ^= data);
        self.key = *state.first_chunk().unwrap();
        self.counter = u128::from_be_bytes(*state.last_chunk().unwrap());
    }

    fn draw(&mut self, len: usize) -> Vec<u8> {
        let bytes = self.blocks(len);
        self.update(&[]);
        bytes
    }
}

fn records(path: &Path, randomized: bool) -> impl Iterator<Item = String> {
    let mut outer = Drbg::new(&Vec::from_iter(0..48));
    (0..100).map(move |count| {
        let (seed, message) = (outer.draw(48), outer.draw(33 * (count + 1)));
        let mut inner = Drbg::new(&seed);
        let xi = inner.draw(path.set.seed_len());
        let drawn = inner.draw(if path.is_ml_dsa() { 32 } else { path.set.mask_seed_len() });
        let randomness = match (randomized, path.is_ml_dsa()) {
            (false, _) => Randomness::Deterministic,
            (true, true) => Randomness::Hedged(drawn[..].try_into().unwrap()),
            (true, false) => Randomness::MaskSeed(&drawn),
        };
        let keys = path.keys(Secret::Seed(&xi)).unwrap();
        let signature = path.sign(Secret::Seed(&xi), Input::Plain(&message), randomness).unwrap();
        assert_eq!(path.verify(&keys.public, Input::Plain(&message), &signature), Ok(()), "{path}: record {count}");

        let (mlen, smlen) = (message.len(), signature.len() + message.len());
        let [seed, msg, pk, sk, sig] = [seed, message, keys.public, keys.private, signature].map(encode_upper);
        format!(
            "count = {count}\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\nsk = {sk}\n\
             smlen = {smlen}\nsm = {sig}{msg}\n"
        )
    })
}

/// Gives `check` each set on `route`, whether to randomize, and the digests.
fn for_each_digest(route: Route, check: impl Fn(&Path, bool, &Value)) {
    let digests = kat!("nist-records.json");
    for set in SETS {
        let path = Path::new(set, route);
        check(&path, false, &digests[set.name]["deterministic"]);
        // The code that gave their digests has no randomized signer.
        if !matches!(set.scheme, Scheme::Draft | Scheme::Skcn) {
            check(&path, true, &digests[set.name]["randomized"]);
        }
    }
}

fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn check_whole_files(route: Route) {
    for_each_digest(route, |path, randomized, digests| {
        let records = Vec::from_iter(records(path, randomized)).join("\n");
        let heading = path.set.name.trim_end_matches("-R2").trim_end_matches("-R3");
        assert_eq!(digests["records"], sha256(&records), "{path}, randomized: {randomized}");
        assert_eq!(digests["file"], sha256(&format!("# {heading}\n\n{records}\n")), "{path}");
    });
}

#[test]
fn the_first_record_on_every_route() {
    for route in Route::all() {
        for_each_digest(route, |path, randomized, digests| {
            let first = records(path, randomized).next().unwrap();
            assert_eq!(digests["first"], sha256(&first), "{path}, randomized: {randomized}");
        });
    }
}

#[test]
fn all_records_on_the_portable_backend() {
    check_whole_files(Route::Plain(Backend::PORTABLE));
}

/// The other tests loop over the backends that this CPU runs. These show which those are: see `build.rs`.
macro_rules! on_backends {
    ($arch:literal: $($module:ident = $name:literal),*) => {$(
        #[cfg(target_arch = $arch)]
        mod $module {
            use super::*;

            fn backend() -> Option<Backend> {
                Backend::available().find(|backend| backend.name() == $name)
            }

            #[test]
            #[cfg(runs = $name)]
            fn all_records() {
                check_whole_files(Route::Plain(backend().expect("the CPU that built this test runs it")));
            }

            #[test]
            #[cfg(not(runs = $name))]
            #[ignore = "this CPU cannot run that backend, so no test covers it"]
            fn is_not_on_this_cpu() {
                assert_eq!(backend(), None);
            }
        }
    )*};
}
on_backends!("x86_64": avx2 = "AVX2", avx2_vl = "AVX2+VL", avx512 = "AVX-512");
on_backends!("aarch64": neon = "NEON", neon_sha3 = "NEON+SHA3");

#[test]
#[ignore = "slow"]
fn all_records_in_low_memory() {
    check_whole_files(Route::LowMemory);
}

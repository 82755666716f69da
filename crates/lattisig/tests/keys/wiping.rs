//! Looks through the process's memory for secrets that a key left behind.

use std::convert::Infallible;
use std::fs::{self, File};
use std::hint::black_box;
use std::os::unix::fs::FileExt;
use std::sync::mpsc;
use std::thread;

use lattisig::pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding};
use lattisig::signature::Signer;
use lattisig::signature::rand_core::{TryCryptoRng, TryRng, utils};
use lattisig::{Algorithm, AnySigningKey, Encoding, KeyFile, PrivateKeyForm, Zeroizing};

use crate::support::whole;

/// Sixteen bytes of a secret, inverted so that they are not a copy of it.
type Needle = [u8; 16];

/// The way that a raw key takes through `KeyFile` may depend on its bytes. This gives keys that start with
/// `first`.
struct Lookalike {
    first: Option<u8>,
    state: u32,
}

impl TryRng for Lookalike {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for byte in bytes {
            self.state = self.state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *byte = self.first.take().unwrap_or(black_box(self.state >> 24) as u8);
        }
        Ok(())
    }
}

impl TryCryptoRng for Lookalike {}

/// Runs `work` on a new key, drops the key, and tells whether a part of it is still in writable memory.
fn leaves_a_trace(algorithm: Algorithm, first: u8, work: fn(&AnySigningKey)) -> bool {
    let (send_needles, needles) = mpsc::channel();
    let (_searching, searched) = mpsc::channel::<()>();
    thread::spawn(move || {
        let mut rng = Lookalike { first: Some(first), state: first.into() };
        let key = AnySigningKey::generate_with_rng(algorithm, &mut rng).unwrap();
        // The end of the seed, since the allocator overwrites the start of what is freed; and a part of
        // K or of the traditional key.
        let secrets = [&key.as_bytes()[16..], &whole(&key)[48..]];
        let inverted = secrets.map(|secret| std::array::from_fn(|index| !black_box(secret[index])));
        work(&key);
        drop(key);
        send_needles.send(inverted).unwrap();
        // A thread that ends gives its stack back.
        searched.recv()
    });
    is_in_memory(&needles.recv().unwrap())
}

fn is_in_memory(needles: &[Needle; 2]) -> bool {
    let memory = File::open("/proc/self/mem").unwrap();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    maps.lines().filter_map(|line| line.split_once(" rw")?.0.split_once('-')).any(|(start, end)| {
        let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
        let mut region = Zeroizing::new(vec![0; (end - start) as usize]);
        // Another test may have unmapped it since.
        let len = memory.read_at(&mut region, start).unwrap_or(0);
        let is_at =
            |window: &[u8], needle: &Needle| window.iter().zip(needle).all(|(byte, inverse)| byte ^ inverse == 0xff);
        region[..len].windows(16).any(|window| needles.iter().any(|needle| is_at(window, needle)))
    })
}

fn use_every_way(key: &AnySigningKey) {
    key.clone().sign(b"message");
    AnySigningKey::from_pkcs8_pem(&key.to_pkcs8_pem(LineEnding::LF).unwrap()).unwrap();
    for encoding in [Encoding::Pem, Encoding::Der, Encoding::Jwk, Encoding::Cose, Encoding::Raw] {
        for form in [PrivateKeyForm::Seed, PrivateKeyForm::Both, PrivateKeyForm::OqsKeyPair] {
            if let Ok(file) = key.encode_as(encoding, form) {
                KeyFile::parse_with(Some(encoding).filter(|it| *it == Encoding::Raw), Some(key.algorithm()), &file)
                    .unwrap();
            }
        }
    }
}

/// A refusal comes early, so no later work overwrites what the parsers left.
fn be_refused(key: &AnySigningKey) {
    for raw in [key.as_bytes(), whole(key)] {
        KeyFile::parse(raw).unwrap_err();
    }
}

#[test]
fn no_secret_outlives_its_key() {
    assert!(
        leaves_a_trace(Algorithm::ML_DSA_44, 0, |key| std::mem::forget(black_box(key.clone()))),
        "the search is blind"
    );
    let names = ["ML-DSA-87", "MLDSA44-Ed25519-SHA512", "MLDSA44-ECDSA-P256-SHA256", "MLDSA87-Ed448-SHAKE256"];
    for algorithm in names.into_iter().filter_map(|name| name.parse().ok()) {
        assert!(!leaves_a_trace(algorithm, 1, |_| ()), "{algorithm}, once made");
        // As JSON, DER and CBOR start.
        for first in [b'{', 0x30, 0xa4] {
            assert!(!leaves_a_trace(algorithm, first, use_every_way), "{algorithm} from {first:#x}, once used");
            assert!(!leaves_a_trace(algorithm, first, be_refused), "{algorithm} from {first:#x}, once refused");
        }
    }
}

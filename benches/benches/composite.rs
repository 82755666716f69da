//! What a composite costs over the sum of its halves: `cargo bench -p lattisig-benches --bench composite`.
//!
//! The halves are called directly, on a message representative that is already made, so hashing the
//! message counts against the composite. Signing is deterministic, so both sides make the same attempts.
//! The three calls take turns, and each figure is a median over the rounds. The excess is taken within
//! each round, so that a drift in the machine's speed cancels.

use std::hint::black_box;
use std::time::Instant;

use lattisig::composite::{self, Composite, MlDsa44Ed25519, MlDsa44P256, MlDsa65Ed25519, MlDsa65P256};
use lattisig::signature::{Signer, Verifier};
use lattisig::{Message, MlDsa, MlDsa44, MlDsa65, Randomness, SigningKey};
use sha2::{Digest, Sha256, Sha512};

const MESSAGES: usize = 32;
const ROUNDS: usize = 101;

fn main() {
    println!("| composite | operation | ML-DSA, µs | traditional, µs | composite, µs | over the sum |");
    println!("|---|---|--:|--:|--:|--:|");
    compare::<MlDsa44Ed25519, MlDsa44, Sha512, _, _>(ed25519);
    compare::<MlDsa44P256, MlDsa44, Sha256, _, _>(p256);
    compare::<MlDsa65Ed25519, MlDsa65, Sha512, _, _>(ed25519);
    compare::<MlDsa65P256, MlDsa65, Sha512, _, _>(p256);
}

/// The signer and the verifier of a traditional private key. Signatures are encoded as in RFC 10073.
struct Half<S, V>(S, V);

trait Sign: Fn(&[u8]) -> Vec<u8> {}
impl<F: Fn(&[u8]) -> Vec<u8>> Sign for F {}

trait Verify: Fn(&[u8], &[u8]) -> bool {}
impl<F: Fn(&[u8], &[u8]) -> bool> Verify for F {}

fn ed25519(private: &[u8]) -> Half<impl Sign + use<>, impl Verify + use<>> {
    let key = ed25519_dalek::SigningKey::try_from(private).unwrap();
    let public = key.verifying_key();
    Half(
        move |message: &[u8]| key.sign(message).to_bytes().into(),
        move |message: &[u8], signature: &[u8]| public.verify_strict(message, &signature.try_into().unwrap()).is_ok(),
    )
}

fn p256(private: &[u8]) -> Half<impl Sign + use<>, impl Verify + use<>> {
    use p256::ecdsa::{DerSignature, SigningKey};

    let key = SigningKey::from(p256::SecretKey::from_sec1_der(private).unwrap());
    let public = *key.verifying_key();
    Half(
        move |message: &[u8]| Signer::<DerSignature>::sign(&key, message).as_bytes().into(),
        move |message: &[u8], signature: &[u8]| {
            public.verify(message, &DerSignature::from_bytes(signature).unwrap()).is_ok()
        },
    )
}

fn compare<C: Composite, P: MlDsa, D: Digest, S: Sign, V: Verify>(load: fn(&[u8]) -> Half<S, V>) {
    let key = composite::SigningKey::<C>::generate().unwrap();
    let (seed, traditional) = key.as_bytes().split_at(P::SEED_LEN);
    let (ml_dsa, Half(sign, verify)) = (SigningKey::<P>::from_seed(seed).unwrap(), load(traditional));
    let (signer, ml_dsa_signer) = (key.prepare(), ml_dsa.prepare());
    let (verifier, ml_dsa_verifier) = (key.verifying_key().prepare(), ml_dsa.verifying_key().prepare());

    let label = format!("COMPSIG-{}", C::NAME).into_bytes();
    let messages = Vec::from_iter((0..MESSAGES).map(|i| [i as u8; 32]));
    let represent = |message| [b"CompositeAlgorithmSignatures2025", &label[..], &[0], &D::digest(message)].concat();
    let primes = Vec::from_iter(messages.iter().map(represent));
    let bound = |i: usize| Message::with_context(&primes[i], &label).unwrap();

    let wholes = Vec::from_iter(messages.iter().map(|message| key.sign_deterministic(message).unwrap()));
    let firsts =
        Vec::from_iter((0..MESSAGES).map(|i| ml_dsa.sign_message_with(&bound(i), Randomness::Deterministic).unwrap()));
    let seconds = Vec::from_iter(primes.iter().map(|prime| sign(prime)));
    assert!((0..MESSAGES).all(|i| wholes[i].as_bytes() == [firsts[i].as_bytes(), &seconds[i]].concat()));

    let sign_second = |i: usize| black_box(&sign(&primes[i])).len() == seconds[i].len();
    let verify_second = |i: usize| verify(&primes[i], &seconds[i]);
    row::<C>(
        "sign",
        [&|i| black_box(&ml_dsa.sign_message_with(&bound(i), Randomness::Deterministic)).is_ok(), &sign_second, &|i| {
            black_box(&key.sign_deterministic(&messages[i])).is_ok()
        }],
    );
    row::<C>(
        "sign, prepared",
        [
            &|i| black_box(&ml_dsa_signer.sign_message_with(&bound(i), Randomness::Deterministic)).is_ok(),
            &sign_second,
            &|i| black_box(&signer.sign_deterministic(&messages[i])).is_ok(),
        ],
    );
    row::<C>(
        "verify",
        [&|i| ml_dsa.verifying_key().verify_message(&bound(i), &firsts[i]).is_ok(), &verify_second, &|i| {
            key.verifying_key().verify(&messages[i], &wholes[i]).is_ok()
        }],
    );
    row::<C>(
        "verify, prepared",
        [&|i| ml_dsa_verifier.verify_message(&bound(i), &firsts[i]).is_ok(), &verify_second, &|i| {
            verifier.verify(&messages[i], &wholes[i]).is_ok()
        }],
    );
}

/// Takes the number of a message, and must succeed.
type Call<'a> = &'a dyn Fn(usize) -> bool;

/// Times the two halves and the composite.
fn row<C: Composite>(operation: &str, calls: [Call<'_>; 3]) {
    let rounds = [(); ROUNDS].map(|()| {
        // Back to back, the second call on a message would find its branches already predicted.
        let [ml_dsa, traditional, whole] = calls.map(|call| {
            let start = Instant::now();
            assert!((0..MESSAGES).all(|message| deeper(message, call, message)));
            start.elapsed().as_secs_f64() * 1e6 / MESSAGES as f64
        });
        [ml_dsa, traditional, whole, 100.0 * (whole / (ml_dsa + traditional) - 1.0)]
    });
    let [ml_dsa, traditional, whole, over] = [0, 1, 2, 3]
        .map(|column| *rounds.map(|round| round[column]).select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!("| {} | {operation} | {ml_dsa:.1} | {traditional:.1} | {whole:.1} | {over:+.1}% |", C::NAME);
}

/// The time of an Ed25519 verification moves with the place of its stack, by more than what is measured
/// here. So each message is handled at its own depth, and together they span a page.
#[inline(never)]
fn deeper(frames: usize, call: Call<'_>, message: usize) -> bool {
    let padding = [0_u8; 4096 / MESSAGES];
    let succeeded = if frames == 0 { call(message) } else { deeper(frames - 1, call, message) };
    black_box(&padding);
    succeeded
}

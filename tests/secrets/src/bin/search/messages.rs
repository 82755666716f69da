//! The operations on a message that is itself secret: FIPS 204, section 3.6.3.

use std::fs;
use std::hint::black_box;
use std::mem::ManuallyDrop;

use lattisig::composite::{self, Composite};
use lattisig::pkcs8::DecodePrivateKey;
use lattisig::signature::{MultipartVerifier, RandomizedDigestSigner, RandomizedMultipartSigner};
use lattisig::{AnyMessage, AnyMessageHasher, AnySigningKey, Signature, SigningKey, VerifyingKey};
use lattisig_core::low_memory::{SigningKeyRef, VerifyingKeyRef, WithKeccak};
use lattisig_core::{
    Backend, Message, MessageHasher, MlDsa65, ParameterSet, PrivateKey, Randomness, VerifyingTables, round3, skcn,
};
use lattisig_evidence::{BATCH, Given, Observer, Path, Script, Secrets, stack};
use sha2::{Digest, Sha512};

/// It fits the first block, where a sponge holds it as it is.
pub const TOKEN: &[u8] = b"a bearer token, which nobody else may get to see";

/// The sets differ here only in the length of μ, their streams and their challenge. The composites have each
/// pre-hash, and each kind of traditional half.
pub const SCRIPTS: [Script; 8] = [
    script::<MlDsa65>(),
    script::<round3::Dilithium2Aes>(),
    script::<skcn::Skcn>(),
    Script { set: MlDsa65::NAME, run: run_ml_dsa },
    composite_script::<composite::MlDsa44P256>(),
    composite_script::<composite::MlDsa65Ed25519>(),
    composite_script::<composite::MlDsa87Ed448>(),
    composite_script::<composite::MlDsa44Rsa2048Pss>(),
];

const fn composite_script<C: Composite>() -> Script {
    Script { set: C::NAME, run: run_composite::<C> }
}

const fn script<P: ParameterSet>() -> Script {
    Script { set: P::NAME, run: run::<P> }
}

fn run<P: ParameterSet>(path: Path, secrets: &Secrets, observer: &mut dyn Observer) {
    let (seed, message) = (&secrets.seed[..P::SEED_LEN], Message::new(TOKEN));
    let (private, public) = PrivateKey::<P>::from_seed(Backend::PORTABLE, seed).unwrap();
    let signature = private.sign(Backend::PORTABLE, &message, Randomness::Deterministic).unwrap();
    let signature = signature.as_ref();
    let mut step = |name, run: &mut dyn FnMut() -> bool| observer.observe(name, &mut || assert!(run()));
    match path {
        Path::Core(backend) => {
            let mut tables = VerifyingTables::new();
            public.prepare(backend, &mut tables);
            step("verify", &mut || public.verify(backend, &message, signature).is_ok());
            step("verify prepared", &mut || tables.verify(backend, &message, signature).is_ok());
            step("drop a hasher", &mut || feed(&mut public.hasher(backend), TOKEN));
            step("sign in pieces", &mut || {
                let mut hasher = private.hasher(backend);
                hasher.update(TOKEN);
                private.sign(backend, &hasher.finish(), Randomness::Deterministic).is_ok()
            });
            step("finish a hasher", &mut || finish(public.hasher(backend), TOKEN));
            let start = public.hasher(backend);
            assert!(leaves_a_trace(&|text| feed(&mut ManuallyDrop::new(start.clone()), text)), "the control");
            assert!(!leaves_a_trace(&|text| feed(&mut start.clone(), text)), "{}, {path}: a long message", P::NAME);
            assert!(!leaves_a_trace(&|text| finish(start.clone(), text)), "{}, {path}: its hash", P::NAME);
        }
        Path::Facade => {
            let key = SigningKey::<P>::from_seed(seed).unwrap();
            let public = VerifyingKey::<P>::from_bytes(public.as_bytes()).unwrap();
            let (parts, signature) = ([&TOKEN[..20], &TOKEN[20..]], Signature::from_bytes(signature).unwrap());
            step("sign in parts", &mut || key.try_multipart_sign_with_rng(&mut Given(&secrets.rnd), &parts).is_ok());
            step("verify in parts", &mut || public.multipart_verify(&parts, &signature).is_ok());
            let (mut hasher, prepared) = (key.hasher(), public.prepare());
            hasher.update(TOKEN);
            let messages = |count| (0..count).map(|n| if n % 2 == 0 { hasher.finish() } else { Message::new(TOKEN) });
            for count in [1, 3, BATCH] {
                step("sign a batch", &mut || key.sign_batch_deterministic(messages(count)).all(|it| it.is_ok()));
                step("move a batch", &mut || {
                    let mut batch = key.sign_batch_deterministic(messages(count));
                    black_box(&mut batch).next().is_some() && black_box(batch).count() == count - 1
                });
                step("verify a batch", &mut || {
                    let keys = [&public, &public, &prepared].into_iter().cycle();
                    let items = keys.enumerate().take(count).map(|(n, key)| {
                        (key, if n % 2 == 0 { hasher.finish() } else { Message::new(TOKEN) }, &signature)
                    });
                    lattisig::verify_batch(items).all(|verdict| verdict.is_ok())
                });
            }
            with_run_time_key(&AnySigningKey::from(&key), observer);
        }
        Path::LowMemory => {
            let key = SigningKeyRef::<P>::from_expanded(private.as_expanded()).unwrap();
            let (public, mut buffer) = (VerifyingKeyRef::from_bytes(public.as_bytes()).unwrap(), signature.to_vec());
            step("verify", &mut || public.verify(&message, signature).is_ok());
            step("sign checked", &mut || {
                key.sign_checked(&public, &message, Randomness::Deterministic, &mut buffer).is_ok()
            });
            step("finish a hasher", &mut || finish(public.hasher(), TOKEN));
            step("finish with an engine", &mut || {
                let (mut engine, mut hasher) = (WithKeccak::new(|state: &mut _| _ = black_box(state)), public.hasher());
                engine.update(&mut hasher, TOKEN);
                black_box(&engine.finish(&hasher));
                true
            });
            step("drop a signing", &mut || {
                key.start_signing(&message, Randomness::Deterministic).resume(1, &mut buffer).is_ok()
            });
        }
    }
}

/// The run-time keys have their hashers and messages on the heap.
fn with_run_time_key(key: &AnySigningKey, observer: &mut dyn Observer) {
    let mut step = |name, run: &mut dyn FnMut() -> bool| observer.observe(name, &mut || assert!(run()));
    let signature = key.sign_deterministic(TOKEN).unwrap();
    let finished = |hasher: Result<AnyMessageHasher, _>, text: &[u8]| {
        let mut hasher = hasher.unwrap();
        hasher.update(text);
        hasher.finish()
    };
    for (key, public) in [(key, key.verifying_key()), (&key.prepare(), &key.verifying_key().prepare())] {
        step("sign at run time", &mut || key.sign_deterministic(TOKEN).is_ok());
        step("verify at run time", &mut || public.verify_with_context(TOKEN, &[], &signature).is_ok());
        step("finish at run time", &mut || {
            black_box(&finished(key.hasher(), TOKEN));
            true
        });
        step("sign in pieces at run time", &mut || {
            key.sign_message_with(&finished(key.hasher(), TOKEN), Randomness::Deterministic).is_ok()
        });
        step("verify in pieces at run time", &mut || {
            public.verify_message(&finished(public.hasher(), TOKEN), &signature).is_ok()
        });
    }
}

fn run_composite<C: Composite>(path: Path, secrets: &Secrets, observer: &mut dyn Observer) {
    let Path::Facade = path else { return };
    // Making an RSA key would need a generator.
    let file = fs::read_to_string(format!("{}/../../kats/keys/{}.Seed.pem", env!("CARGO_MANIFEST_DIR"), C::NAME));
    let key = composite::SigningKey::<C>::from_pkcs8_pem(&file.unwrap()).unwrap();
    with_run_time_key(&AnySigningKey::from(&key), observer);

    let mut step = |name, run: &mut dyn FnMut() -> bool| observer.observe(name, &mut || assert!(run()));
    let (public, signature) = (key.verifying_key(), key.sign_deterministic(TOKEN).unwrap());
    step("sign in parts", &mut || key.try_multipart_sign_with_rng(&mut Given(&secrets.rnd), &[TOKEN]).is_ok());
    step("verify", &mut || public.verify_with_context(TOKEN, &[], &signature).is_ok());
    let finish = |text: &[u8]| {
        let mut hasher = public.hasher();
        hasher.update(text);
        black_box(&hasher.finish());
        true
    };
    step("finish a hasher", &mut || finish(TOKEN));
    assert!(!leaves_a_trace(&finish), "{}: a long message", C::NAME);
}

/// The forms that only ML-DSA has.
fn run_ml_dsa(path: Path, secrets: &Secrets, observer: &mut dyn Observer) {
    let Path::Facade = path else { return };
    let key = SigningKey::<MlDsa65>::from_seed(&secrets.seed[..32]).unwrap();
    let (any, mut hasher) = (AnySigningKey::from(&key), key.hasher());
    hasher.update(TOKEN);
    let mu = hasher.finish_mu();

    let mut step = |name, run: &mut dyn FnMut() -> bool| observer.observe(name, &mut || assert!(run()));
    step("sign μ", &mut || key.sign_message_with(&Message::external_mu(&mu), Randomness::Deterministic).is_ok());
    step("sign μ at run time", &mut || {
        any.sign_message_with(&AnyMessage::external_mu(&mu), Randomness::Deterministic).is_ok()
    });
    step("sign a digest", &mut || {
        let feed = |hasher: &mut Sha512| {
            hasher.update(TOKEN);
            Ok(())
        };
        key.try_sign_digest_with_rng(&mut Given(&secrets.rnd), feed).is_ok()
    });
}

fn finish<P: ParameterSet>(mut hasher: MessageHasher<P>, text: &[u8]) -> bool {
    hasher.update(text);
    black_box(&hasher.finish());
    true
}

fn feed<P: ParameterSet>(hasher: &mut MessageHasher<P>, text: &[u8]) -> bool {
    hasher.update(text);
    black_box(hasher);
    true
}

/// A search cannot name the states between the blocks, but they differ from one message to another.
fn leaves_a_trace(hash: &dyn Fn(&[u8]) -> bool) -> bool {
    let (mut text, mut stacks) = ([0; 1000], Vec::new());
    for next in black_box(&[[1; 1000], [1; 1000], [2; 1000]]) {
        let mut dead = Box::new([0; _]);
        text.copy_from_slice(next);
        stack::capture(&mut || _ = hash(&text), &mut dead);
        stacks.push(dead);
    }
    // What differs for the same message is this loop's own state.
    let differs = |n: usize, i: usize| stacks[n][i] != stacks[n + 1][i];
    (0..stacks[0].len()).any(|i| differs(1, i) && !differs(0, i))
}

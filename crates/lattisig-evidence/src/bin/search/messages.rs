//! The operations on a message that is itself secret: FIPS 204, section 3.6.3.

use std::hint::black_box;
use std::mem::ManuallyDrop;

use lattisig::signature::{MultipartVerifier, RandomizedMultipartSigner};
use lattisig::{Signature, SigningKey, VerifyingKey};
use lattisig_core::low_memory::{SigningKeyRef, VerifyingKeyRef};
use lattisig_core::{
    Backend, Message, MessageHasher, MlDsa65, ParameterSet, PrivateKey, Randomness, VerifyingTables, round3, skcn,
};
use lattisig_evidence::{Given, Observer, Path, Script, Secrets, stack};

/// It fits the first block, where a sponge holds it as it is.
pub const TOKEN: &[u8] = b"a bearer token, which nobody else may get to see";

/// The sets differ here only in the length of μ, their streams and their challenge.
pub const SCRIPTS: [Script; 3] = [script::<MlDsa65>(), script::<round3::Dilithium2Aes>(), script::<skcn::Skcn>()];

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
            let start = public.hasher(backend);
            assert!(leaves_a_trace(&|text| feed(&mut ManuallyDrop::new(start.clone()), text)), "the control");
            assert!(!leaves_a_trace(&|text| feed(&mut start.clone(), text)), "{}, {path}: a long message", P::NAME);
        }
        Path::Facade => {
            let key = SigningKey::<P>::from_seed(seed).unwrap();
            let public = VerifyingKey::<P>::from_bytes(public.as_bytes()).unwrap();
            let (parts, signature) = ([&TOKEN[..20], &TOKEN[20..]], Signature::from_bytes(signature).unwrap());
            step("sign in parts", &mut || key.try_multipart_sign_with_rng(&mut Given(&secrets.rnd), &parts).is_ok());
            step("verify in parts", &mut || public.multipart_verify(&parts, &signature).is_ok());
        }
        Path::LowMemory => {
            let key = SigningKeyRef::<P>::from_expanded(private.as_expanded()).unwrap();
            let (public, mut buffer) = (VerifyingKeyRef::from_bytes(public.as_bytes()).unwrap(), signature.to_vec());
            step("verify", &mut || public.verify(&message, signature).is_ok());
            step("sign checked", &mut || {
                key.sign_checked(&public, &message, Randomness::Deterministic, &mut buffer).is_ok()
            });
            step("drop a signing", &mut || {
                key.start_signing(&message, Randomness::Deterministic).resume(1, &mut buffer).is_ok()
            });
        }
    }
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

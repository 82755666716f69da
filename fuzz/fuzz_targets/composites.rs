//! The decoders of all 18 composites never panic, a private key that loads signs validly, and no edit
//! of a public key or a signature leaves it valid.
//!
//! Input: the composite, the kind of case, then the bytes to decode or the edits to a valid encoding.

#![no_main]

use std::sync::{LazyLock, OnceLock};

use lattisig::{Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, KeyFile};
use lattisig_fuzz::{Input, Sample};

type Signed = (AnySigningKey, AnySignature);

static COMPOSITES: LazyLock<Vec<(Algorithm, OnceLock<Signed>)>> = LazyLock::new(|| {
    Algorithm::all()
        .filter(|algorithm| algorithm.is_composite())
        .map(|algorithm| (algorithm, OnceLock::new()))
        .collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let (algorithm, sample) = &COMPOSITES[usize::from(input.byte()) % COMPOSITES.len()];
    let sample = sample.get_or_init(|| released(*algorithm));
    match input.byte() % 5 {
        0 => {
            let bytes = input.rest();
            public_key(sample, bytes);
            private_key(*algorithm, bytes);
            signature(sample, bytes);
        }
        1 => public_key(sample, &input.edit(sample.0.verifying_key().as_bytes())),
        2 => private_key(*algorithm, &input.edit(sample.0.as_bytes())),
        3 => signature(sample, &input.edit(sample.1.as_bytes())),
        // Edits keep the length, which varies with ECDSA.
        _ => {
            let kept = sample.1.as_bytes().len() - usize::from(input.byte());
            signature(sample, &[&sample.1.as_bytes()[..kept], input.rest()].concat());
        }
    }
});

fn released(algorithm: Algorithm) -> Signed {
    let file = std::fs::read(format!("{}/../kats/keys/{algorithm}.Seed.pem", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let key = KeyFile::parse(&file).unwrap().signing_key().unwrap().clone();
    let signature = key.sign_deterministic(Sample::MESSAGE).unwrap();
    (key, signature)
}

fn verifies(key: &AnyVerifyingKey, signature: &AnySignature) -> bool {
    key.verify_with_context(Sample::MESSAGE, b"", signature).is_ok()
}

fn public_key((key, signature): &Signed, bytes: &[u8]) {
    let Ok(public) = AnyVerifyingKey::from_bytes(key.algorithm(), bytes) else {
        return assert_ne!(bytes, key.verifying_key().as_bytes());
    };
    assert_eq!(public.as_bytes(), bytes);
    assert_eq!(verifies(&public, signature), public == *key.verifying_key());
}

fn private_key(algorithm: Algorithm, bytes: &[u8]) {
    let Ok(key) = AnySigningKey::from_bytes(algorithm, bytes) else { return };
    assert_eq!(key.as_bytes(), bytes);
    let public = AnyVerifyingKey::from_bytes(algorithm, key.verifying_key().as_bytes()).unwrap();
    assert!(verifies(&public, &key.sign_deterministic(Sample::MESSAGE).unwrap()));
}

/// ECDSA has a second valid signature, (r, n − s), which edits do not find.
fn signature((key, valid): &Signed, bytes: &[u8]) {
    assert_eq!(verifies(key.verifying_key(), &bytes.into()), bytes == valid.as_bytes());
}

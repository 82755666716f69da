//! Contexts, pre-hashes, external μ and streams.

use std::io::{Read, Write};

use lattisig::low_memory::{SigningKeyRef, VerifyingKeyRef};
use lattisig::{Error, Message, MlDsa65, PreHash, Randomness, SigningKey};
use lattisig_reference::{self as reference, Set, pure_message};
use lattisig_tests::{Input, Path, Secret};

const SEED: [u8; 32] = [1; 32];

fn set_and_key() -> (Set, SigningKey<MlDsa65>) {
    (Set::named("ML-DSA-65").unwrap(), SigningKey::from_seed(&SEED).unwrap())
}

/// 256 would be 0 if it were cut to a byte, and 65,536 if it were cut to two.
const TOO_LONG: [usize; 3] = [256, 257, 65_536];

#[test]
fn a_context_has_at_most_255_bytes_on_every_route() {
    let (set, key) = set_and_key();
    let public = key.verifying_key().as_bytes();
    let forms: [fn(&[u8]) -> Input; 2] =
        [|context| Input::Context(b"m", context), |context| Input::Prehashed(PreHash::Sha384, &[0; 48], context)];
    for path in Path::all(set) {
        for form in forms {
            let sign = |context: &[u8]| path.sign(Secret::Seed(&SEED), form(context), Randomness::Deterministic);
            let signature = sign(&[7; 255]).unwrap();
            assert_eq!(path.verify(public, form(&[7; 255]), &signature), Ok(()), "{path}");
            assert_eq!(path.verify(public, form(&[7; 254]), &signature), Err(Error::InvalidSignature), "{path}");
            for len in TOO_LONG {
                let (context, refusal) = (vec![7; len], Some(Error::ContextTooLong(len)));
                assert_eq!(sign(&context).err(), refusal, "{path}");
                assert_eq!(path.verify(public, form(&context), &signature).err(), refusal, "{path}");
            }
        }
    }
}

#[test]
fn the_methods_that_take_a_context_have_the_same_limit() {
    let (set, key) = set_and_key();
    let (signer, public, verifier) = (key.prepare(), key.verifying_key(), key.verifying_key().prepare());
    let sign = |context: &[u8]| [key.sign_with_context(b"m", context), signer.sign_with_context(b"m", context)];
    for signature in sign(&[7; 255]).map(Result::unwrap) {
        assert!(set.verify(public.as_bytes(), &pure_message(&[7; 255], b"m"), signature.as_bytes()));
        let verify = |context: &[u8]| {
            [
                public.verify_with_context(b"m", context, &signature),
                verifier.verify_with_context(b"m", context, &signature),
            ]
        };
        assert_eq!(verify(&[7; 255]), [Ok(()); 2]);
        assert_eq!(verify(b""), [Err(Error::InvalidSignature); 2]);
        for len in TOO_LONG {
            assert_eq!(sign(&vec![7; len]).map(Result::err), [Some(Error::ContextTooLong(len)); 2]);
            assert_eq!(verify(&vec![7; len]), [Err(Error::ContextTooLong(len)); 2]);
        }
    }
}

#[test]
fn every_hasher_gives_the_mu_of_its_context() {
    let (set, key) = set_and_key();
    let (signer, public, verifier) = (key.prepare(), key.verifying_key(), key.verifying_key().prepare());
    let small_signer = SigningKeyRef::<MlDsa65>::from_expanded(key.as_expanded()).unwrap();
    let small_verifier = VerifyingKeyRef::<MlDsa65>::from_bytes(public.as_bytes()).unwrap();
    for len in [0, 1, 255].into_iter().chain(TOO_LONG) {
        let context = &vec![7; len];
        let expected = match len {
            ..=255 => Ok(set.mu(public.as_bytes(), &pure_message(context, b"m"))),
            _ => Err(Error::ContextTooLong(len)),
        };
        for hasher in [
            key.hasher_with_context(context),
            signer.hasher_with_context(context),
            public.hasher_with_context(context),
            verifier.hasher_with_context(context),
            small_signer.hasher_with_context(context),
            small_verifier.hasher_with_context(context),
        ] {
            let mu = hasher.map(|mut hasher| {
                hasher.update(b"m");
                hasher.finish_mu().to_vec()
            });
            assert_eq!(mu, expected);
        }
    }
}

#[test]
fn a_byte_cannot_move_between_context_and_message() {
    let key = set_and_key().1;
    let signature = key.sign_with_context(b"bc", b"a").unwrap();
    assert_eq!(key.verifying_key().verify_with_context(b"c", b"ab", &signature), Err(Error::InvalidSignature));
}

/// The last arc of each hash's identifier in NIST's register, and its length.
const HASHES: [(PreHash, u8, usize); 12] = [
    (PreHash::Sha256, 1, 32),
    (PreHash::Sha384, 2, 48),
    (PreHash::Sha512, 3, 64),
    (PreHash::Sha224, 4, 28),
    (PreHash::Sha512_224, 5, 28),
    (PreHash::Sha512_256, 6, 32),
    (PreHash::Sha3_224, 7, 28),
    (PreHash::Sha3_256, 8, 32),
    (PreHash::Sha3_384, 9, 48),
    (PreHash::Sha3_512, 10, 64),
    (PreHash::Shake128, 11, 32),
    (PreHash::Shake256, 12, 64),
];

#[test]
fn a_digest_is_signed_with_the_name_of_its_hash_unless_that_is_weak() {
    assert_eq!(PreHash::ALL, HASHES.map(|(hash, ..)| hash));
    for (name, bits) in [("ML-DSA-44", 256), ("ML-DSA-65", 384), ("ML-DSA-87", 512)] {
        let set = Set::named(name).unwrap();
        let (public, private) = set.keygen(&SEED);
        for (hash, arc, len) in HASHES {
            let digest = vec![5; len];
            // FIPS 204, Algorithm 4, line 23.
            let m_prime = [&[1, 3][..], b"ctx", &[6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc], &digest].concat();
            let expected = set.sign(&private, &m_prime, reference::Randomness::Deterministic);
            let weak = format!("{hash} is weaker than {name}; use a hash of {bits} bits or more, such as SHA-512");
            for path in Path::all(set) {
                let input = Input::Prehashed(hash, &digest, b"ctx");
                let signed = path.sign(Secret::Seed(&SEED), input, Randomness::Deterministic);
                let wanted = if 8 * len < bits { Err(weak.clone()) } else { Ok(expected.clone()) };
                assert!(signed.map_err(|error| error.to_string()) == wanted, "{path}: {hash}");
                assert_eq!(path.verify(&public, input, &expected), Ok(()), "{path}: {hash}");
            }
        }
    }
}

#[test]
fn a_digest_of_the_wrong_length_is_refused() {
    for (hash, _, right) in HASHES {
        for len in (0..=128).filter(|&len| len != right) {
            let error = Message::<MlDsa65>::prehashed(hash, &vec![0; len], b"").unwrap_err();
            assert!(matches!(error, Error::DigestLength { hash: named, actual, .. } if (named, actual) == (hash, len)));
        }
    }
}

#[test]
fn a_stream_may_be_cut_anywhere() {
    let (set, key) = set_and_key();
    let message = Vec::from_iter((0..300).map(|i| i as u8));
    for len in 0..message.len() {
        let mut hasher = key.hasher();
        [&message[..len / 3], b"", &message[len / 3..len]].into_iter().for_each(|piece| hasher.update(piece));
        assert_eq!(hasher.finish_mu()[..], set.mu(key.verifying_key().as_bytes(), &pure_message(b"", &message[..len])));
    }
}

#[test]
fn a_long_message_streams_through_a_few_hundred_bytes() {
    const LEN: usize = 3 << 20;
    let (set, key) = set_and_key();
    let mut hasher = key.hasher();
    // It owns nothing on the heap: `cargo xtask firmware` runs it where there is none.
    assert!(size_of_val(&hasher) <= 256);
    assert_eq!(std::io::copy(&mut std::io::repeat(7).take(LEN as u64), &mut hasher).unwrap(), LEN as u64);
    hasher.flush().unwrap();
    let signature = key.sign_message(&hasher.finish()).unwrap();
    assert!(set.verify(key.verifying_key().as_bytes(), &pure_message(b"", &vec![7; LEN]), signature.as_bytes()));
}

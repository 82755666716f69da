//! `Algorithm` and the run-time keys.

use std::io::Write;

use lattisig::signature::{RandomizedSigner, Signer, Verifier};
use lattisig::{
    Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, Encoding, Error, Item, Message, MlDsa44, MlDsa65,
    Randomness, SigningKey, VerifyingKey, round3,
};

use crate::support::{FailsAfter, ML_DSA, Stuck, key, released, whole};

#[test]
fn names_parse_in_any_case() {
    assert_eq!(Algorithm::all().filter(|algorithm| !algorithm.is_composite()).count(), 21);
    for algorithm in Algorithm::all() {
        let name = algorithm.to_string();
        for spelling in [name.to_lowercase(), name.to_uppercase().replace('-', "_"), name.replace('-', ""), name] {
            assert_eq!(spelling.parse(), Ok(algorithm));
        }
    }
    for name in ["", "ml-dsa", "ml-dsa-66", "ml-dsa-65 ", "dilithium5-r2", "rsa"] {
        assert_eq!(name.parse::<Algorithm>(), Err(Error::UnknownAlgorithm), "{name:?}");
    }
    #[cfg(not(feature = "composite-p521"))]
    assert_eq!("mldsa87-ecdsa-p521-sha512".parse::<Algorithm>(), Err(Error::UnknownAlgorithm));
}

#[test]
fn a_name_without_its_round_is_refused_with_its_meanings() {
    let message = |name: &str| name.parse::<Algorithm>().unwrap_err().to_string();
    assert!(message("dilithium3").ends_with("Dilithium3-R3 for round 3.1 or Dilithium3-R2 for round 2"));
    assert!(message("dilithium5-aes").ends_with("write Dilithium5-AES-R3"));
    assert!(message("dilithium4").ends_with("write Dilithium4-R2"));
}

#[test]
fn every_algorithm_signs_and_knows_its_sizes() {
    for algorithm in Algorithm::all() {
        let key = key(algorithm);
        let public = AnyVerifyingKey::from_bytes(algorithm, key.verifying_key().as_bytes()).unwrap();
        let signature = key.sign(b"message");
        assert!(public.verify(b"message", &signature).is_ok(), "{algorithm}");
        assert_eq!(public.verify_with_context(b"massage", b"", &signature), Err(Error::InvalidSignature));
        assert_ne!(key.sign(b"message"), signature, "{algorithm} is not hedged");

        assert_eq!(algorithm.seed_len(), key.seed().map(<[u8]>::len));
        assert!(algorithm.private_key_len().contains(&whole(&key).len()));
        assert!(algorithm.public_key_len().contains(&public.as_bytes().len()));
        assert!(algorithm.fits(Item::Signature, signature.as_bytes().len()));
        for (bytes, seed) in [(key.as_bytes(), key.seed()), (whole(&key), None)] {
            let restored = AnySigningKey::from_bytes(algorithm, bytes).unwrap();
            assert_eq!((&restored, restored.seed(), restored.as_bytes()), (&key, seed, bytes));
        }
        // Raw keys are told apart by length.
        let (private, public) = (algorithm.private_key_len(), algorithm.public_key_len());
        assert!(private.end() < public.start() || public.end() < private.start(), "{algorithm}");
    }
}

#[test]
fn a_hasher_gives_the_signature_of_the_whole() {
    for key in Algorithm::all().map(key) {
        let (mut signing, mut verifying) = (key.hasher().unwrap(), key.verifying_key().hasher().unwrap());
        for piece in [7; 1000].chunks(137) {
            signing.write_all(piece).unwrap();
            verifying.write_all(piece).unwrap();
        }
        let signature = key.sign_deterministic(&[7; 1000]).unwrap();
        assert_eq!(key.sign_message_with(&signing.finish(), Randomness::Deterministic).unwrap(), signature);
        assert_eq!(key.verifying_key().verify_message(&verifying.finish(), &signature), Ok(()));
    }
}

#[test]
fn contexts_bind_or_are_refused() {
    for algorithm in Algorithm::all() {
        let key = key(algorithm);
        let public = key.verifying_key();
        let too_long = if ML_DSA.contains(&algorithm) || algorithm.is_composite() {
            let signature = key.sign_with_context(b"message", &[1; 255]).unwrap();
            assert_eq!(public.verify_with_context(b"message", &[1; 255], &signature), Ok(()));
            assert_eq!(public.verify_with_context(b"message", b"", &signature), Err(Error::InvalidSignature));
            Error::ContextTooLong(256)
        } else {
            assert_eq!(key.hasher_with_context(b"c").unwrap_err(), Error::NoContext(algorithm.name()));
            Error::NoContext(algorithm.name())
        };
        assert_eq!(key.hasher_with_context(&[1; 256]).unwrap_err(), too_long);
        assert_eq!(public.hasher_with_context(&[1; 256]).unwrap_err(), too_long);
    }
}

#[test]
fn a_failing_or_stuck_generator_is_an_error() {
    for algorithm in Algorithm::all() {
        let draws = if algorithm.is_composite() { 2 } else { 1 };
        for good in 0..draws {
            assert_eq!(AnySigningKey::generate_with_rng(algorithm, &mut FailsAfter(good)), Err(Error::Randomness));
            for byte in [0, 1, 0xff] {
                let key = AnySigningKey::generate_with_rng(algorithm, &mut Stuck(FailsAfter(good), byte));
                assert_eq!(key, Err(Error::Randomness), "{algorithm}, on {byte} after {good} draws");
            }
        }
        let error = key(algorithm).try_sign_with_rng(&mut FailsAfter(0), b"").unwrap_err();
        assert_eq!(Error::from(error), Error::Randomness);
    }
}

#[test]
fn typed_and_run_time_keys_convert_and_agree() {
    let typed = SigningKey::<MlDsa65>::generate().unwrap();
    let any = AnySigningKey::from(&typed);
    assert_eq!((any.algorithm(), any.seed()), (Algorithm::default(), typed.seed()));
    assert_eq!(SigningKey::try_from(&any).as_ref(), Ok(&typed));
    assert_eq!(VerifyingKey::try_from(any.verifying_key()).as_ref(), Ok(typed.verifying_key()));
    assert_eq!(AnyVerifyingKey::from(typed.verifying_key()), *any.verifying_key());

    let expected = typed.sign_message_with(&Message::with_context(b"", b"c").unwrap(), Randomness::Deterministic);
    let signature = any.sign_message_with(&any.hasher_with_context(b"c").unwrap().finish(), Randomness::Deterministic);
    assert_eq!(signature.unwrap().as_bytes(), expected.unwrap().as_bytes());

    let wrong = |expected| Error::WrongAlgorithm { expected, actual: "ML-DSA-65" };
    assert_eq!(SigningKey::<MlDsa44>::try_from(&any), Err(wrong("ML-DSA-44")));
    assert_eq!(VerifyingKey::<round3::Dilithium3>::try_from(any.verifying_key()), Err(wrong("Dilithium3-R3")));
}

#[test]
fn typed_keys_are_written_as_run_time_keys_are() {
    let any = key(Algorithm::ML_DSA_44);
    let typed = SigningKey::<MlDsa44>::try_from(&any).unwrap().prepare();
    assert_eq!(*typed.encode(Encoding::Pem).unwrap(), released("ML-DSA-44.Seed.pem"));
    for encoding in [Encoding::Der, Encoding::Jwk, Encoding::Cose, Encoding::Raw] {
        assert_eq!(typed.encode(encoding), any.encode(encoding));
        assert_eq!(typed.verifying_key().encode(encoding), any.verifying_key().encode(encoding));
    }
}

#[test]
fn a_signature_of_the_wrong_length_gets_both_lengths() {
    let signature = AnySignature::from_bytes(&[0; 3293]);
    let error = key(Algorithm::ML_DSA_65).verifying_key().verify_with_context(b"", b"", &signature).unwrap_err();
    assert_eq!(error.to_string(), "signature has 3293 bytes; ML-DSA-65 needs 3309");
}

#[test]
fn keys_cross_threads_and_debug_shows_no_secret() {
    let key = key(Algorithm::ML_DSA_44);
    let shown = std::thread::scope(|scope| scope.spawn(|| format!("{key:?}")).join().unwrap());
    let start = hex::encode(&key.verifying_key().as_bytes()[..8]);
    assert_eq!(shown, format!("AnySigningKey {{ public: AnyVerifyingKey<ML-DSA-44>({start}..), .. }}"));
}

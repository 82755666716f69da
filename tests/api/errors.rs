//! Errors name their cause.

use lattisig::signature::{self, Verifier};
use lattisig::{
    Error, Item, KeyField, Message, MlDsa44, MlDsa65, ParameterSet, PreHash, Randomness, Signature, SignatureField,
    SigningKey, VerifyingKey, low_memory, round3,
};
use lattisig_reference::SETS;
use lattisig_tests::{Input, Path, Secret, fixed_seed};

#[test]
fn every_wrong_length_is_refused_with_both_lengths() {
    for path in SETS.into_iter().flat_map(Path::all) {
        let check = |item, right: usize, attempt: &dyn Fn(&[u8]) -> Option<Error>| {
            for wrong in [0, right - 1, right + 1] {
                let Some(Error::Length { item: named, set, expected, actual, .. }) = attempt(&vec![0; wrong]) else {
                    panic!("{path}: {item:?} of {wrong} bytes");
                };
                assert_eq!((named, set, expected.into(), actual), (item, path.set.name, right, wrong), "{path}");
            }
        };
        let (set, seed, input) = (path.set, fixed_seed(path.set), Input::Plain(b""));
        let (public, signature) = (vec![0; set.public_key_len()], vec![0; set.signature_len()]);
        let sign = |seed: &[u8], randomness: Randomness| path.sign(Secret::Seed(seed), input, randomness).err();
        check(Item::Seed, set.seed_len(), &|bytes| path.keys(Secret::Seed(bytes)).err());
        check(Item::Seed, set.seed_len(), &|bytes| sign(bytes, Randomness::Deterministic));
        check(Item::PrivateKey, set.private_key_len(), &|bytes| path.keys(Secret::Expanded(bytes)).err());
        check(Item::PublicKey, set.public_key_len(), &|bytes| path.verify(bytes, input, &signature).err());
        check(Item::Signature, set.signature_len(), &|bytes| path.verify(&public, input, bytes).err());
        check(Item::MaskSeed, set.mask_seed_len(), &|bytes| sign(&seed, Randomness::MaskSeed(bytes)));
    }
}

#[test]
fn a_low_memory_buffer_of_the_wrong_length_is_refused() {
    type P = MlDsa44;
    fn item<T>(result: Result<T, Error>) -> Option<Item> {
        if let Err(Error::Length { item, .. }) = result { Some(item) } else { None }
    }
    let (seed, message, randomness) = ([1; 32], Message::<P>::new(b""), Randomness::Deterministic);
    let (mut private, mut public) = ([0; P::PRIVATE_KEY_LEN], [0; P::PUBLIC_KEY_LEN]);
    for wrong in [&mut [][..], &mut [0; 5000]] {
        assert_eq!(item(low_memory::keygen::<P>(&seed, wrong, &mut public)), Some(Item::PrivateKey));
        assert_eq!(item(low_memory::keygen::<P>(&seed, &mut private, wrong)), Some(Item::PublicKey));
        assert_eq!(item(low_memory::public_key_from_seed::<P>(&seed, wrong)), Some(Item::PublicKey));
        assert_eq!(item(low_memory::sign_from_seed(&seed, &message, randomness, wrong)), Some(Item::Signature));
        let key = low_memory::keygen::<P>(&seed, &mut private, &mut public).unwrap();
        assert_eq!(item(key.write_public_key(wrong)), Some(Item::PublicKey));
        assert_eq!(item(key.sign(&message, randomness, wrong)), Some(Item::Signature));
        assert!(wrong.iter().all(|&byte| byte == 0));
    }
}

#[test]
fn a_length_says_what_was_seen_and_what_was_wanted() {
    let text = |error: Option<Error>| error.unwrap().to_string();
    assert_eq!(
        text(VerifyingKey::<MlDsa44>::from_bytes(&[0; 1952]).err()),
        "public key has 1952 bytes; ML-DSA-44 needs 1312"
    );
    assert_eq!(
        text(SigningKey::<MlDsa65>::from_expanded(&[0; round3::Dilithium3::PRIVATE_KEY_LEN]).err()),
        "private key has 4000 bytes; ML-DSA-65 needs 4032"
    );
    assert_eq!(
        text(Signature::<MlDsa65>::from_bytes(&[0; round3::Dilithium3::SIGNATURE_LEN]).err()),
        "signature has 3293 bytes; ML-DSA-65 needs 3309"
    );
    assert_eq!(text(Signature::<MlDsa65>::from_bytes(&[0; 7]).err()), "signature has 7 bytes; ML-DSA-65 needs 3309");
    assert_eq!(text(SigningKey::<MlDsa65>::from_seed(&[0; 1952]).err()), "seed has 1952 bytes; ML-DSA-65 needs 32");
}

#[test]
fn each_message_names_its_cause() {
    let short_digest = Message::<MlDsa65>::prehashed(PreHash::Sha384, &[0; 32], b"").unwrap_err();
    for (error, words) in [
        (Error::ContextTooLong(256), "context has 256 bytes; the limit is 255"),
        (short_digest, "digest has 32 bytes; SHA-384 gives 48"),
        (Error::UnsupportedHash, "hash is not one of the 12"),
        (Error::CorruptPrivateKey(KeyField::S1), ": s1 "),
        (Error::CorruptPrivateKey(KeyField::S2), ": s2 "),
        (Error::CorruptPrivateKey(KeyField::T0), ": t0 "),
        (Error::CorruptPrivateKey(KeyField::Tr), ": tr "),
        (Error::UnusableMatrixSeed, "matrix"),
        (Error::MalformedSignature(SignatureField::Challenge), "challenge"),
        (Error::MalformedSignature(SignatureField::Z), ": z "),
        (Error::MalformedSignature(SignatureField::Hint), "hint"),
        (Error::InvalidSignature, "does not match"),
        (Error::TooManyAttempts, "rejected"),
        (Error::Randomness, "generator"),
        (Error::NotPrepared, "not prepared"),
    ] {
        let error: Box<dyn std::error::Error + Send + Sync> = error.into();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_cause_survives_the_signature_traits() {
    let key = VerifyingKey::<MlDsa65>::from_bytes(&[0; MlDsa65::PUBLIC_KEY_LEN]).unwrap();
    let signature = Signature::from_bytes(&[0xff; MlDsa65::SIGNATURE_LEN]).unwrap();
    let error = key.verify(b"", &signature).unwrap_err();
    assert_eq!(Error::from(error), Error::MalformedSignature(SignatureField::Hint));
    assert_eq!(Error::from(signature::Error::new()), Error::Unspecified);
}

//! Digests, μ, hashers and prepared keys at run time.

use lattisig::Randomness::Deterministic;
use lattisig::low_memory::{SigningKeyRef, VerifyingKeyRef, sign_from_seed};
use lattisig::{Algorithm, AnyMessage, AnySigningKey, Error, Message, MlDsa65, PreHash, SigningKey};

use crate::support::{ML_DSA, assert_says, key};

#[test]
fn digests_and_mu_give_the_signatures_of_typed_keys() {
    let any = key(Algorithm::ML_DSA_65);
    let typed = SigningKey::<MlDsa65>::from_bytes(any.as_bytes()).unwrap();
    let mut hasher = any.verifying_key().hasher_with_context(b"\0\xff").unwrap();
    hasher.update(b"message");
    let mu = hasher.finish_mu().unwrap();
    let digest = [7; 48];
    for (ours, theirs) in [
        (Ok(AnyMessage::external_mu(&mu)), Message::with_context(b"message", b"\0\xff")),
        (AnyMessage::prehashed(PreHash::Sha384, &digest, b"c"), Message::prehashed(PreHash::Sha384, &digest, b"c")),
    ] {
        let signature = any.sign_message_with(ours.as_ref().unwrap(), Deterministic).unwrap();
        assert_eq!(signature.as_bytes(), typed.sign_message_with(&theirs.unwrap(), Deterministic).unwrap().as_bytes());
        assert_eq!(any.verifying_key().verify_message(&ours.unwrap(), &signature), Ok(()));
    }
    assert!(matches!(AnyMessage::prehashed(PreHash::Sha512, &digest, b""), Err(Error::DigestLength { .. })));
}

#[test]
fn only_ml_dsa_has_them() {
    assert!(Algorithm::all().filter(|algorithm| algorithm.is_ml_dsa()).eq(ML_DSA));
    for key in Algorithm::all().filter(|algorithm| !algorithm.is_ml_dsa()).map(key) {
        assert_says(key.hasher().unwrap().finish_mu().unwrap_err(), "only ML-DSA");
        let digest = AnyMessage::prehashed(PreHash::Sha512, &[0; 64], b"").unwrap();
        for message in [AnyMessage::external_mu(&[0; 64]), digest] {
            assert_says(key.sign_message(&message).unwrap_err(), "only ML-DSA");
        }
    }
}

#[test]
fn a_prepared_key_is_the_same_key() {
    for key in Algorithm::all().map(key) {
        let (private, public) = (key.prepare().clone(), key.verifying_key().prepare().clone());
        assert_eq!((&private, &public), (&key, key.verifying_key()));
        let mut hasher = public.hasher().unwrap();
        hasher.update(b"message");
        let (message, signature) = (hasher.finish(), key.sign_deterministic(b"message").unwrap());
        assert_eq!(private.sign_message_with(&message, Deterministic).as_ref(), Ok(&signature));
        assert_eq!(public.verify_message(&message, &signature), Ok(()));
        assert_eq!(public.verify_with_context(b"massage", b"", &signature), Err(Error::InvalidSignature));
    }
}

#[test]
fn the_named_constructors_take_their_own_form_alone() {
    let key = key(Algorithm::ML_DSA_44);
    let (set, seed, expanded) = (key.algorithm(), key.seed().unwrap(), key.as_expanded().unwrap());
    assert_eq!(AnySigningKey::from_seed(set, seed).as_ref(), Ok(&key));
    assert_eq!(AnySigningKey::from_expanded(set, expanded).as_ref(), Ok(&key));
    assert!(AnySigningKey::from_seed(set, expanded).is_err() && AnySigningKey::from_expanded(set, seed).is_err());
}

#[test]
fn a_key_signs_only_what_its_own_hasher_finished() {
    let [key, other] = [1, 2].map(|byte| SigningKey::<MlDsa65>::from_seed(&[byte; 32]).unwrap());
    let (prepared, small) = (key.prepare(), SigningKeyRef::from_expanded(key.as_expanded()).unwrap());
    let outcomes = |message: &Message<MlDsa65>| {
        let mut buffer = [0; 3309];
        [
            key.sign_message_with(message, Deterministic).err(),
            prepared.sign_message_with(message, Deterministic).err(),
            small.sign(message, Deterministic, &mut buffer).err(),
            sign_from_seed(&[1; 32], message, Deterministic, &mut buffer).err(),
        ]
    };
    for (owner, outcome) in [(&key, None), (&other, Some(Error::HasherOfAnotherKey))] {
        let public = owner.verifying_key();
        let small_public = VerifyingKeyRef::from_bytes(public.as_bytes()).unwrap();
        let bound = owner.hasher_with_context(&[7; 255]).unwrap();
        for hasher in [owner.hasher(), bound, public.hasher(), public.prepare().hasher(), small_public.hasher()] {
            assert_eq!(outcomes(&hasher.clone().finish()), [outcome; 4]);
            assert_eq!(outcomes(&Message::external_mu(&hasher.finish_mu())), [None; 4]);
        }
    }
    let stranger = AnySigningKey::from(&other).hasher().unwrap().finish();
    assert_eq!(AnySigningKey::from(&key).sign_message(&stranger), Err(Error::HasherOfAnotherKey));
}

//! What is particular to prepared keys. `agreement` compares their results.

use std::collections::HashSet;

use lattisig::pkcs8::{EncodePrivateKey, EncodePublicKey};
use lattisig::signature::Verifier;
use lattisig::{Backend, Error, Message, MlDsa65, Randomness, SigningKey};
use lattisig_core::{PrivateKey, SigningTables, VerifyingTables};

fn key(byte: u8) -> SigningKey<MlDsa65> {
    SigningKey::from_seed(&[byte; 32]).unwrap()
}

#[test]
fn the_callers_tables_serve_one_key_after_another() {
    let (mut signing, mut verifying) = (SigningTables::new(), VerifyingTables::new());
    let signatures = [1, 2].map(|byte| key(byte).sign_deterministic(b"m").unwrap());
    let (backend, message) = (Backend::detect(), Message::<MlDsa65>::new(b"m"));
    for n in 0..2 {
        let (private, public) = PrivateKey::from_seed(backend, &[n as u8 + 1; 32]).unwrap();
        private.prepare(backend, &mut signing);
        public.prepare(backend, &mut verifying);
        let signature = private.sign_prepared(backend, &signing, &message, Randomness::Deterministic).unwrap();
        assert_eq!(signature, signatures[n].as_bytes());
        let verdicts = [n, 1 - n].map(|n| verifying.verify(backend, &message, signatures[n].as_bytes()));
        assert_eq!(verdicts, [Ok(()), Err(Error::InvalidSignature)]);
    }
}

#[test]
fn tables_that_are_empty_cleared_or_of_another_key_are_refused() {
    let (backend, message) = (Backend::detect(), Message::<MlDsa65>::new(b"m"));
    let [one, other] = [1, 2].map(|byte| PrivateKey::from_seed(backend, &[byte; 32]).unwrap().0);
    let sign =
        |tables: &SigningTables<MlDsa65>| one.sign_prepared(backend, tables, &message, Randomness::Deterministic);

    let mut tables = SigningTables::default();
    assert_eq!(sign(&tables), Err(Error::NotPrepared));
    other.prepare(backend, &mut tables);
    assert_eq!(sign(&tables), Err(Error::NotPrepared));
    one.prepare(backend, &mut tables);
    let signature = sign(&tables).unwrap();
    tables.clear();
    assert_eq!(sign(&tables), Err(Error::NotPrepared));

    let empty = VerifyingTables::default();
    assert_eq!(empty.verify(backend, &message, &signature), Err(Error::NotPrepared));
    assert_eq!(empty.hasher(backend).err(), Some(Error::NotPrepared));
    assert_eq!(empty.hasher_with_context(backend, b"c").err(), Some(Error::NotPrepared));
    assert!(empty.verify_batch(backend, vec![(message, &signature[..]); 5]).eq([Err(Error::NotPrepared); 5]));
}

#[test]
fn tables_that_one_backend_fills_work_with_another() {
    let (private, public) = PrivateKey::<MlDsa65>::from_seed(Backend::PORTABLE, &[1; 32]).unwrap();
    let (message, expected) = (Message::new(b"m"), key(1).sign_deterministic(b"m").unwrap());
    let (mut signing, mut verifying) = (SigningTables::new(), VerifyingTables::new());
    for filler in Backend::available() {
        private.prepare(filler, &mut signing);
        public.prepare(filler, &mut verifying);
        for user in Backend::available() {
            let signature = private.sign_prepared(user, &signing, &message, Randomness::Deterministic).unwrap();
            assert_eq!(signature, expected.as_bytes(), "{filler}, {user}");
            assert_eq!(verifying.verify(user, &message, &signature), Ok(()), "{filler}, {user}");
        }
    }
}

#[test]
fn prepared_keys_compare_and_encode_as_their_plain_keys_do() {
    let [one, other] = [1, 2].map(key);
    assert!(one.prepare() == one && one.prepare() != other.prepare());
    let verifiers = [&one, &one, &other].map(|key| key.verifying_key().prepare());
    assert_eq!(HashSet::<_>::from_iter(&verifiers).len(), 2);
    assert_eq!(AsRef::<[u8]>::as_ref(&verifiers[0]), one.verifying_key().as_bytes());
    assert_eq!(EncodePublicKey::to_public_key_der(&verifiers[0]), one.verifying_key().to_public_key_der());
    let private = EncodePrivateKey::to_pkcs8_der(&one.prepare()).unwrap();
    assert_eq!(private.as_bytes(), one.to_pkcs8_der().unwrap().as_bytes());
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs threads")]
fn threads_share_prepared_keys_and_clones_outlive_them() {
    let key = key(1);
    let (signer, verifier) = (key.prepare().clone(), key.verifying_key().prepare().clone());
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (key, signer, verifier) = (&key, &signer, &verifier);
            scope.spawn(move || {
                for message in (0..8).map(|n| [thread, n]) {
                    let signature = signer.sign_deterministic(&message).unwrap();
                    assert_eq!(signature, key.sign_deterministic(&message).unwrap());
                    verifier.verify(&message, &signature).unwrap();
                }
            });
        }
    });
}

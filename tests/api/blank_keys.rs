//! Public keys that are erased or zeroed memory.

use lattisig::low_memory::VerifyingKeyRef;
use lattisig::{Algorithm, AnyVerifyingKey, Encoding, Error, KeyFile, Message, MlDsa65, ParameterSet};
use lattisig::{Signature, VerifyingKey};
use lattisig_reference::Set;
use lattisig_tests::Forger;

#[track_caller]
fn assert_blank<T>(result: Result<T, Error>) {
    assert!(result.err().is_some_and(|error| error.to_string().contains("blank")));
}

#[test]
fn only_the_fast_path_takes_a_key_that_anyone_can_sign_for() {
    let forger = Forger::new(Set::named(MlDsa65::NAME).unwrap());
    let signature = Signature::from_bytes(&forger.sign(forger.small_z(), [])).unwrap();
    let key = VerifyingKey::<MlDsa65>::from_bytes(&forger.public).unwrap();
    assert_eq!(key.verify_message(&Message::new(Forger::MESSAGE), &signature), Ok(()));

    assert_blank(VerifyingKeyRef::<MlDsa65>::from_bytes(&forger.public));
    for encoding in [Encoding::Pem, Encoding::Der] {
        assert_blank(KeyFile::parse(&AnyVerifyingKey::from(&key).encode(encoding).unwrap()));
    }
}

#[test]
fn a_key_is_blank_whatever_its_rho_and_however_its_pages_were_cleared() {
    for algorithm in Algorithm::all().filter(|algorithm| !algorithm.is_composite()) {
        let len = *algorithm.public_key_len().end();
        let parse = |key: &[u8]| KeyFile::parse_with(Some(Encoding::Raw), Some(algorithm), key);
        for [rho, first, rest] in [[0, 0, 0], [0xff, 0xff, 0xff], [7, 0, 0], [7, 0xff, 0xff], [7, 0, 0xff]] {
            let key = [vec![rho; 32], vec![first; 480], vec![rest; len - 512]].concat();
            assert_blank(parse(&key));
            for place in [32, len - 1] {
                let mut key = key.clone();
                key[place] = 1;
                assert!(parse(&key).is_ok(), "{algorithm}");
            }
        }
    }
}

#[test]
fn a_composite_is_blank_if_its_lattice_half_is() {
    let algorithm = "MLDSA65-ECDSA-P256-SHA512".parse().unwrap();
    let mut key = lattisig::AnySigningKey::generate(algorithm).unwrap().verifying_key().as_bytes().to_vec();
    key[..MlDsa65::PUBLIC_KEY_LEN].fill(0xff);
    assert_blank(KeyFile::parse_with(Some(Encoding::Raw), Some(algorithm), &key));
}

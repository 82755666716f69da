//! The files of RFC 9881 and of OpenSSL. All have the seed 00 01 … 1f.

use lattisig::PrivateKeyForm::{self, *};
use lattisig::{Algorithm, AnySignature, AnySigningKey, Contents, Encoding, Error, Item, KeyField, KeyFile};

use crate::support::{ML_DSA, check_self_signed, read, refusal, vector, vectors_folder};

fn key(algorithm: Algorithm) -> AnySigningKey {
    AnySigningKey::from_bytes(algorithm, &Vec::from_iter(0..32)).unwrap()
}

fn check_private(key: &AnySigningKey, name: &str, form: PrivateKeyForm) {
    let file = KeyFile::parse(&vector(name)).expect(name);
    assert_eq!((file.signing_key(), file.contents()), (Ok(key), Contents::PrivateKey(form)), "{name}");
    assert_eq!(*key.encode_as(file.encoding(), form).unwrap(), vector(name), "{name}");
}

fn check_public(key: &AnySigningKey, name: &str, encoding: Encoding) {
    assert_eq!(KeyFile::parse(&vector(name)).expect(name).verifying_key(), Ok(key.verifying_key()));
    assert_eq!(key.verifying_key().encode(encoding).unwrap(), vector(name), "{name}");
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn rfc_9881_is_reproduced() {
    for key in ML_DSA.map(key) {
        let stem = format!("rfc9881/{}", key.algorithm());
        for (name, form) in [("seed", Seed), ("expanded", Expanded), ("both", Both)] {
            check_private(&key, &format!("{stem}-{name}.priv"), form);
        }
        check_public(&key, &format!("{stem}.pub"), Encoding::Pem);
        let (signed, signature) = check_self_signed(&vector(&format!("{stem}.crt")));
        assert_eq!(key.sign_deterministic(&signed), Ok(signature));
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn each_bad_file_is_refused_for_its_own_reason() {
    let cases = [
        ("rfc9881/bad-ML-DSA-44-1.priv", Error::KeyPartsDisagree(Item::PrivateKey)),
        ("rfc9881/bad-ML-DSA-44-2.priv", Error::CorruptPrivateKey(KeyField::Tr)),
        ("rfc9881/bad-ML-DSA-44-3.priv", Error::CorruptPrivateKey(KeyField::T0)),
        ("openssl/other-Ed25519.pem", Error::ForeignKey(Some("Ed25519"))),
        ("openssl/other-ML-KEM-768.pem", Error::ForeignKey(Some("ML-KEM-768"))),
    ];
    for (name, reason) in cases {
        assert_eq!(refusal(vector(name)), reason, "{name}");
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_files_of_openssl_are_reproduced() {
    let forms = [
        ("seed-priv", Both),
        ("seed-only", Seed),
        ("priv-only", Expanded),
        ("oqskeypair", OqsKeyPair),
        ("bare-seed", BareSeed),
        ("bare-priv", BareExpanded),
    ];
    let message = vector("openssl/message.txt");
    for key in ML_DSA.map(key) {
        let stem = format!("openssl/{}", key.algorithm());
        for (name, form) in forms {
            check_private(&key, &format!("{stem}.{name}.pem"), form);
        }
        check_public(&key, &format!("{stem}.pub.pem"), Encoding::Pem);
        let signature = |name| AnySignature::from_bytes(&vector(&format!("{stem}.{name}.sig")));
        assert_eq!(key.sign_deterministic(&message), Ok(signature("deterministic")));
        assert_eq!(key.verifying_key().verify_with_context(&message, b"boot", &signature("context-boot")), Ok(()));
    }
    let key = key(Algorithm::ML_DSA_65);
    check_private(&key, "openssl/ML-DSA-65.seed-priv.der", Both);
    check_public(&key, "openssl/ML-DSA-65.pub.der", Encoding::Der);
    check_self_signed(&vector("openssl/ML-DSA-65.crt.pem"));
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn all_eleven_files_as_saved_load() {
    let entries = Vec::from_iter(vectors_folder().join("openssl/as-saved").read_dir().unwrap());
    assert_eq!(entries.len(), 11);
    for path in entries.into_iter().map(|entry| entry.unwrap().path()) {
        assert_eq!(KeyFile::parse(&read(&path)).unwrap().signing_key(), Ok(&key(Algorithm::ML_DSA_65)), "{path:?}");
    }
}

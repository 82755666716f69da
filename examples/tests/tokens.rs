//! JWS and COSE_Sign1.

use std::path::PathBuf;
use std::{env, fs};

use base64ct::{Base64UrlUnpadded as Base64, Encoding as _};
use coset::{CoseSign1Builder, HeaderBuilder, TaggedCborSerializable, iana};
use lattisig::{Algorithm, AnySigningKey, Error, KeyFile, KeySet};
use serde_json::{Value, json};

use crate::{cose, jws, refusal};

const SETS: [&str; 3] = ["ML_DSA_44", "ML_DSA_65", "ML_DSA_87"];

fn key(seed: u8) -> AnySigningKey {
    AnySigningKey::from_bytes(Algorithm::ML_DSA_65, &[seed; 32]).unwrap()
}

fn vector(set: &str, kind: &str) -> Value {
    let folder = PathBuf::from(env::var_os("LATTISIG_VECTORS").expect("LATTISIG_VECTORS is set"));
    serde_json::from_slice(&fs::read(folder.join(format!("jose-cose/{set}.{kind}.json"))).unwrap()).unwrap()
}

#[test]
fn the_programs_run() {
    cose::main().unwrap();
    jws::main().unwrap();
}

fn published(keys: &[&AnySigningKey]) -> KeySet {
    let keys = Vec::from_iter(keys.iter().map(|key| key.verifying_key()));
    KeySet::parse(jws::publish(&keys).unwrap().as_bytes()).unwrap()
}

#[test]
fn a_token_is_valid_while_its_key_is_published() {
    let (old, new) = (key(1), key(2));
    let tokens = [&old, &new].map(|key| jws::issue(key, b"payload").unwrap());
    for (keys, valid) in [(&[&old][..], [true, false]), (&[&old, &new], [true, true]), (&[&new], [false, true])] {
        let payloads = tokens.each_ref().map(|token| jws::verify(&published(keys), Algorithm::ML_DSA_65, token).ok());
        assert_eq!(payloads, valid.map(|valid| valid.then(|| b"payload".to_vec())));
    }
}

#[test]
fn a_token_needs_an_honest_header_and_all_its_parts() {
    let (key, other, weaker) = (key(1), key(2), AnySigningKey::from_bytes(Algorithm::ML_DSA_44, &[3; 32]).unwrap());
    let keys = published(&[&key, &other, &weaker]);
    let kid = |key: &AnySigningKey| key.verifying_key().jwk_thumbprint().unwrap();
    let with = |key: &AnySigningKey, header: Value| {
        let signed = Base64::encode_string(header.to_string().as_bytes()) + ".AAAA";
        format!("{signed}.{}", Base64::encode_string(key.sign_deterministic(signed.as_bytes()).unwrap().as_bytes()))
    };
    let good = with(&key, json!({ "alg": "ML-DSA-65", "kid": kid(&key) }));
    assert_eq!(jws::verify(&keys, Algorithm::ML_DSA_65, &good).unwrap(), [0; 3]);

    let invalid = &*Error::InvalidSignature.to_string();
    for (token, cause) in [
        (with(&key, json!({ "alg": "none", "kid": kid(&key) })), "does not name ML-DSA-65"),
        (jws::issue(&weaker, b"").unwrap(), "does not name ML-DSA-65"),
        (with(&weaker, json!({ "alg": "ML-DSA-65", "kid": kid(&weaker) })), "the key is not for ML-DSA-65"),
        (with(&key, json!({ "alg": "ML-DSA-65", "kid": kid(&other) })), invalid),
        (with(&key, json!({ "alg": "ML-DSA-65", "kid": kid(&key), "crit": ["b64"] })), "critical"),
        (with(&key, json!({ "alg": "ML-DSA-65" })), "no kid"),
        (with(&key, json!(["ML-DSA-65"])), "not a JSON object"),
        (good.replace(".AAAA.", ".AAAB."), invalid),
        (good.clone() + "=", "the signature is not base64url"),
        (good.clone() + ".", "three parts"),
        (String::new(), "three parts"),
    ] {
        let refusal = refusal(jws::verify(&keys, Algorithm::ML_DSA_65, &token));
        assert!(refusal.contains(cause), "{refusal}");
    }

    let for_encryption = jws::publish(&[key.verifying_key()]).unwrap().replace(r#""kty""#, r#""use":"enc","kty""#);
    let keys = KeySet::parse(for_encryption.as_bytes()).unwrap();
    assert!(refusal(jws::verify(&keys, Algorithm::ML_DSA_65, &good)).contains(r#""use" is not "sig""#));
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_outside_tokens_verify() {
    let cases = SETS.map(|set| vector(set, "jose"));
    let keys = json!({ "keys": cases.each_ref().map(|case| &case["jwk"]) });
    let keys = KeySet::parse(keys.to_string().as_bytes()).unwrap();
    for (case, algorithm) in cases.iter().zip([Algorithm::ML_DSA_44, Algorithm::ML_DSA_65, Algorithm::ML_DSA_87]) {
        let payload = jws::verify(&keys, algorithm, case["jws"].as_str().unwrap()).unwrap();
        assert_eq!(payload, "It’s a dangerous business, Frodo, going out your door.".as_bytes());
    }
}

#[test]
fn a_cose_message_needs_its_key_and_an_honest_header() {
    let key = key(1);
    let message = cose::sign(&key, b"payload").unwrap();
    assert_eq!(cose::verify(key.verifying_key(), &message).unwrap(), b"payload");
    assert_eq!(refusal(cose::verify(self::key(2).verifying_key(), &message)), Error::InvalidSignature.to_string());

    let right = || HeaderBuilder::new().algorithm(iana::Algorithm::ML_DSA_65);
    for (protected, cause) in [
        (HeaderBuilder::new(), "does not name ML-DSA-65"),
        (HeaderBuilder::new().algorithm(iana::Algorithm::ML_DSA_44), "does not name ML-DSA-65"),
        (right().add_critical(iana::HeaderParameter::ContentType), "critical"),
        (right(), "detached"),
    ] {
        let message = CoseSign1Builder::new().protected(protected.build());
        let message = message.create_signature(b"", |signed| key.sign_deterministic(signed).unwrap().as_bytes().into());
        let refusal = refusal(cose::verify(key.verifying_key(), &message.build().to_tagged_vec().unwrap()));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_outside_cose_messages_verify() {
    for set in SETS {
        let case = vector(set, "cose");
        let [key, message] = ["key", "sign1"].map(|field| hex::decode(case[field].as_str().unwrap()).unwrap());
        let payload = cose::verify(KeyFile::parse(&key).unwrap().verifying_key().unwrap(), &message).unwrap();
        assert_eq!(payload, b"hello post quantum signatures");
    }
}

//! Files with several keys, and what JWK and COSE_Key say of a key.

use lattisig::signature::{Signer, Verifier};
use lattisig::{Algorithm, AnyVerifyingKey, Encoding, Error, KeyAttributes, KeyFile, KeySet};
use lattisig::{MlDsa44, SigningKey, VerifyingKey};
use serde_json::{Value, json};

use crate::support::{ML_DSA, armoured, assert_says, key, refusal, released, spki};

const ED25519: &str = "1.3.101.112";

fn publics() -> [AnyVerifyingKey; 3] {
    ML_DSA.map(|set| key(set).verifying_key().clone())
}

fn with_kid(key: &AnyVerifyingKey, encoding: Encoding) -> Vec<u8> {
    let mut attributes = KeyAttributes::default();
    attributes.kid = Some(key.algorithm().name().into());
    key.encode_with(encoding, &attributes).unwrap()
}

/// A set of these keys, after one of another algorithm.
fn set_of(keys: &[AnyVerifyingKey], encoding: Encoding) -> Vec<u8> {
    let keys = Vec::from_iter(keys.iter().map(|key| with_kid(key, encoding)));
    match encoding {
        Encoding::Jwk => {
            let others = br#"{"keys":[{"kty":"RSA","n":"AQAB"},{"kty":"AKP","alg":"FN-DSA-512"},"#;
            [others, &keys.join(&b',')[..], b"]}"].concat()
        }
        Encoding::Cose => [&[0x81 + keys.len() as u8], &b"\xa2\x01\x02\x20\x01"[..], &keys.concat()].concat(),
        _ => [armoured("PUBLIC KEY", &spki(ED25519, &[9; 32])).into(), keys.concat()].concat(),
    }
}

#[test]
fn a_set_gives_every_key_of_ours() {
    let keys = publics();
    for encoding in [Encoding::Jwk, Encoding::Cose, Encoding::Pem] {
        let file = set_of(&keys, encoding);
        let set = KeySet::parse(&file).unwrap();
        assert!(set.keys().iter().map(|key| key.verifying_key().unwrap()).eq(&keys));
        assert!(matches!(refusal(&file), Error::SeveralKeys(_)));
        assert_eq!(KeyFile::parse_as(Algorithm::ML_DSA_87, &file).unwrap().verifying_key(), Ok(&keys[2]));
        assert_eq!(KeyFile::parse(&set_of(&keys[..1], encoding)).unwrap().verifying_key(), Ok(&keys[0]));
        let wrong = KeyFile::parse_as(Algorithm::ML_DSA_87, &set_of(&keys[..2], encoding)).unwrap_err();
        assert_eq!(wrong, Error::WrongAlgorithm { expected: "ML-DSA-87", actual: "ML-DSA-44" });
        assert_says(set.by_kid(b"other").unwrap_err(), "no key in the file has this kid");
        if encoding != Encoding::Pem {
            assert_eq!(set.by_kid(b"ML-DSA-65").unwrap().verifying_key(), Ok(&keys[1]));
            let twice = KeySet::parse(&set_of(&[keys[1].clone(), keys[1].clone()], encoding)).unwrap();
            assert!(matches!(twice.by_kid(b"ML-DSA-65"), Err(Error::SeveralKeys(_))));
        }
    }
}

#[test]
fn an_empty_damaged_or_huge_set_is_refused() {
    for empty in [&br#"{"keys": []}"#[..], b"\x80", b"\x9f\xff"] {
        assert_says(refusal(empty), "the key set is empty");
    }
    assert_eq!(refusal(r#"{"keys":[{"kty":"RSA"}]}"#), Error::ForeignKey(Some("RSA")));
    let damaged = String::from_utf8(set_of(&publics(), Encoding::Jwk)).unwrap().replace("\"pub\"", "\"bup\"");
    assert_says(KeySet::parse(damaged.as_bytes()).unwrap_err(), "no \"pub\"");
    let seeds = |count| KeySet::parse(&released("ML-DSA-44.Seed.pem").repeat(count));
    assert_eq!(seeds(1000).unwrap().keys().len(), 1000);
    assert_says(seeds(1001).unwrap_err(), "more than 1,000 keys");
}

#[test]
fn a_bad_entry_of_a_set_is_passed_over() {
    let [good, other, _] = &publics();
    let blank = AnyVerifyingKey::from_bytes(Algorithm::ML_DSA_44, &[0; 1312]).unwrap();
    let [jwk, cose, pem] = [Encoding::Jwk, Encoding::Cose, Encoding::Pem].map(|encoding| with_kid(good, encoding));
    let mut files = Vec::new();
    let damaged = String::from_utf8(with_kid(other, Encoding::Jwk)).unwrap().replace("\"pub\":\"", "\"pub\":\"!");
    for junk in ["null", "42", "\"key\"", "[]", "{}", r#"{"kty":7}"#, r#"{"kty":"AKP","alg":"ML-DSA-65"}"#, &damaged] {
        files.push([br#"{"keys":["#, junk.as_bytes(), b",", &jwk, b"]}"].concat());
        files.push([br#"{"keys":["#, &jwk[..], b",", junk.as_bytes(), b"]}"].concat());
    }
    for junk in [&b"\xf6"[..], b"\x01", b"\x80", b"\xa0", b"\xa1\x01\x07", &with_kid(&blank, Encoding::Cose)] {
        files.extend([[b"\x82", junk, &cose].concat(), [b"\x82", &cose[..], junk].concat()]);
    }
    files.push([armoured("PUBLIC KEY", b"junk").as_bytes(), &pem].concat());
    for file in files {
        let set = KeySet::parse(&file).unwrap_or_else(|error| panic!("{error}: {}", file.escape_ascii()));
        assert!(set.main_keys().unwrap().iter().map(|key| key.verifying_key()).eq([Ok(good)]));
    }
    // With no other key, the cause is told. No key signs in a damaged one's place.
    assert_says(refusal(format!(r#"{{"keys":[{damaged}]}}"#)), "base64url");
    let private = [armoured("PRIVATE KEY", b"junk").into(), released("ML-DSA-44.Seed.pem")].concat();
    assert!(KeySet::parse(&private).is_err());
    let [jwk, mut cose] = ["jwk", "cose"].map(|encoding| released(&format!("ML-DSA-44.Seed.{encoding}")));
    let jwk = String::from_utf8(jwk).unwrap();
    assert!(KeyFile::parse(format!(r#"{{"keys":[null,{jwk}]}}"#).as_bytes()).is_ok());
    let jwks = format!(r#"{{"keys":[{},{jwk}]}}"#, jwk.replace("\"priv\":\"", "\"priv\":\"!"));
    cose = [&[0x82], &cose[..], &cose[..cose.len() - 1], b"?"].concat();
    for set in [jwks.as_bytes(), &cose] {
        let set = KeySet::parse(set).unwrap();
        assert!(set.main_keys().unwrap().len() == 1 && set.single().is_err());
    }
}

#[test]
fn a_member_of_an_odd_type_keeps_no_key_from_opening() {
    for (name, value, may_sign) in [
        ("key_ops", json!("sign"), true),
        ("key_ops", json!([1, {}]), false),
        ("use", json!(""), true),
        ("use", json!(1), false),
        ("crv", json!(6), true),
    ] {
        let mut jwk: Value = serde_json::from_slice(&released("ML-DSA-44.Seed.jwk")).unwrap();
        jwk[name] = value;
        let set = json!({ "keys": [{ "kty": "EC", "crv": 1, "alg": -7 }, jwk] });
        assert_eq!(KeyFile::parse(set.to_string().as_bytes()).unwrap().check_may_sign().is_ok(), may_sign, "{name}");
    }
}

#[test]
fn restrictions_are_kept_and_obeyed() {
    let signature = key(Algorithm::ML_DSA_44).sign(b"");
    for (members, may_sign, may_verify) in [
        (json!({ "kid": "a \"b\"", "use": "sig" }), true, true),
        (json!({ "use": "enc" }), false, false),
        (json!({ "key_ops": ["verify"] }), false, true),
        (json!({ "key_ops": ["sign"] }), true, true),
        (json!({ "key_ops": ["1", "deriveKey"] }), false, false),
        (json!({ "key_ops": [] }), false, false),
    ] {
        let mut jwk: Value = serde_json::from_slice(&released("ML-DSA-44.Seed.jwk")).unwrap();
        jwk.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        let file = KeyFile::parse(jwk.to_string().as_bytes()).unwrap();
        let (key, attributes) = (file.signing_key().unwrap(), file.attributes());
        let written = key.encode_with(Encoding::Jwk, attributes).unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), jwk);

        let cose = KeyFile::parse(&key.encode_with(Encoding::Cose, attributes).unwrap()).unwrap();
        assert_eq!(cose.attributes().kid, attributes.kid);
        let plainly = KeyFile::parse(&key.encode(Encoding::Jwk).unwrap()).unwrap();
        let public = KeyFile::parse(&key.verifying_key().encode(Encoding::Cose).unwrap()).unwrap();
        assert_eq!(public.check_may_verify().is_ok(), may_verify, "{members}");
        for file in [&file, &cose, &plainly] {
            assert_eq!((file.check_may_sign().is_ok(), file.check_may_verify().is_ok()), (may_sign, may_verify));
            let (key, public) = (file.signing_key().unwrap().prepare(), file.verifying_key().unwrap().clone());
            let signs =
                [key.try_sign(b"").is_ok(), key.hasher().is_ok(), SigningKey::<MlDsa44>::try_from(&key).is_ok()];
            assert_eq!(signs, [may_sign; 3], "{members}");
            let verifies = [
                public.verify(b"", &signature).is_ok(),
                key.verifying_key().prepare().verify(b"", &signature).is_ok(),
                public.hasher().is_ok(),
                VerifyingKey::<MlDsa44>::try_from(&public).is_ok(),
            ];
            assert_eq!(verifies, [may_verify; 4], "{members}");
            assert_eq!(*key.encode(Encoding::Pem).unwrap(), released("ML-DSA-44.Seed.pem"));
        }
        assert_ne!(cose.attributes().key_ops, Some(Vec::new()), "RFC 9052 forbids it");
        let public = key.verifying_key().encode_with(Encoding::Jwk, &attributes.for_public_key()).unwrap();
        assert_eq!(KeyFile::parse(&public).unwrap().check_may_verify().is_ok(), may_verify, "{members}");
    }
}

//! JWK and COSE_Key.

use base64ct::{Base64UrlUnpadded, Encoding as _};
use lattisig::{Algorithm, AnySignature, AnySigningKey, Encoding, Error, Item, KeyFile};
use serde_json::{Value, json};

use crate::support::{ML_DSA, assert_says, key, refusal, released, vector, whole};

fn jwk() -> Value {
    serde_json::from_slice(&released("ML-DSA-44.Seed.jwk")).unwrap()
}

fn jwk_with(member: &str, value: Value) -> String {
    let mut jwk = jwk();
    jwk[member] = value;
    jwk.to_string()
}

/// The entries of a COSE_Key, without the map's header.
fn cose_entries() -> Vec<u8> {
    released("ML-DSA-44.Seed.cose").split_off(1)
}

#[test]
fn keys_come_back() {
    for (key, encoding) in ML_DSA.into_iter().flat_map(|set| [(key(set), Encoding::Jwk), (key(set), Encoding::Cose)]) {
        let private = KeyFile::parse(&key.encode(encoding).unwrap()).unwrap();
        assert_eq!((private.encoding(), private.signing_key()), (encoding, Ok(&key)));
        let public = KeyFile::parse(&key.verifying_key().encode(encoding).unwrap()).unwrap();
        assert_eq!(
            (public.verifying_key(), public.signing_key()),
            (Ok(key.verifying_key()), Err(Error::NotAPrivateKey))
        );
    }
    let skcn = key("skcn".parse().unwrap());
    assert_eq!(skcn.encode(Encoding::Jwk), Err(Error::NoSuchFormat { key: "SKCN", format: "a JWK" }));
    assert!(skcn.verifying_key().cose_thumbprint().is_err());
}

#[test]
fn other_spellings_give_the_same_key() {
    let files = [
        format!("\u{feff}\r\n{:#}\r\n", jwk()).into_bytes(),
        jwk().to_string().replace('-', "\\u002d").into_bytes(),
        jwk_with("x5c", json!([{ "kty": 1 }])).into_bytes(),
        json!({ "keys": [jwk()] }).to_string().into_bytes(),
        // A map of indefinite length, and one with a label that is text.
        [&[0xbf], &cose_entries()[..], &[0xff]].concat(),
        [b"\xa5\x61x\x81\x00", &cose_entries()[..]].concat(),
    ];
    for file in files {
        assert_eq!(KeyFile::parse(&file).unwrap().signing_key(), Ok(&key(Algorithm::ML_DSA_44)));
    }
}

#[test]
fn each_fault_of_a_jwk_is_named() {
    let base64 = |bytes: &[u8]| Value::from(Base64UrlUnpadded::encode_string(bytes));
    assert_eq!(refusal(jwk_with("priv", base64(&[9; 32]))), Error::KeyPartsDisagree(Item::PublicKey));
    assert_eq!(refusal(jwk_with("kty", json!("RSA"))), Error::ForeignKey(Some("RSA")));
    assert_eq!(
        refusal(json!({ "kty": "OKP", "crv": "Ed25519" }).to_string()),
        Error::ForeignKey(Some("EdDSA, X25519 or X448"))
    );
    assert_eq!(refusal(json!({ "keys": [jwk(), jwk()] }).to_string()), Error::SeveralKeys("JSON Web Keys"));
    assert_eq!(refusal(&jwk().to_string()[..99]), Error::TruncatedKeyFile);
    assert!(matches!(refusal(jwk_with("alg", json!("ML-DSA-65"))), Error::Length { item: Item::PublicKey, .. }));

    let malformed = [
        (jwk_with("alg", json!("\x1b[2J")), "JWK of a type or algorithm that is not supported"),
        (jwk_with("kty", json!("akp")), "kty is exactly AKP"),
        (format!("```json\n{}\n```", jwk()), "fences"),
        (jwk_with("priv", base64(whole(&key(Algorithm::ML_DSA_44)))), "seed has 2560 bytes"),
        (jwk_with("priv", json!("AA==")), "base64url"),
        (jwk_with("pub", Value::Null), "no \"pub\""),
        (jwk_with("alg", Value::Null), "no \"alg\""),
        (jwk_with("kty", json!(7)), "wrong type"),
        (jwk().to_string().replace('{', r#"{"alg":"ML-DSA-44","#), "repeated"),
        (jwk().to_string().repeat(2), "one valid JSON value"),
    ];
    for (file, cause) in malformed {
        assert_says(refusal(file), cause);
    }
}

#[test]
fn each_fault_of_a_cose_key_is_named() {
    let mut file = released("ML-DSA-44.Seed.cose");
    assert_eq!(refusal(&file[..99]), Error::TruncatedKeyFile);
    assert!(matches!(refusal([&file[..], &[0]].concat()), Error::MalformedKeyFile(_)));
    let repeated = refusal([b"\xa5\x01\x07", &cose_entries()[..]].concat());
    assert_eq!(repeated, Error::MalformedKeyFile("a label of the COSE_Key is repeated"));
    // Labels that we do not read, and one label in two spellings.
    for labels in [&b"\x02\x41a\x02\x41b"[..], b"\x61x\x00\x61x\x00", b"\x09\x00\x18\x09\x00"] {
        assert_eq!(refusal([b"\xa6", labels, &cose_entries()].concat()), repeated);
    }
    assert_eq!(refusal(b"\xa2\x01\x02\x20\x01"), Error::ForeignKey(Some("ECDSA or ECDH")));
    *file.last_mut().unwrap() ^= 1;
    assert_eq!(refusal(file), Error::KeyPartsDisagree(Item::PublicKey));
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_examples_of_jose_and_cose_are_reproduced() {
    for algorithm in ML_DSA {
        let key = AnySigningKey::from_bytes(algorithm, &[0; 32]).unwrap();
        let public = key.verifying_key();
        let [mut jose, cose]: [Value; 2] = ["jose", "cose"].map(|kind| {
            serde_json::from_slice(&vector(&format!("jose-cose/{}.{kind}.json", algorithm.name().replace('-', "_"))))
                .unwrap()
        });
        let bytes = |value: &Value| hex::decode(value.as_str().unwrap()).unwrap();
        for example in [&jose, &cose] {
            let (signed, signature) = (bytes(&example["raw_to_be_signed"]), bytes(&example["raw_signature"]));
            assert_eq!(public.verify_with_context(&signed, b"", &AnySignature::from_bytes(&signature)), Ok(()));
            assert_eq!(key.sign_deterministic(&signed).unwrap().as_bytes(), signature);
        }

        assert_eq!(KeyFile::parse(jose["jwk"].to_string().as_bytes()).unwrap().signing_key(), Ok(&key));
        assert_eq!(jose["jwk"].as_object_mut().unwrap().remove("kid").unwrap(), public.jwk_thumbprint().unwrap());
        assert_eq!(serde_json::from_slice::<Value>(&key.encode(Encoding::Jwk).unwrap()).unwrap(), jose["jwk"]);

        // The example is our key with a kid in front.
        let ours = key.encode(Encoding::Cose).unwrap();
        assert_eq!(KeyFile::parse(&bytes(&cose["key"])).unwrap().signing_key(), Ok(&key));
        assert_eq!(
            bytes(&cose["key"]),
            [b"\xa5\x02\x58\x20", &public.cose_thumbprint().unwrap()[..], &ours[1..]].concat()
        );
    }
}

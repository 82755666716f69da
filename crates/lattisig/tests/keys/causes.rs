//! Files that are near to a key: what is never taken for one, and the cause that is given.

use base64ct::{Base64, Base64UrlUnpadded, Encoding as _};
use lattisig::pkcs8::Document;
use lattisig::{Algorithm, AnySignature, Encoding, Error, KeyFile};
use sha2::{Digest, Sha256};

use crate::support::{armoured, assert_says, identifier, key, pkcs8, refusal, released, tlv};

const SET: Algorithm = Algorithm::ML_DSA_44;
const OID: &str = "2.16.840.1.101.3.4.3.17";

#[test]
fn text_in_any_script_is_a_raw_key_only_by_name() {
    let lines = [
        "Passwort für den Schlüssel: 1\n",
        "пароль от ключа подписи, не терять",
        "签名密钥的密码，请勿外传。签名密钥的密码",
        "署名鍵のパスワードです。なくさないでください",
        "서명 키의 비밀번호입니다. 잃어버리지 마세요",
        "كلمة سر مفتاح التوقيع، لا تفقدها",
        "हस्ताक्षर कुंजी का पासवर्ड यहाँ है",
        "🔑🔒🔑🔒🔑🔒🔑🔒🔑🔒🔑🔒🔑🔒🔑🔒",
    ];
    let latin1 = b"Passwort f\xfcr den Schl\xfcssel: 123\n".to_vec();
    let saved = lines.into_iter().flat_map(|line| {
        let marked = format!("\u{feff}{line}");
        let [little, big] =
            [u16::to_le_bytes, u16::to_be_bytes].map(|order| marked.encode_utf16().flat_map(order).collect());
        [line.into(), marked.into_bytes(), little, big]
    });
    let unmarked = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| "Größenwahn übt Käse".encode_utf16().flat_map(order).collect());
    for text in saved.chain([latin1]).chain(unmarked) {
        let seed = &text[..32];
        assert_says(KeyFile::parse_as(SET, seed).unwrap_err(), "it is text");
        let named = KeyFile::parse_with(Some(Encoding::Raw), Some(SET), seed).unwrap();
        assert_eq!(named.signing_key().unwrap().seed(), Some(seed));
    }
}

/// The first bytes of a container are no evidence, since one key in four starts like one.
#[test]
fn random_seeds_are_raw_however_they_start() {
    for start in 0..=u16::MAX {
        let seed = [&start.to_be_bytes(), &Sha256::digest(start.to_be_bytes())[2..]].concat();
        if start % 16 == 0 || seed[0] == 0x30 || seed[0] >= 0xfe && seed[1] != seed[0] ^ 1 {
            // Round 2 has no seeds of this length, so no key is made.
            let error = KeyFile::parse_as("dilithium1-r2".parse().unwrap(), &seed).unwrap_err();
            assert!(matches!(error, Error::Length { .. }), "{seed:x?}: {error}");
        }
    }
}

#[test]
fn a_named_encoding_is_the_only_one_read() {
    for (name, encoding) in [("Seed.pem", Encoding::Pem), ("Seed.der", Encoding::Der), ("Seed.raw", Encoding::Raw)] {
        for named in [Encoding::Pem, Encoding::Der, Encoding::Jwk, Encoding::Cose, Encoding::Raw] {
            let file = KeyFile::parse_with(Some(named), Some(SET), &released(&format!("ML-DSA-44.{name}")));
            assert_eq!(file.is_ok(), named == encoding, "{name} as {named}");
        }
    }
}

#[test]
fn a_key_in_another_wrapping_is_named() {
    let [seed, public, der, pem] =
        ["Seed.raw", "Public.raw", "Seed.der", "Seed.pem"].map(|name| released(&format!("ML-DSA-44.{name}")));
    let text = String::from_utf8(pem.clone()).unwrap();
    let cases: [(Vec<u8>, _); 11] = [
        ([&seed, &b"\n"[..]].concat(), "a newline after it"),
        ([&public, &b"\r\n"[..]].concat(), "a newline after it"),
        (hex::encode(&seed).into(), "in hex"),
        (format!("0x{}\n", hex::encode_upper(&public)).into(), "in hex"),
        (Base64::encode_string(&der).into(), "in base64"),
        (Base64UrlUnpadded::encode_string(&seed).into(), "in base64"),
        (Base64::encode_string(&pem).into(), "PEM wrapped in base64 again"),
        (serde_json::json!({ "private_key": text }).to_string().into(), "inside JSON"),
        (serde_json::json!(text).to_string().into(), "inside JSON"),
        ([b"\x30\x80", &der[2..], &[0, 0]].concat(), "in BER"),
        ([b"\x30\x81", &der[1..]].concat(), "in BER"),
    ];
    for (file, cause) in cases {
        assert_says(refusal(&file), cause);
        assert_says(KeyFile::parse_as(SET, &file).unwrap_err(), cause);
    }
}

#[test]
fn a_certificate_request_is_named() {
    let info = tlv(0x30, &[b"\x02\x01\x00\x30\x00", &released("ML-DSA-44.Public.der"), b"\xa0\x00"]);
    let request = tlv(0x30, &[&info, &identifier(OID, &[]), &tlv(3, &[&[0; 2421]])]);
    assert_says(refusal(&request), "certificate request");
    for label in ["CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST"] {
        assert_says(refusal(armoured(label, &request)), "certificate request");
    }
}

#[test]
fn a_signature_with_its_message_is_named() {
    let key = key(SET);
    let signed = AnySignature::from_bytes(&[key.sign_deterministic(b"hello").unwrap().as_bytes(), b"hello"].concat());
    assert_says(key.verifying_key().verify_with_context(b"hello", b"", &signed).unwrap_err(), "message attached");
}

#[test]
fn what_other_programs_add_to_a_key_is_passed_over() {
    let key = key(SET);
    let wrapped_seed = pkcs8(OID, &tlv(4, &[key.seed().unwrap()]));
    assert_eq!(KeyFile::parse(&wrapped_seed).unwrap().signing_key(), Ok(&key));

    let certificate = String::from_utf8(released("ML-DSA-44.Certificate.pem")).unwrap();
    let with_trust = [Document::from_pem(&certificate).unwrap().1.as_bytes(), b"\x30\x04\x0c\x02ca"].concat();
    let trusted = KeyFile::parse(armoured("TRUSTED CERTIFICATE", &with_trust).as_bytes()).unwrap();
    assert_eq!(trusted.verifying_key(), Ok(key.verifying_key()));
    assert_says(refusal(armoured("CERTIFICATE", &with_trust)), "other bytes follow");
}

#[test]
fn nesting_does_not_deepen_the_stack() {
    const DEPTH: usize = 10_000;
    let files = [
        r#"{"keys":["#.repeat(DEPTH).into_bytes(),
        (r#"{"keys":["#.repeat(DEPTH) + &"]}".repeat(DEPTH)).into_bytes(),
        format!(r#"{{"kty":"AKP","alg":"ML-DSA-44","kid":{}{}}}"#, "[".repeat(DEPTH), "]".repeat(DEPTH)).into_bytes(),
        [b"\xa1\x01", &[0x81; DEPTH][..], &[0]].concat(),
        b"\xbf\x01".repeat(DEPTH),
        b"\x30\x80".repeat(DEPTH),
        (0..DEPTH).fold(vec![], |inner, _| tlv(0x30, &[&inner])),
    ];
    let small = std::thread::Builder::new().stack_size(48 << 10);
    assert!(small.spawn(move || files.iter().all(|file| KeyFile::parse(file).is_err())).unwrap().join().unwrap());
}

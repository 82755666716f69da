//! Files that are near to a key: what is never taken for one, and the cause that is given.

use base64ct::{Base64, Base64UrlUnpadded, Encoding as _};
use lattisig::pkcs8::Document;
use lattisig::{Algorithm, Encoding, Error, KeyFile};
use sha2::{Digest, Sha256};

use crate::support::{UNNAMED, armoured, assert_says, identifier, key, pkcs8, refusal, released, spki, tlv};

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
    let cp1251 = b"\xef\xe0\xf0\xee\xeb\xfc \xee\xf2 \xea\xeb\xfe\xf7\xe0 ".repeat(2);
    let saved = lines.into_iter().flat_map(|line| {
        let marked = format!("\u{feff}{line}");
        let [little, big] =
            [u16::to_le_bytes, u16::to_be_bytes].map(|order| marked.encode_utf16().flat_map(order).collect());
        [line.into(), marked.into_bytes(), little, big]
    });
    let unmarked = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| "Größenwahn übt Käse".encode_utf16().flat_map(order).collect());
    for text in saved.chain([latin1, cp1251]).chain(unmarked) {
        let seed = &text[..32];
        assert_eq!(KeyFile::parse_as(SET, seed).unwrap_err(), UNNAMED);
        let named = KeyFile::parse_with(Some(Encoding::Raw), Some(SET), seed).unwrap();
        assert_eq!(named.signing_key().unwrap().seed(), Some(seed));
    }
}

/// The first bytes of a container are no evidence, since one key in four starts like one.
#[test]
fn the_first_bytes_of_a_raw_key_make_no_difference() {
    let mut public = released("ML-DSA-44.Public.raw");
    for start in (0..=u16::MAX).filter(|start| start % 16 == 0 || matches!(start >> 8, 0x30 | 0x7b)) {
        let seed = [&start.to_be_bytes(), &Sha256::digest(start.to_be_bytes())[2..]].concat();
        assert_eq!((refusal(&seed), KeyFile::parse_as(SET, &seed).unwrap_err()), (UNNAMED, UNNAMED), "{seed:x?}");
        public[..32].copy_from_slice(&seed);
        assert_eq!(KeyFile::parse_as(SET, &public).unwrap().into_verifying_key().unwrap().as_bytes(), public);
    }
}

#[test]
fn a_container_as_long_as_a_raw_key_is_not_taken_for_one() {
    let [pem, jwk] = ["pem", "jwk"].map(|name| String::from_utf8(released(&format!("ML-DSA-44.Seed.{name}"))).unwrap());
    let wide = format!("\u{feff}{pem:655}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [format!("{pem:1312}"), format!("{pem:2560}"), format!("{jwk:2560}")].map(String::into_bytes);
    for file in texts.into_iter().take(if cfg!(feature = "jwk") { 3 } else { 2 }).chain([wide]) {
        assert!([1312, 2560].contains(&file.len()));
        assert_eq!(KeyFile::parse_as(SET, &file).unwrap().signing_key(), Ok(&key(SET)));
    }
    let rsa = spki("1.2.840.113549.1.1.1", &[7; 1290]);
    assert_eq!((rsa.len(), KeyFile::parse_as(SET, &rsa).unwrap_err()), (1312, Error::ForeignKey(Some("RSA"))));
}

#[cfg(feature = "cose")]
#[test]
fn a_cose_key_as_long_as_a_raw_key_is_not_taken_for_one() {
    let (key, mut attributes) = (key(SET), lattisig::KeyAttributes::default());
    let mut of_length = |len| {
        let files = (0..1300).map(|kid| {
            attributes.kid = Some(vec![b'k'; kid]);
            key.encode_with(Encoding::Cose, &attributes).unwrap()
        });
        files.into_iter().find(|file| file.len() == len).unwrap()
    };
    assert_eq!(KeyFile::parse_as(SET, &of_length(2560)).unwrap().signing_key(), Ok(&key));
    let as_public_key = KeyFile::parse_as(Algorithm::ML_DSA_65, &of_length(1952));
    assert!(matches!(as_public_key, Err(Error::WrongAlgorithm { .. })));
}

#[cfg(all(feature = "jwk", feature = "cose"))]
#[test]
fn a_pem_block_inside_a_kid_is_not_the_key() {
    let (key, mut attributes) = (key(SET), lattisig::KeyAttributes::default());
    attributes.kid = Some([&b"\n"[..], &released("ML-DSA-65.Seed.pem")].concat());
    for encoding in [Encoding::Jwk, Encoding::Cose] {
        assert_eq!(KeyFile::parse(&key.encode_with(encoding, &attributes).unwrap()).unwrap().signing_key(), Ok(&key));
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
    let unread = "a whole key in PEM, DER, JWK or COSE_Key";
    let cases: [(Vec<u8>, _); 11] = [
        ([&seed, &b"\n"[..]].concat(), "these 33 bytes"),
        ([&public, &b"\r\n"[..]].concat(), "these 1314 bytes"),
        ((hex::encode(&seed) + "\n").into(), unread),
        (format!("0x{}\n", hex::encode_upper(&public)).into(), unread),
        (Base64::encode_string(&der).into(), unread),
        (Base64UrlUnpadded::encode_string(&seed).into(), unread),
        (Base64::encode_string(&pem).into(), unread),
        (serde_json::json!({ "private_key": text }).to_string().into(), "no PEM block in it stands free"),
        (serde_json::json!(text).to_string().into(), "no PEM block in it stands free"),
        ([b"\x30\x80", &der[2..], &[0, 0]].concat(), "in BER"),
        ([b"\x30\x81", &der[1..]].concat(), "in BER"),
    ];
    for (file, cause) in cases {
        assert_says(refusal(&file), cause);
        assert_says(KeyFile::parse_as(SET, &file).unwrap_err(), cause);
    }
}

#[test]
fn a_certificate_request_is_not_read() {
    let info = tlv(0x30, &[b"\x02\x01\x00\x30\x00", &released("ML-DSA-44.Public.der"), b"\xa0\x00"]);
    let request = tlv(0x30, &[&info, &identifier(OID, &[]), &tlv(3, &[&[0; 2421]])]);
    assert_says(refusal(&request), "give PKCS#8, a SubjectPublicKeyInfo or a certificate");
    for label in ["CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST"] {
        assert_says(refusal(armoured(label, &request)), &format!("labelled \"{label}\""));
    }
}

#[test]
fn the_label_of_another_pem_block_is_named_and_safe_to_print() {
    let block = |label: &str| refusal(format!("-----BEGIN {label}-----\ne30=\n-----END {label}-----\n"));
    assert_says(block("OTHER PRIVATE KEY"), "labelled \"OTHER PRIVATE KE");
    assert_says(block("\x1b[2Jé"), "labelled \"?[2J??\"");
    assert!(block(&"A".repeat(1000)).to_string().len() < 200);
}

#[test]
fn pkcs8_that_lacks_the_public_key_that_it_claims_says_so() {
    let mut der = released("ML-DSA-44.Seed.der");
    der[4] = 1;
    assert_says(refusal(der), "says that a public key follows and none does");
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

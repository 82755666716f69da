//! PEM, DER and raw files: as people save them, and each way to be wrong.

use lattisig::pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use lattisig::pkcs8::der::{AnyRef, Decode, Encode};
use lattisig::pkcs8::{ObjectIdentifier, PrivateKeyInfoRef};
use lattisig::{
    Algorithm, AnySigningKey, Contents, Encoding, Error, Item, KeyField, KeyFile, KeyProblem, PrivateKeyForm,
};

use crate::support::{ML_DSA, UNNAMED, assert_says, key, refusal, released, whole};

const FORMS: [PrivateKeyForm; 6] = {
    use PrivateKeyForm::*;
    [Seed, Expanded, Both, BareSeed, BareExpanded, OqsKeyPair]
};

fn pem(kind: &str) -> String {
    String::from_utf8(released(&format!("ML-DSA-44.{kind}.pem"))).unwrap()
}

fn der(form: PrivateKeyForm) -> Vec<u8> {
    key(Algorithm::ML_DSA_44).encode_as(Encoding::Der, form).unwrap().to_vec()
}

/// The seed form after a change to its fields.
fn edited(edit: impl FnOnce(PrivateKeyInfoRef<'_>) -> Vec<u8>) -> Vec<u8> {
    edit(PrivateKeyInfoRef::from_der(&der(PrivateKeyForm::Seed)).unwrap())
}

#[test]
fn every_form_comes_back() {
    for key in ML_DSA.map(key) {
        for (form, encoding) in FORMS.into_iter().flat_map(|form| [(form, Encoding::Pem), (form, Encoding::Der)]) {
            let file = KeyFile::parse(&key.encode_as(encoding, form).unwrap()).unwrap();
            assert_eq!((file.encoding(), file.contents()), (encoding, Contents::PrivateKey(form)));
            assert_eq!(file.signing_key(), Ok(&key));
        }
    }
}

#[test]
fn files_as_people_save_them_give_the_same_key() {
    let (clean, certificate) = (pem("Both"), pem("Certificate"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}Ключ\r\n{clean}").encode_utf16().flat_map(bytes).collect();
    let texts = [
        format!("\u{feff}{clean}"),
        format!("0 is our key\n\n{clean}\n\nPrivate-Key:\n    00:01:02\n"),
        format!("{certificate}{certificate}{clean}"),
        format!("{clean}{}{certificate}", pem("Public")),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', "\r\n\r\n"),
        clean.replace("-----END", "\n-----END"),
        format!("{{prod}} key\n{clean}"),
        clean.replace('\n', " \t\n    "),
        clean.replace('\n', ""),
        format!("{clean}\x03\x1a"),
        format!("\x01\x1b[0m\n{clean}\0"),
        format!("# copy from -----BEGIN to the end\n{clean}"),
        format!("{clean}It starts with -----BEGIN PRIVATE KEY----- and is secret.\n"),
    ];
    let [latin1, gbk] = [&b"cl\xe9\n"[..], b"\xb1\xb8\xb7\xdd\n"].map(|line| [line, clean.as_bytes()].concat());
    for bytes in
        texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1, gbk])
    {
        assert_eq!(KeyFile::parse(&bytes).unwrap().signing_key(), Ok(&key(Algorithm::ML_DSA_44)));
    }
}

#[test]
fn a_public_key_or_certificate_is_no_private_key() {
    for (kind, contents) in [("Public", Contents::PublicKey), ("Certificate", Contents::Certificate)] {
        let file = KeyFile::parse(pem(kind).as_bytes()).unwrap();
        assert_eq!(file.contents(), contents);
        assert_eq!(file.verifying_key(), Ok(key(Algorithm::ML_DSA_44).verifying_key()));
        assert_eq!(file.signing_key(), Err(Error::NotAPrivateKey));
    }
}

#[test]
fn several_keys_are_not_chosen_from() {
    assert_eq!(refusal(pem("Seed") + &pem("Both")), Error::SeveralKeys("private keys"));
    assert_eq!(refusal(pem("Seed") + &pem("Scrypt")), Error::SeveralKeys("private keys"));
    assert_eq!(refusal(pem("Public").repeat(2)), Error::SeveralKeys("public keys"));
}

#[test]
fn every_truncation_is_named() {
    let (pem, der) = (pem("Public") + &pem("Seed"), der(PrivateKeyForm::Seed));
    let second = pem.rfind("-----BEGIN ").unwrap() + "-----BEGIN ".len();
    for len in second..pem.len() - 1 {
        assert_eq!(refusal(&pem[..len]), Error::TruncatedKeyFile, "{len}");
    }
    for len in 4..der.len() {
        // As long as a seed, it may be one.
        assert_eq!(refusal(&der[..len]), if len == 32 { UNNAMED } else { Error::TruncatedKeyFile });
    }
    assert_eq!(refusal([]).to_string(), "the key file is empty");
}

#[test]
fn each_fault_of_a_container_is_named() {
    let seed = pem("Seed");
    let with_content = |content: &[u8]| {
        edited(|info| PrivateKeyInfoRef::new(info.algorithm, OctetStringRef::new(content).unwrap()).to_der().unwrap())
    };
    let expanded_under_the_seed_tag = [&[0x80, 0x82, 0x0a, 0], whole(&key(Algorithm::ML_DSA_44))].concat();
    let null_parameters = edited(|mut info| {
        info.algorithm.parameters = Some(AnyRef::NULL);
        info.to_der().unwrap()
    });
    let cases = [
        (seed.replacen("MDQ", "M*Q", 1).into_bytes(), "base64"),
        (seed.replace("END PRIVATE", "END PUBLIC").into_bytes(), "do not match"),
        (seed.replace("PRIVATE KEY", "\x1b[2J").into_bytes(), "not a kind of file that is read"),
        ([der(PrivateKeyForm::Seed), vec![0]].concat(), "other bytes follow"),
        (with_content(&[1; 33]), "layout or length"),
        (with_content(&[&[4, 33], &[1; 33][..]].concat()), "layout or length"),
        (with_content(&expanded_under_the_seed_tag), "layout or length"),
        (null_parameters, "has parameters"),
        (b"\x30\x07\x02\x01\x03\x30\x00\x30\x00".to_vec(), "not a kind of file that is read"),
    ];
    for (file, cause) in cases {
        assert_says(refusal(&file), cause);
    }
}

#[test]
fn a_key_whose_parts_disagree_is_refused() {
    let last_byte_changed = |form| {
        let mut der = der(form);
        *der.last_mut().unwrap() ^= 1;
        refusal(der)
    };
    assert_eq!(last_byte_changed(PrivateKeyForm::Both), Error::KeyPartsDisagree(Item::PrivateKey));
    assert_eq!(last_byte_changed(PrivateKeyForm::OqsKeyPair), Error::KeyPartsDisagree(Item::PublicKey));
    assert_eq!(last_byte_changed(PrivateKeyForm::Expanded), Error::CorruptPrivateKey(KeyField::T0));
    assert_eq!(last_byte_changed(PrivateKeyForm::BareExpanded), Error::CorruptPrivateKey(KeyField::T0));

    let version_2 = |public: &[u8]| {
        edited(|info| PrivateKeyInfoRef { public_key: BitStringRef::from_bytes(public).ok(), ..info }.to_der().unwrap())
    };
    assert!(KeyFile::parse(&version_2(key(Algorithm::ML_DSA_44).verifying_key().as_bytes())).is_ok());
    assert_eq!(refusal(version_2(&[0; 1312])), Error::KeyPartsDisagree(Item::PublicKey));
}

#[test]
fn other_algorithms_are_refused_by_name() {
    let cases = [
        ("1.2.840.113549.1.1.1", Some("RSA")),
        ("1.2.840.10045.2.1", Some("ECDSA or ECDH")),
        ("1.3.101.113", Some("Ed448")),
        ("2.16.840.1.101.3.4.3.20", Some("SLH-DSA")),
        ("2.16.840.1.101.3.4.3.17.1", None),
    ];
    for (oid, name) in cases {
        let file = edited(|mut info| {
            info.algorithm.oid = ObjectIdentifier::new_unwrap(oid);
            info.to_der().unwrap()
        });
        assert_eq!(refusal(file), Error::ForeignKey(name));
    }
    assert_eq!(refusal(pem("Seed").replace("PRIVATE", "RSA PRIVATE")), Error::ForeignKey(Some("RSA")));
    let headers = "KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-256-CBC,00\n\n";
    let encrypted = pem("Seed").replace("PRIVATE", "RSA PRIVATE").replacen("KEY-----\n", headers, 1);
    assert_eq!(refusal(encrypted), Error::ForeignKey(Some("RSA")));
}

#[test]
fn the_size_limit_is_exact() {
    let mut file = pem("Seed").into_bytes();
    file.resize(KeyFile::MAX_LEN, b'\n');
    assert!(KeyFile::parse(&file).is_ok());
    file.push(b'\n');
    assert_eq!(refusal(file), Error::KeyFileTooLarge);
}

#[test]
fn raw_keys_need_their_algorithm_and_those_with_no_check_their_encoding() {
    for algorithm in Algorithm::all() {
        let key = key(algorithm);
        let public = key.verifying_key();
        assert_eq!(*key.encode(Encoding::Raw).unwrap(), key.as_bytes());
        assert_eq!(KeyFile::parse_as(algorithm, key.as_bytes()).unwrap_err(), UNNAMED);
        for private in [key.as_bytes(), whole(&key)] {
            assert_says(refusal(private), "its algorithm");
            assert_says(KeyFile::parse_with(Some(Encoding::Raw), None, private).unwrap_err(), "name its algorithm");
            assert_eq!(
                KeyFile::parse_with(Some(Encoding::Raw), Some(algorithm), private).unwrap().signing_key(),
                Ok(&key)
            );
        }
        if let Some(expanded) = key.as_expanded() {
            assert_eq!(KeyFile::parse_as(algorithm, expanded).unwrap().signing_key(), Ok(&key));
        }
        assert_eq!(KeyFile::parse_as(algorithm, public.as_bytes()).unwrap().verifying_key(), Ok(public));
    }
    let wrong = KeyFile::parse_as(Algorithm::ML_DSA_65, pem("Seed").as_bytes()).unwrap_err();
    assert_eq!(wrong, Error::WrongAlgorithm { expected: "ML-DSA-65", actual: "ML-DSA-44" });
}

#[test]
fn a_raw_key_of_the_wrong_length_gets_the_right_ones() {
    for (len, encoding) in
        [1312, 1953, 2560, 4031, 33, 96].into_iter().flat_map(|len| [(len, None), (len, Some(Encoding::Raw))])
    {
        let error = KeyFile::parse_with(encoding, Some(Algorithm::ML_DSA_65), &vec![0xa1; len]).unwrap_err();
        assert_says(error, &format!("these {len} bytes"));
        assert_says(error, "ML-DSA-65, which has 1952 if it is public, 4032 if private, or 32 as a seed");
    }
}

#[cfg(feature = "composite-ed25519")]
#[test]
fn a_container_as_long_as_a_short_raw_key_is_not_taken_for_one() {
    let load = |bytes: &[u8]| KeyFile::parse_as("mldsa44-ed25519-sha512".parse().unwrap(), bytes).unwrap_err();
    let spki = [b"\x30\x3e\x30\x05\x06\x03\x2b\x65\x70\x03\x35\x00", &[0x99; 52][..]].concat();
    let symmetric = [b"\xa2\x01\x04\x20\x58\x3a", &[0x99; 58][..]].concat();
    assert_eq!([load(&spki), load(&symmetric)], [UNNAMED; 2]);
    if cfg!(feature = "jwk") {
        let jwk = format!("{:63}", r#"{"kty":"oct","kid":"clé","k":"AAAAAAAAAAAAAAAAAAAAAA"}"#);
        assert_eq!((jwk.len(), load(jwk.as_bytes())), (64, Error::UnusableKey(KeyProblem::OtherAlgorithm("JWK"))));
    }
    let text = format!("\u{feff}{}", pem("Seed"));
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| text.encode_utf16().flat_map(order).collect::<Vec<_>>());
    for cut in [text.as_bytes(), &little, &big] {
        assert_eq!(load(&cut[..64]), Error::TruncatedKeyFile);
    }
}

#[cfg(feature = "composite-p256")]
#[test]
fn a_raw_key_that_is_also_a_container_opens_by_name() {
    let algorithm = "mldsa44-ecdsa-p256-sha256".parse().unwrap();
    let mut raw = key(algorithm).as_bytes().to_vec();
    // To the parser, this seed makes the whole file a key of SEC 1.
    raw[..7].copy_from_slice(b"\x30\x51\x02\x01\x01\x04\x4c");
    assert_eq!(refusal(&raw), Error::UnusableKey(KeyProblem::OtherDer));
    let named = KeyFile::parse_with(Some(Encoding::Raw), Some(algorithm), &raw).unwrap();
    assert_eq!(named.signing_key().unwrap().as_bytes(), raw);
}

#[test]
fn a_cut_container_is_no_raw_key() {
    let load = |bytes: &[u8]| KeyFile::parse_as(Algorithm::ML_DSA_44, bytes).unwrap_err();
    assert_eq!(load(&pem("Seed").as_bytes()[..32]), Error::TruncatedKeyFile);
    assert_eq!(load(&der(PrivateKeyForm::Seed)[..32]), UNNAMED);
    let (both, public) = (der(PrivateKeyForm::Both), released("ML-DSA-44.Public.der"));
    for cut in [&both[..1312], &both[..2560], &public[..1312]] {
        assert_eq!(load(cut), Error::TruncatedKeyFile);
    }
}

#[test]
fn formats_that_cannot_hold_a_key_say_so() {
    let seedless = AnySigningKey::from_bytes(Algorithm::ML_DSA_44, whole(&key(Algorithm::ML_DSA_44))).unwrap();
    assert_eq!(*seedless.encode(Encoding::Der).unwrap(), der(PrivateKeyForm::Expanded));
    assert_eq!(seedless.encode_as(Encoding::Pem, PrivateKeyForm::Both), Err(Error::NoSeed));
    assert_eq!(seedless.encode(Encoding::Jwk), Err(Error::NoSeed));

    let skcn = key("skcn".parse().unwrap());
    assert_eq!(skcn.encode(Encoding::Pem), Err(Error::NoSuchFormat { key: "SKCN", format: "PKCS#8" }));
    assert!(matches!(skcn.verifying_key().encode(Encoding::Der), Err(Error::NoSuchFormat { key: "SKCN", .. })));
}

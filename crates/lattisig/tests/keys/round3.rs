//! Identifiers beside those of RFC 9881: round 3.1's, the 2023 draft's and HashML-DSA's.

use lattisig::PrivateKeyForm::{BareExpanded, Expanded, OqsKeyPair, Seed};
use lattisig::pkcs8::der::{Decode, Encode};
use lattisig::{
    Algorithm, AnyMessage, AnySignature, AnySigningKey, Contents, Encoding, Error, Item, KeyFile, MlDsa65, PreHash,
    SigningKey,
};
use sha2::{Digest, Sha512};

use crate::support::{
    ML_DSA, assert_says, check_self_signed, identifier, key, pkcs8, refusal, spki, tlv, vector, vectors_folder, whole,
};

const SETS: [(&str, &str); 9] = [
    ("dilithium2-r3", "1.3.6.1.4.1.2.267.7.4.4"),
    ("dilithium3-r3", "1.3.6.1.4.1.2.267.7.6.5"),
    ("dilithium5-r3", "1.3.6.1.4.1.2.267.7.8.7"),
    ("dilithium2-aes-r3", "1.3.6.1.4.1.2.267.11.4.4"),
    ("dilithium3-aes-r3", "1.3.6.1.4.1.2.267.11.6.5"),
    ("dilithium5-aes-r3", "1.3.6.1.4.1.2.267.11.8.7"),
    ("ml-dsa-44-ipd", "1.3.6.1.4.1.2.267.12.4.4"),
    ("ml-dsa-65-ipd", "1.3.6.1.4.1.2.267.12.6.5"),
    ("ml-dsa-87-ipd", "1.3.6.1.4.1.2.267.12.8.7"),
];

fn sets() -> [(AnySigningKey, &'static str); 9] {
    SETS.map(|(name, oid)| (key(name.parse().unwrap()), oid))
}

fn structured_public(key: &AnySigningKey) -> Vec<u8> {
    let (rho, t1) = key.verifying_key().as_bytes().split_at(32);
    tlv(0x30, &[&tlv(4, &[rho]), &tlv(4, &[t1])])
}

/// BouncyCastle's form, with the public key beside it.
fn structured(key: &AnySigningKey, oid: &str) -> Vec<u8> {
    let k = (key.verifying_key().as_bytes().len() - 32) / 320;
    let (l, eta_len) = if k == 4 { (4, 96) } else { (k - 1, if k == 6 { 128 } else { 96 }) };
    let mut rest = whole(key);
    let tr_len = if key.algorithm().name().ends_with("-ipd") { 64 } else { 32 };
    let parts = [32, 32, tr_len, l * eta_len, k * eta_len, k * 416];
    let parts = parts.map(|len| tlv(3, &[&[0], rest.split_off(..len).unwrap()]));
    let private = tlv(4, &[&tlv(0x30, &[b"\x02\x01\x00", &parts.concat()])]);
    tlv(0x30, &[b"\x02\x01\x01", &identifier(oid, &[]), &private, &tlv(0x81, &[&[0], &structured_public(key)])])
}

#[test]
fn four_private_forms_are_read_and_checked() {
    for (key, oid) in sets() {
        let (private, public) = (whole(&key), key.verifying_key().as_bytes());
        for (mut der, form) in [
            (pkcs8(oid, &tlv(4, &[private, public])), OqsKeyPair),
            (pkcs8(oid, &tlv(4, &[private])), Expanded),
            (pkcs8(oid, private), BareExpanded),
            (structured(&key, oid), Expanded),
        ] {
            let file = KeyFile::parse(&der).unwrap();
            assert_eq!((file.signing_key(), file.contents()), (Ok(&key), Contents::PrivateKey(form)));
            *der.last_mut().unwrap() ^= 1;
            assert!(matches!(refusal(der), Error::KeyPartsDisagree(Item::PublicKey) | Error::CorruptPrivateKey(_)));
        }
        for other in [key.seed().unwrap(), &tlv(4, &[private, &public[..25]])] {
            assert_says(refusal(pkcs8(oid, other)), "layout or length that is not supported");
        }
    }
}

#[test]
fn keys_are_written_as_oqs_provider_has_them() {
    for (key, oid) in sets() {
        let public = key.verifying_key();
        assert_eq!(*key.encode(Encoding::Der).unwrap(), pkcs8(oid, &tlv(4, &[whole(&key), public.as_bytes()])));
        assert_eq!(public.encode(Encoding::Der).unwrap(), spki(oid, public.as_bytes()));
        assert_eq!(KeyFile::parse(&public.encode(Encoding::Pem).unwrap()).unwrap().verifying_key(), Ok(public));
        assert!(matches!(key.encode_as(Encoding::Pem, Seed), Err(Error::NoSuchFormat { .. })));
        assert_says(refusal(spki(oid, &structured_public(&key))), &format!("needs {}", public.as_bytes().len()));
    }
}

/// One key must not sign under both, so nothing but its raw expanded form may pass from one to the other.
#[test]
fn the_draft_shares_no_seed_and_no_container_with_ml_dsa() {
    for standard in ML_DSA {
        let draft = key(format!("{standard}-ipd").parse().unwrap());
        let twin = AnySigningKey::from_seed(standard, draft.seed().unwrap()).unwrap();
        // K, from which the masks come.
        assert_ne!(whole(&draft)[32..64], whole(&twin)[32..64]);
        assert!(!draft.algorithm().is_ml_dsa());
        for (key, other) in [(&draft, standard), (&twin, draft.algorithm())] {
            let opened = KeyFile::parse_as(other, &key.encode(Encoding::Pem).unwrap());
            assert!(matches!(opened, Err(Error::WrongAlgorithm { .. })));
        }
        assert!(draft.sign_with_context(b"", b"context").is_err());
        assert!(draft.sign_message(&AnyMessage::external_mu(&[7; 64])).is_err());
        assert!(draft.encode(Encoding::Jwk).is_err() && draft.encode(Encoding::Cose).is_err());
    }
}

#[test]
fn a_key_for_hash_ml_dsa_has_that_mode_alone() {
    for (plain, arc) in ML_DSA.map(key).into_iter().zip(32..) {
        let oid = format!("2.16.840.1.101.3.4.3.{arc}");
        let der = pkcs8(&oid, &tlv(0x80, &[plain.seed().unwrap()]));
        let key = KeyFile::parse(&der).unwrap().signing_key().unwrap().prepare();
        let public = key.verifying_key().prepare();
        assert_eq!((key.algorithm(), public.required_prehash()), (plain.algorithm(), Some(PreHash::Sha512)));
        assert_eq!(*key.encode(Encoding::Der).unwrap(), der);
        assert_eq!(public.encode(Encoding::Der).unwrap(), spki(&oid, public.as_bytes()));

        let digest = AnyMessage::prehashed(PreHash::Sha512, &[7; 64], b"").unwrap();
        let signature = key.sign_message(&digest).unwrap();
        assert_eq!(public.verify_message(&digest, &signature), Ok(()));
        assert_eq!(plain.verifying_key().verify_message(&digest, &signature), Ok(()));

        let other_hash = AnyMessage::prehashed(PreHash::Sha3_512, &[7; 64], b"").unwrap();
        for other in [AnyMessage::new(b""), AnyMessage::external_mu(&[7; 64]), other_hash] {
            let signature = plain.sign_message(&other).unwrap();
            assert_says(key.sign_message(&other).unwrap_err(), "HashML-DSA with SHA-512");
            assert_says(public.verify_message(&other, &signature).unwrap_err(), "HashML-DSA with SHA-512");
        }
        assert!(key.hasher().is_err() && public.hasher().is_err());
        // These would forget the restriction.
        assert_says(SigningKey::<MlDsa65>::try_from(&key).unwrap_err(), "HashML-DSA");
        assert!(public.encode(Encoding::Jwk).is_err() && public.encode(Encoding::Cose).is_err());
        #[cfg(feature = "serde")]
        assert!(serde_json::to_string(&public).is_err());
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_files_of_the_hackathon_load_and_agree() {
    let names = vectors_folder().join("hackathon").read_dir().unwrap();
    let names = Vec::from_iter(names.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    assert_eq!(names.len(), 21);
    let read = |name: &str| vector(&format!("hackathon/{name}"));
    for name in &names {
        let file = KeyFile::parse(&read(name)).expect(name);
        let certificate = read(&name.replace(".priv", ".crt").replace(".pub", ".crt"));
        let public = file.verifying_key().unwrap();
        assert_eq!(KeyFile::parse(&certificate).unwrap().verifying_key(), Ok(public), "{name}");
        assert_eq!(file.signing_key().is_ok(), name.contains(".priv"));
        if name.starts_with("bc-hash") {
            assert_eq!(public.algorithm(), Algorithm::ML_DSA_65);
            let certificate = x509_cert::Certificate::from_der(&certificate).unwrap();
            let digest = Sha512::digest(certificate.tbs_certificate().to_der().unwrap());
            let message = AnyMessage::prehashed(public.required_prehash().unwrap(), &digest, b"").unwrap();
            let signature = AnySignature::from_bytes(certificate.signature().raw_bytes());
            assert_eq!(public.verify_message(&message, &signature), Ok(()));
        } else {
            check_self_signed(&certificate);
        }
        if name.starts_with("oqs-dilithium") && name.ends_with(".priv") {
            assert_eq!(*file.signing_key().unwrap().encode(Encoding::Pem).unwrap(), read(name), "{name}");
        }
    }
}

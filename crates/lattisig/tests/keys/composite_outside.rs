//! Composites against the vectors of draft 19 of RFC 10073, and against OpenSSL.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use base64ct::{Base64, Encoding as _};
use lattisig::pkcs8::der::asn1::BitStringRef;
use lattisig::pkcs8::der::{AnyRef, Encode};
use lattisig::pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};
use lattisig::{Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, Encoding, KeyFile};
use serde_json::Value;

use crate::composite::{composites, ml_dsa};
use crate::support::{check_self_signed, key, vector};

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_vectors_of_the_draft_load_verify_and_are_written_the_same() {
    let vectors: Value = serde_json::from_slice(&vector("composite/testvectors.json")).unwrap();
    let bytes = |value: &Value| Base64::decode_vec(value.as_str().unwrap()).unwrap();
    let (message, context) = (bytes(&vectors["m"]), bytes(&vectors["ctx"]));
    let tests = vectors["tests"].as_array().unwrap();
    assert_eq!(tests.len(), 21);
    for test in tests {
        let name = test["tcId"].as_str().unwrap().strip_prefix("id-").unwrap();
        let algorithm: Algorithm = name.parse().unwrap();
        assert_eq!(algorithm.name(), name);

        let key = AnySigningKey::from_bytes(algorithm, &bytes(&test["sk"])).expect(name);
        let public = AnyVerifyingKey::from_bytes(algorithm, &bytes(&test["pk"])).expect(name);
        assert_eq!(*key.verifying_key(), public);
        assert_eq!(KeyFile::parse(&bytes(&test["sk_pkcs8"])).unwrap().signing_key(), Ok(&key));
        assert_eq!(*key.encode(Encoding::Der).unwrap(), bytes(&test["sk_pkcs8"]), "{name}");
        assert_eq!(*key.encode(Encoding::Raw).unwrap(), bytes(&test["sk"]), "{name}");

        for (field, context) in [("s", &[][..]), ("sWithContext", &context)] {
            let signature = AnySignature::from_bytes(&bytes(&test[field]));
            assert_eq!(public.verify_with_context(&message, context, &signature), Ok(()), "{name}");
        }
        let (certificate, info) = (bytes(&test["x5c"]), public.encode(Encoding::Der).unwrap());
        check_self_signed(&certificate);
        assert!(certificate.windows(info.len()).any(|window| window == info), "{name}");
    }
}

/// OpenSSL, run in a folder of this process's own.
struct OpenSsl(PathBuf);

impl OpenSsl {
    fn run(&self, arguments: &str, files: &[(&str, &[u8])]) -> Output {
        files.iter().for_each(|(name, bytes)| fs::write(self.0.join(name), bytes).unwrap());
        let program = env::var_os("LATTISIG_OPENSSL").expect("LATTISIG_OPENSSL names OpenSSL 3.5 or later");
        Command::new(program).args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap()
    }

    fn verifies(&self, options: &str, key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        let arguments = format!("pkeyutl -verify -rawin -pubin -keyform DER -inkey key -in in -sigfile sig {options}");
        self.run(&arguments, &[("key", key), ("in", message), ("sig", signature)]).status.success()
    }
}

/// The SubjectPublicKeyInfo of a traditional half, and the options that verify with it.
fn traditional(name: &str, key: &[u8]) -> (Vec<u8>, String) {
    const EC: &str = "1.2.840.10045.2.1";
    const RSA: &str = "1.2.840.113549.1.1.1";
    let table = [
        ("Ed25519", "1.3.101.112", None, ""),
        ("Ed448", "1.3.101.113", None, ""),
        ("-P256-", EC, Some("1.2.840.10045.3.1.7"), "-digest sha256"),
        ("-P384-", EC, Some("1.3.132.0.34"), "-digest sha384"),
        ("-P521-", EC, Some("1.3.132.0.35"), "-digest sha512"),
        ("brainpoolP256r1", EC, Some("1.3.36.3.3.2.8.1.1.7"), "-digest sha256"),
        ("brainpoolP384r1", EC, Some("1.3.36.3.3.2.8.1.1.11"), "-digest sha384"),
        ("RSA4096", RSA, None, "-digest sha384"),
        ("RSA", RSA, None, "-digest sha256"),
    ];
    let (_, oid, curve, digest) = table.into_iter().find(|(part, ..)| name.contains(part)).unwrap();
    let curve = curve.map(ObjectIdentifier::new_unwrap);
    let parameters = curve.as_ref().map(AnyRef::from).or((oid == RSA).then_some(AnyRef::NULL));
    let algorithm = AlgorithmIdentifierRef { oid: ObjectIdentifier::new_unwrap(oid), parameters };
    let info = SubjectPublicKeyInfoRef { algorithm, subject_public_key: BitStringRef::from_bytes(key).unwrap() };
    let pss = if name.contains("PSS") { "-pkeyopt rsa_padding_mode:pss -pkeyopt rsa_pss_saltlen:digest" } else { "" };
    (info.to_der().unwrap(), format!("{digest} {pss}"))
}

#[test]
#[ignore = "needs LATTISIG_OPENSSL"]
fn openssl_verifies_both_halves_over_the_representative_only() {
    let openssl = OpenSsl(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("openssl-{}", std::process::id())));
    fs::create_dir_all(&openssl.0).unwrap();
    for algorithm in composites() {
        let (key, set, name) = (key(algorithm), ml_dsa(algorithm), algorithm.name());
        let label = format!("COMPSIG-{}", name.replace("brainpoolP", "BP").replace("r1-", "-"));
        let hash = name.rsplit('-').next().unwrap().to_lowercase().replace("shake256", "shake256 -xoflen 64");
        let digest = openssl.run(&format!("dgst -binary -{hash} in"), &[("in", b"message")]).stdout;
        let representative = [b"CompositeAlgorithmSignatures2025", label.as_bytes(), b"\x04boot", &digest].concat();

        let signature = key.sign_with_context(b"message", b"boot").unwrap();
        let signatures = signature.as_bytes().split_at(*set.signature_len().end());
        let keys = key.verifying_key().as_bytes().split_at(*set.public_key_len().end());
        let lattice = AnyVerifyingKey::from_bytes(set, keys.0).unwrap().encode(Encoding::Der).unwrap();
        let halves = [
            ((lattice, format!("-pkeyopt context-string:{label}")), signatures.0),
            (traditional(name, keys.1), signatures.1),
        ];
        for ((key, options), signature) in halves {
            assert!(openssl.verifies(&options, &key, &representative, signature), "{name} {options}");
            assert!(!openssl.verifies(&options, &key, b"message", signature), "{name} {options}");
        }
    }
    fs::remove_dir_all(openssl.0).unwrap();
}

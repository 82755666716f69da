//! No key file causes a panic, an error never repeats control characters from it, and a key that
//! loads is written back, in every encoding, as a file that gives the same key. The same holds
//! for what `serde` reads.
//!
//! Input: which file to start from, then the edits to it; or 0, then a whole file.

#![no_main]

use std::sync::LazyLock;

use lattisig::pkcs8::der::Decode;
use lattisig::pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use lattisig::pkcs8::{DecodePrivateKey, DecodePublicKey, Document, EncryptedPrivateKeyInfoRef, PrivateKeyInfoRef};
use lattisig::{
    Algorithm, AnySignature, AnyVerifyingKey, Contents, Encoding, Error, KeyFile, KeySet, MlDsa44, SigningKey,
    VerifyingKey,
};
use lattisig_fuzz::Input;
use serde::Serialize;
use serde::de::DeserializeOwned;

const ENCODINGS: [Encoding; 5] = [Encoding::Pem, Encoding::Der, Encoding::Jwk, Encoding::Cose, Encoding::Raw];
const PASSWORD: &[u8] = b"password";

static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    macro_rules! released {
        ($($name:literal),*) => { [$(&include_bytes!(concat!("../../kats/keys/ML-DSA-44.", $name))[..]),*] };
    }
    let whole = released!("Seed.der", "Seed.pem", "Seed.jwk", "Seed.cose", "Public.der", "Expanded.raw");
    let inside = released!("Both.pem", "Expanded.pem", "OqsKeyPair.pem", "Certificate.pem", "Scrypt.pem")
        .map(|pem| Document::from_pem(str::from_utf8(pem).unwrap()).unwrap().1.into_vec());
    let cheap = Parameters::generate_pbkdf2_sha256_aes256cbc(1, b"salt", [0; 16]).unwrap();
    let encrypted = PrivateKeyInfoRef::from_der(whole[0]).unwrap().encrypt_with_params(cheap, PASSWORD).unwrap();
    let public = KeyFile::parse(whole[0]).unwrap().verifying_key().unwrap().clone();
    let typed = VerifyingKey::<MlDsa44>::try_from(&public).unwrap();
    let serialized = [serde_json::to_vec(&public).unwrap(), serde_json::to_vec(&typed).unwrap()];
    let older = whole.map(Vec::from).into_iter().chain(inside).chain([encrypted.as_bytes().into()]).chain(serialized);
    older.chain(sets_and_other_forms()).collect()
});

fn sets_and_other_forms() -> Vec<Vec<u8>> {
    macro_rules! kat {
        ($name:literal) => {
            &include_bytes!(concat!("../../kats/keys/", $name))[..]
        };
    }
    let der = |pem| Document::from_pem(str::from_utf8(pem).unwrap()).unwrap().1.into_vec();
    let (jwk, cose) = (kat!("ML-DSA-44.Seed-Attributes.jwk"), kat!("ML-DSA-44.Seed-Attributes.cose"));
    let certificate = kat!("ML-DSA-44.Certificate.pem");
    vec![
        [br#"{"keys":[{"kty":"RSA"},"#, jwk, b",", kat!("ML-DSA-44.Public.jwk"), b"]}"].concat(),
        [b"\x83\xa2\x01\x02\x20\x01", cose, kat!("ML-DSA-44.Public.cose")].concat(),
        [kat!("ML-DSA-65.Seed.pem"), b"text\r\n", kat!("ML-DSA-44.Seed.pem")].concat(),
        [certificate, certificate].concat(),
        der(kat!("Dilithium2-R3.OqsKeyPair.pem")),
        der(kat!("Dilithium2-R3.Public.pem")),
        kat!("Dilithium2-R3.Expanded-Structured.der").into(),
        kat!("MLDSA44-ECDSA-P256-SHA256.Seed-WithPoint.der").into(),
        kat!("ML-DSA-44.Seed-PreHash.der").into(),
    ]
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let bytes = match usize::from(input.byte()) % (SAMPLES.len() + 1) {
        0 => input.rest().to_vec(),
        sample => input.edit(&SAMPLES[sample - 1]),
    };
    let file = KeyFile::parse(&bytes);
    check(&file);
    if let Ok(set) = KeySet::parse(&bytes) {
        set.keys().iter().skip(1).take(2).for_each(|key| check(&Ok(key.clone())));
        assert_eq!(set.single().is_ok(), file.is_ok());
    } else {
        // Each reader also gets bytes that would never be taken for its encoding.
        check(&KeyFile::parse_with(Some(ENCODINGS[bytes.len() % 5]), Some(Algorithm::ML_DSA_44), &bytes));
    }
    match &file {
        Ok(file) if is_cheap_to_decrypt(&bytes) => check(&file.decrypt(PASSWORD)),
        Err(_) => {
            let named = KeyFile::parse_as(Algorithm::ML_DSA_44, &bytes);
            // Bytes with no check of their own are a key only if their encoding is named.
            assert!(bytes.len() != 32 || named.is_err());
            check(&named);
        }
        _ => {}
    }

    check_serde::<AnyVerifyingKey>(&bytes);
    check_serde::<VerifyingKey<MlDsa44>>(&bytes);
    check_serde::<AnySignature>(&bytes);

    // The strict readers accept nothing more.
    if let Ok(key) = SigningKey::<MlDsa44>::from_pkcs8_der(&bytes) {
        assert_eq!(file.as_ref().unwrap().signing_key(), Ok(&(&key).into()));
    }
    if let Ok(key) = VerifyingKey::<MlDsa44>::from_public_key_der(&bytes) {
        assert_eq!(file.as_ref().unwrap().verifying_key(), Ok(&(&key).into()));
    }
});

fn check(file: &Result<KeyFile, Error>) {
    let file = match file {
        Ok(file) if file.contents() == Contents::EncryptedPrivateKey => return,
        Ok(file) => file,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let public = file.verifying_key().unwrap();
    for encoding in ENCODINGS {
        let is_plain = public.algorithm().is_ml_dsa() && public.required_prehash().is_none();
        let Ok(written) = public.encode_with(encoding, file.attributes()) else {
            assert!(!is_plain && matches!(encoding, Encoding::Jwk | Encoding::Cose));
            continue;
        };
        // A crafted raw key can look like a container, so its encoding is named.
        let read = KeyFile::parse_with(Some(encoding), Some(public.algorithm()), &written).unwrap();
        assert_eq!(read.verifying_key().unwrap().as_bytes(), public.as_bytes());
        if encoding != Encoding::Raw {
            assert_eq!(KeyFile::parse(&written).unwrap().verifying_key(), Ok(public));
        }
        if matches!(encoding, Encoding::Jwk | Encoding::Cose) && file.signing_key().is_err() {
            assert_eq!(read.check_may_verify().is_ok(), file.check_may_verify().is_ok());
        }
    }
    if let Contents::PrivateKey(form) = file.contents() {
        let written = file.signing_key().unwrap().encode_as(file.encoding(), form).unwrap();
        let read = KeyFile::parse_with(Some(file.encoding()), Some(public.algorithm()), &written).unwrap();
        assert_eq!(read.signing_key(), file.signing_key());
    }
}

fn check_serde<T: Serialize + DeserializeOwned + PartialEq>(json: &[u8]) {
    if let Ok(value) = serde_json::from_slice::<T>(json) {
        assert!(serde_json::from_slice::<T>(&serde_json::to_vec(&value).unwrap()).unwrap() == value);
    }
}

/// The library's own limits allow seconds of hashing.
fn is_cheap_to_decrypt(der: &[u8]) -> bool {
    let Ok(info) = EncryptedPrivateKeyInfoRef::from_der(der) else { return false };
    match info.encryption_algorithm.pbes2().map(|parameters| &parameters.kdf) {
        Some(Kdf::Pbkdf2(kdf)) => kdf.iteration_count <= 16,
        Some(Kdf::Scrypt(kdf)) => {
            kdf.cost_parameter * u64::from(kdf.block_size) * u64::from(kdf.parallelization) <= 256
        }
        _ => false,
    }
}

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
    Algorithm, AnySignature, AnyVerifyingKey, Contents, Encoding, Error, KeyFile, MlDsa44, SigningKey, VerifyingKey,
};
use lattisig_fuzz::Input;
use serde::Serialize;
use serde::de::DeserializeOwned;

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
    whole.map(Vec::from).into_iter().chain(inside).chain([encrypted.as_bytes().into()]).chain(serialized).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let bytes = match usize::from(input.byte()) % (SAMPLES.len() + 1) {
        0 => input.rest().to_vec(),
        sample => input.edit(&SAMPLES[sample - 1]),
    };
    let file = KeyFile::parse(&bytes);
    check(&file);
    match &file {
        Ok(file) if is_cheap_to_decrypt(&bytes) => check(&file.decrypt(PASSWORD)),
        Err(Error::NotAKeyFile(_)) => check(&KeyFile::parse_as(Algorithm::ML_DSA_44, &bytes)),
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
    for encoding in [Encoding::Pem, Encoding::Der, Encoding::Jwk, Encoding::Cose, Encoding::Raw] {
        match public.encode(encoding) {
            Ok(written) => match KeyFile::parse_as(public.algorithm(), &written) {
                // A crafted key can look like cut DER or like text, and as a raw file it is then refused.
                Err(Error::TruncatedKeyFile | Error::MalformedKeyFile(_)) if encoding == Encoding::Raw => {
                    assert_eq!(written[..], *public.as_bytes());
                }
                read => assert_eq!(read.unwrap().verifying_key(), Ok(public)),
            },
            Err(error) => assert!(public.algorithm().is_composite(), "{error}"),
        }
    }
    if let Contents::PrivateKey(form) = file.contents() {
        let written = file.signing_key().unwrap().encode_as(file.encoding(), form).unwrap();
        assert_eq!(KeyFile::parse_as(public.algorithm(), &written).unwrap().signing_key(), file.signing_key());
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

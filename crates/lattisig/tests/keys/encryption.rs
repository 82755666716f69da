//! PKCS#8 under a password.

use lattisig::pkcs8::der::asn1::OctetStringRef;
use lattisig::pkcs8::der::{Decode, Encode};
use lattisig::pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Pbkdf2Params, Pbkdf2Prf, Salt, ScryptParams};
use lattisig::pkcs8::{DecodePrivateKey, EncryptedPrivateKeyInfoRef, PrivateKeyInfoRef};
use lattisig::{Algorithm, AnySigningKey, Contents, Encoding, Error, KeyFile, MlDsa65, PasswordHash, SigningKey};

use crate::support::{armoured, assert_says, identifier, key, refusal, tlv, vector};

fn parameters(kdf: impl Into<Kdf>) -> Parameters {
    Parameters { kdf: kdf.into(), encryption: EncryptionScheme::Aes256Cbc { iv: [0; 16] } }
}

fn pbkdf2(iteration_count: u32, prf: Pbkdf2Prf) -> Parameters {
    parameters(Pbkdf2Params { salt: Salt::new([0; 16]).unwrap(), iteration_count, key_length: None, prf })
}

fn scrypt(cost_parameter: u64, block_size: u16, parallelization: u16) -> Parameters {
    let salt = Salt::new([0; 16]).unwrap();
    parameters(ScryptParams { salt, cost_parameter, block_size, parallelization, key_length: None })
}

fn file_with(parameters: Parameters) -> Vec<u8> {
    let encrypted_data = OctetStringRef::new(&[0; 64]).unwrap();
    EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data }.to_der().unwrap()
}

#[test]
fn an_encrypted_key_needs_its_password() {
    let key = key(Algorithm::ML_DSA_65);
    for (encoding, hash) in [(Encoding::Pem, PasswordHash::Pbkdf2), (Encoding::Der, PasswordHash::Scrypt)] {
        let file = KeyFile::parse(&key.encode_encrypted(encoding, "pässword".as_bytes(), hash).unwrap()).unwrap();
        assert_eq!(
            (file.contents(), file.encoding(), file.algorithm()),
            (Contents::EncryptedPrivateKey, encoding, None)
        );
        assert_eq!(file.signing_key(), Err(Error::PasswordNeeded));
        assert_eq!(file.verifying_key(), Err(Error::PasswordNeeded));
        assert_eq!(file.decrypt("pässword".as_bytes()).unwrap().signing_key(), Ok(&key));
    }
    assert!(matches!(key.encode_encrypted(Encoding::Raw, b"", PasswordHash::Scrypt), Err(Error::NoSuchFormat { .. })));
}

#[test]
fn a_wrong_password_is_named_even_when_its_padding_is_good() {
    let plain = key(Algorithm::ML_DSA_65).encode(Encoding::Der).unwrap();
    let info = PrivateKeyInfoRef::from_der(&plain).unwrap();
    let encrypted = info.encrypt_with_params(pbkdf2(1, Pbkdf2Prf::HmacWithSha256), "right").unwrap();
    let file = KeyFile::parse_as(Algorithm::ML_DSA_44, encrypted.as_bytes()).unwrap();
    for wrong in 0..4096_u16 {
        assert_eq!(file.decrypt(&wrong.to_le_bytes()).unwrap_err(), Error::WrongPassword);
    }
    assert_eq!(
        file.decrypt(b"right").unwrap_err(),
        Error::WrongAlgorithm { expected: "ML-DSA-44", actual: "ML-DSA-65" }
    );
}

#[test]
fn costly_or_odd_parameters_are_refused_before_any_password() {
    for at_the_limit in [pbkdf2(10_000_000, Pbkdf2Prf::HmacWithSha512), scrypt(1 << 18, 8, 1)] {
        assert!(KeyFile::parse(&file_with(at_the_limit)).is_ok());
    }
    for past in [pbkdf2(10_000_001, Pbkdf2Prf::HmacWithSha256), scrypt(1 << 18, 8, 2), scrypt(1 << 63, 8, 1)] {
        assert!(matches!(refusal(file_with(past)), Error::PasswordHashTooCostly(_)));
    }
    for invalid in [scrypt(0, 8, 1), scrypt(3, 8, 1), scrypt(1 << 40, 0, 1)] {
        assert!(matches!(refusal(file_with(invalid)), Error::MalformedKeyFile(_)));
    }
    assert_eq!(refusal(file_with(pbkdf2(1, Pbkdf2Prf::HmacWithSha1))), Error::UnsupportedEncryption);
}

#[test]
fn encrypting_again_keeps_the_higher_cost() {
    let (key, sha256) = (key(Algorithm::ML_DSA_44), Pbkdf2Prf::HmacWithSha256);
    let costs = |kdf: Kdf| match kdf {
        Kdf::Scrypt(kdf) => (kdf.cost_parameter, kdf.block_size, kdf.parallelization),
        other => (other.pbkdf2().unwrap().iteration_count.into(), 0, 0),
    };
    for (before, after) in [
        (pbkdf2(2048, sha256), (600_000, 0, 0)),
        (pbkdf2(600_001, sha256), (600_001, 0, 0)),
        (scrypt(1 << 14, 8, 1), (1 << 14, 8, 5)),
        (scrypt(1 << 14, 8, 6), (1 << 14, 8, 6)),
        (scrypt(1 << 15, 8, 1), (1 << 15, 8, 1)),
    ] {
        let hash = KeyFile::parse(&file_with(before)).unwrap().password_hash().unwrap();
        let again = key.encode_encrypted(Encoding::Der, b"password", hash).unwrap();
        let again = EncryptedPrivateKeyInfoRef::from_der(&again).unwrap().encryption_algorithm;
        assert_eq!(costs(again.pbes2().unwrap().kdf.clone()), after);
    }
}

#[test]
fn the_traits_have_the_same_limits() {
    fn check<K: DecodePrivateKey + PartialEq + std::fmt::Debug>(key: &AnySigningKey) {
        let plain = key.encode(Encoding::Der).unwrap();
        let info = PrivateKeyInfoRef::from_der(&plain).unwrap();
        let encrypted = info.encrypt_with_params(scrypt(16, 8, 1), "right").unwrap();
        assert_eq!(K::from_pkcs8_encrypted_der(encrypted.as_bytes(), "right"), K::from_pkcs8_der(&plain));
        assert!(
            K::from_pkcs8_der(&plain).is_ok() && K::from_pkcs8_encrypted_der(encrypted.as_bytes(), "wrong").is_err()
        );

        for costly in [scrypt(0, 8, 1), scrypt(1 << 30, 8, 1), pbkdf2(u32::MAX, Pbkdf2Prf::HmacWithSha256)] {
            let (file, refused) = (file_with(costly), Err(lattisig::pkcs8::Error::ParametersMalformed));
            assert_eq!(K::from_pkcs8_encrypted_der(&file, "right"), refused);
            assert_eq!(K::from_pkcs8_encrypted_pem(&armoured("ENCRYPTED PRIVATE KEY", &file), "right"), refused);
        }
    }
    check::<AnySigningKey>(&key(Algorithm::ML_DSA_65));
    check::<SigningKey<MlDsa65>>(&key(Algorithm::ML_DSA_65));
    #[cfg(feature = "composite-p256")]
    check::<lattisig::composite::SigningKey<lattisig::composite::MlDsa65P256>>(&key("MLDSA65-ECDSA-P256-SHA512"
        .parse()
        .unwrap()));
}

#[test]
fn parameters_that_are_not_read_are_named() {
    let file = |salt_len, iterations: u8, prf, cipher: &[u8]| {
        let kdf = [tlv(4, &[&vec![0; salt_len]]), tlv(2, &[&[iterations]]), identifier(prf, b"\x05\x00")];
        let kdf = identifier("1.2.840.113549.1.5.12", &tlv(0x30, &[&kdf.concat()]));
        tlv(0x30, &[&identifier("1.2.840.113549.1.5.13", &tlv(0x30, &[&kdf, cipher])), &tlv(4, &[&[0; 64]])])
    };
    let (sha256, sha512_256) = ("1.2.840.113549.2.9", "1.2.840.113549.2.13");
    let aes = |arc, parameters: &[u8]| identifier(&format!("2.16.840.1.101.3.4.1.{arc}"), parameters);
    let cbc = aes(42, &tlv(4, &[&[0; 16]]));
    assert!(KeyFile::parse(&file(32, 1, sha256, &cbc)).is_ok());
    for (file, cause) in [
        (file(16, 0, sha256, &cbc), "no iterations"),
        (file(64, 1, sha256, &cbc), "salt has more than 32 bytes"),
        (file(16, 1, sha512_256, &cbc), "SHA-512/256"),
        (file(16, 1, sha256, &aes(46, &tlv(0x30, &[&tlv(4, &[&[0; 12]]), b"\x02\x01\x10"]))), "RFC 5084"),
        (file(16, 1, sha256, &aes(43, &tlv(4, &[&[0; 16]]))), "mode of AES"),
        (file(16, 1, sha256, &aes(42, &tlv(4, &[b"1234"]))), "not valid"),
        (file(16, 1, sha256, &identifier("1.2.840.113549.3.7", &tlv(4, &[b"1234"]))), "not AES"),
        (file(16, 1, sha256, &identifier("1.3.14.3.2.7", &tlv(4, &[b"1234"]))), "not AES"),
    ] {
        assert_says(refusal(file), cause);
    }
}

#[test]
fn ber_under_the_right_password_is_named() {
    let der = key(Algorithm::ML_DSA_44).encode(Encoding::Der).unwrap();
    let parameters = pbkdf2(1, Pbkdf2Prf::HmacWithSha256);
    let ciphertext = parameters.encrypt("right", &[b"\x30\x80", &der[2..], &[0, 0]].concat()).unwrap();
    let encrypted_data = OctetStringRef::new(&ciphertext).unwrap();
    let file = EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data };
    assert_says(KeyFile::parse(&file.to_der().unwrap()).unwrap().decrypt(b"right").unwrap_err(), "in BER");
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn keys_that_openssl_encrypted_load() {
    let plain = KeyFile::parse(&vector("openssl/ML-DSA-65.seed-only.pem")).unwrap();
    for hash in ["pbkdf2", "scrypt"] {
        let file = KeyFile::parse(&vector(&format!("openssl/ML-DSA-65.{hash}.pem"))).unwrap();
        assert_eq!(file.decrypt(b"hunter2").unwrap().signing_key(), plain.signing_key());
        assert_eq!(file.decrypt(b"hunter3").unwrap_err(), Error::WrongPassword);
    }
}

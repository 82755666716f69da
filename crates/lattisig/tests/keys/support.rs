//! What the tests share. Keys come from `kats/keys`, since making an RSA key takes seconds.

use std::path::{Path, PathBuf};
use std::{env, fs};

use lattisig::pkcs8::der::{Decode, DecodePem, Encode, Length, pem};
use lattisig::pkcs8::spki::DynSignatureAlgorithmIdentifier;
use lattisig::pkcs8::{LineEnding, ObjectIdentifier};
use lattisig::rand_core::{TryCryptoRng, TryRng};
use lattisig::{Algorithm, AnySignature, AnySigningKey, Contents, Encoding, Error, KeyFile, KeyProblem};
use x509_cert::Certificate;

pub const ML_DSA: [Algorithm; 3] = [Algorithm::ML_DSA_44, Algorithm::ML_DSA_65, Algorithm::ML_DSA_87];
pub const UNNAMED: Error = Error::UnusableKey(KeyProblem::UnnamedEncoding);

pub fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn released_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../kats/keys")
}

pub fn released(name: &str) -> Vec<u8> {
    read(&released_folder().join(name))
}

pub fn key(algorithm: Algorithm) -> AnySigningKey {
    let (encoding, extension) = if algorithm.oid().is_some() { (Encoding::Pem, "pem") } else { (Encoding::Raw, "raw") };
    let file =
        KeyFile::parse_with(Some(encoding), Some(algorithm), &released(&format!("{algorithm}.Seed.{extension}")));
    file.unwrap().into_signing_key().unwrap()
}

/// The expanded key, or both halves of a composite.
pub fn whole(key: &AnySigningKey) -> &[u8] {
    key.as_expanded().unwrap_or(key.as_bytes())
}

pub fn vectors_folder() -> PathBuf {
    env::var_os("LATTISIG_VECTORS").expect("LATTISIG_VECTORS names the folder of outside vectors").into()
}

pub fn vector(name: &str) -> Vec<u8> {
    read(&vectors_folder().join(name))
}

#[track_caller]
pub fn refusal(file: impl AsRef<[u8]>) -> Error {
    KeyFile::parse(file.as_ref()).unwrap_err()
}

#[track_caller]
pub fn assert_says(error: Error, words: &str) {
    assert!(error.to_string().contains(words), "no {words:?} in: {error}");
}

/// One value in DER.
pub fn tlv(tag: u8, pieces: &[&[u8]]) -> Vec<u8> {
    let content = pieces.concat();
    [vec![tag], Length::try_from(content.len()).unwrap().to_der().unwrap(), content].concat()
}

/// An AlgorithmIdentifier.
pub fn identifier(oid: &str, parameters: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&ObjectIdentifier::new_unwrap(oid).to_der().unwrap(), parameters])
}

pub fn pkcs8(oid: &str, private_key: &[u8]) -> Vec<u8> {
    tlv(0x30, &[b"\x02\x01\x00", &identifier(oid, &[]), &tlv(4, &[private_key])])
}

pub fn spki(oid: &str, public_key: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&identifier(oid, &[]), &tlv(3, &[&[0], public_key])])
}

pub fn armoured(label: &str, der: &[u8]) -> String {
    pem::encode_string(label, LineEnding::LF, der).unwrap()
}

/// Verifies a certificate in PEM or DER under the key that it carries. Gives the signed bytes and the
/// signature.
pub fn check_self_signed(bytes: &[u8]) -> (Vec<u8>, AnySignature) {
    let file = KeyFile::parse(bytes).unwrap();
    assert_eq!(file.contents(), Contents::Certificate);
    let key = file.verifying_key().unwrap();
    let certificate = Certificate::from_der(bytes).or_else(|_| Certificate::from_pem(bytes)).unwrap();
    assert_eq!(*certificate.signature_algorithm(), key.signature_algorithm_identifier().unwrap());
    let signed = certificate.tbs_certificate().to_der().unwrap();
    let signature = AnySignature::from_bytes(certificate.signature().raw_bytes());
    assert_eq!(key.verify_with_context(&signed, b"", &signature), Ok(()));
    (signed, signature)
}

/// A generator that fills this many buffers with a fixed pattern, and then fails.
pub struct FailsAfter(pub usize);

impl TryRng for FailsAfter {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0 = self.0.checked_sub(1).ok_or(std::fmt::Error)?;
        (1..).zip(bytes).for_each(|(n, byte): (u32, _)| *byte = n as u8);
        Ok(())
    }
}

impl TryCryptoRng for FailsAfter {}

/// A generator that works as far as it can, and then has this for every byte.
pub struct Stuck(pub FailsAfter, pub u8);

impl TryRng for Stuck {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok(u32::from_le_bytes([self.1; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(u64::from_le_bytes([self.1; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.try_fill_bytes(bytes).unwrap_or_else(|_| bytes.fill(self.1));
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}

//! Reading PKCS#8 under a password, within limits: PBES2 of RFC 8018.

use alloc::vec::Vec;

use lattisig_core::wiping_stack;
use pkcs8::der::{ErrorKind, Tag, Tagged};
use pkcs8::pkcs5::pbes2::{self, EncryptionScheme, Kdf, Parameters, Pbkdf2Prf};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};
use zeroize::Zeroizing;

use super::parsing::{fields, reason};
use crate::{Error, KeyProblem};

const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;
/// Of N·r·p. scrypt takes 128·N·r bytes, and p times as long as filling them.
const MAX_SCRYPT_COST: u64 = 1 << 21;

const AES_MODES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.1");
const TRUNCATED_SHA512: [ObjectIdentifier; 2] =
    [ObjectIdentifier::new_unwrap("1.2.840.113549.2.12"), ObjectIdentifier::new_unwrap("1.2.840.113549.2.13")];
const INVALID: Error = Error::MalformedKeyFile("the parameters of its encryption are not valid");

/// `pkcs5` leaves the derived key and its schedule on the stack.
pub type CipherStack = [u8; 8192];

/// What an EncryptedPrivateKeyInfo holds.
pub fn decrypt(der: &[u8], password: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let (parameters, ciphertext) = within_limits(der)?;
    let mut buffer = Zeroizing::new(ciphertext.to_vec());
    let len = wiping_stack::<CipherStack, _>(|| parameters.decrypt_in_place(password, &mut buffer).map(<[u8]>::len));
    buffer.truncate(len.map_err(|error| match error {
        pkcs8::pkcs5::Error::DecryptFailed => Error::WrongPassword,
        _ => INVALID,
    })?);
    Ok(buffer)
}

/// The parameters and the ciphertext of an EncryptedPrivateKeyInfo, unless a password would take too long to try.
pub fn within_limits(der: &[u8]) -> Result<(Parameters, &[u8]), Error> {
    let [algorithm, ciphertext] = fields(der).ok_or(INVALID)?;
    let algorithm: AlgorithmIdentifierRef<'_> = algorithm.decode_as().map_err(reason)?;
    let parts = algorithm.parameters.filter(|_| algorithm.oid == pbes2::PBES2_OID);
    let parts: Vec<_> = parts.ok_or(Error::UnsupportedEncryption)?.decode_as().map_err(reason)?;
    let [kdf, cipher] = parts[..] else { return Err(INVALID) };
    let parameters = Parameters { encryption: read_cipher(cipher)?, kdf: read_kdf(kdf)? };
    match &parameters.kdf {
        Kdf::Pbkdf2(kdf) if kdf.iteration_count == 0 => {
            return Err(Error::MalformedKeyFile("its PBKDF2 has no iterations"));
        }
        Kdf::Pbkdf2(kdf) if kdf.iteration_count > MAX_PBKDF2_ITERATIONS => {
            return Err(Error::PasswordHashTooCostly("10,000,000 iterations of PBKDF2"));
        }
        Kdf::Pbkdf2(kdf) if kdf.prf != Pbkdf2Prf::HmacWithSha1 => {}
        Kdf::Scrypt(kdf) => {
            let cost = kdf.cost_parameter.saturating_mul(u64::from(kdf.block_size) * u64::from(kdf.parallelization));
            if cost > MAX_SCRYPT_COST {
                return Err(Error::PasswordHashTooCostly("N*r*p = 2^21 for scrypt (256 MiB)"));
            }
            // `pkcs5` panics on N = 0.
            if cost == 0 || !kdf.cost_parameter.is_power_of_two() {
                return Err(Error::MalformedKeyFile("its scrypt parameters are not valid"));
            }
        }
        _ => return Err(Error::UnsupportedEncryption),
    }
    Ok((parameters, ciphertext.value()))
}

fn read_cipher(cipher: AlgorithmIdentifierRef<'_>) -> Result<EncryptionScheme, Error> {
    // Before `pkcs5` sees it: with its DES features, which any crate of a build can turn on, a short IV panics.
    if cipher.oid.parent() != Some(AES_MODES) {
        return Err(Error::UnsupportedEncryption);
    }
    let has_sequence = cipher.parameters.is_some_and(|parameters| parameters.tag() == Tag::Sequence);
    match cipher.oid {
        pbes2::AES_128_GCM_OID | pbes2::AES_256_GCM_OID if has_sequence => {
            Err(unread("the key's AES-GCM has the parameters of RFC 5084, and only a bare nonce is read"))
        }
        pbes2::AES_128_GCM_OID
        | pbes2::AES_256_GCM_OID
        | pbes2::AES_128_CBC_OID
        | pbes2::AES_192_CBC_OID
        | pbes2::AES_256_CBC_OID => cipher.try_into().map_err(|_| INVALID),
        _ => Err(unread("the key's mode of AES is not CBC, or GCM with 128 or 256 bits")),
    }
}

fn read_kdf(kdf: AlgorithmIdentifierRef<'_>) -> Result<Kdf, Error> {
    Kdf::try_from(kdf).map_err(|error| match error.kind() {
        ErrorKind::OidUnknown { oid } if TRUNCATED_SHA512.contains(&oid) => {
            unread("the key's PBKDF2 uses SHA-512/224 or SHA-512/256, which is not read")
        }
        ErrorKind::OidUnknown { .. } => Error::UnsupportedEncryption,
        ErrorKind::Length { tag: Tag::OctetString } => {
            unread("the key's salt has more than 32 bytes, the most that is read")
        }
        _ => INVALID,
    })
}

fn unread(variant: &'static str) -> Error {
    Error::UnusableKey(KeyProblem::Encryption(variant))
}

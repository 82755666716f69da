//! PKCS#8 under a password: PBES2 of RFC 8018.

use alloc::vec::Vec;

use lattisig_core::wiping_stack;
use pkcs8::der::{AnyRef, ErrorKind, Tag, Tagged};
use pkcs8::pkcs5::pbes2::{self, EncryptionScheme, Kdf, Parameters, Pbkdf2Prf, Salt};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};
use zeroize::Zeroizing;

use super::{Key, KeyFile, classify, der};
use crate::{Error, KeyProblem};

const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;
/// Of N·r·p. scrypt takes 128·N·r bytes, and p times as long as filling them.
const MAX_SCRYPT_COST: u64 = 1 << 21;

const AES_MODES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.1");
const TRUNCATED_SHA512: [ObjectIdentifier; 2] =
    [ObjectIdentifier::new_unwrap("1.2.840.113549.2.12"), ObjectIdentifier::new_unwrap("1.2.840.113549.2.13")];
const INVALID: Error = Error::MalformedKeyFile("the parameters of its encryption are not valid");

/// `pkcs5` leaves the derived key and its schedule on the stack.
type CipherStack = [u8; 8192];

/// How a password becomes the AES-256-CBC key of an encrypted private key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PasswordHash {
    /// PBKDF2-HMAC-SHA-256 with 600,000 iterations. More programs read it than scrypt.
    #[default]
    Pbkdf2,
    /// scrypt with N = 2¹⁴, r = 8 and p = 5. OpenSSL refuses a larger N.
    Scrypt,
}

/// The parameters and the ciphertext of an EncryptedPrivateKeyInfo, unless a password would take too long to try.
pub(super) fn within_limits(der: &[u8]) -> Result<(Parameters, &[u8]), Error> {
    let [algorithm, ciphertext] = crate::asn1::fields(der).ok_or(INVALID)?;
    let algorithm: AlgorithmIdentifierRef<'_> = algorithm.decode_as().map_err(der::no_key)?;
    let parts = algorithm.parameters.filter(|_| algorithm.oid == pbes2::PBES2_OID);
    let parts: Vec<_> = parts.ok_or(Error::UnsupportedEncryption)?.decode_as().map_err(der::no_key)?;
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
    let fields = kdf.parameters.and_then(|fields| fields.decode_as::<Vec<AnyRef<'_>>>().ok()).unwrap_or_default();
    Kdf::try_from(kdf).map_err(|error| match error.kind() {
        ErrorKind::OidUnknown { oid } if TRUNCATED_SHA512.contains(&oid) => {
            unread("the key's PBKDF2 uses SHA-512/224 or SHA-512/256, which is not read")
        }
        ErrorKind::OidUnknown { .. } => Error::UnsupportedEncryption,
        _ if fields.first().is_some_and(|salt| salt.value().len() > Salt::MAX_LEN) => {
            unread("the key's salt has more than 32 bytes, the most that is read")
        }
        _ => INVALID,
    })
}

fn unread(variant: &'static str) -> Error {
    Error::UnusableKey(KeyProblem::Encryption(variant))
}

impl KeyFile {
    /// This file with its private key decrypted. A file that is not encrypted comes back as it is.
    ///
    /// # Errors
    ///
    /// [`Error::WrongPassword`], or what [`Self::parse`] finds wrong with the key inside.
    pub fn decrypt(&self, password: &[u8]) -> Result<Self, Error> {
        let Key::Encrypted(der) = &self.key else { return Ok(self.clone()) };
        let (parameters, ciphertext) = within_limits(der)?;
        let mut buffer = Zeroizing::new(ciphertext.to_vec());
        let plain = wiping_stack::<CipherStack, _>(|| parameters.decrypt_in_place(password, &mut buffer));
        let plain = plain.map_err(|error| match error {
            pkcs8::pkcs5::Error::DecryptFailed => Error::WrongPassword,
            _ => INVALID,
        })?;
        // CBC has no tag, and one wrong password in 256 gives good padding.
        if !bool::from(classify::is_der(plain)) {
            return Err(Error::WrongPassword);
        }
        match der::read(plain)? {
            key @ Key::Private(..) => Self { key, attributes: self.attributes.clone(), ..*self }.checked(),
            _ => Err(Error::MalformedKeyFile("what it encrypts is not a private key")),
        }
    }
}

#[cfg(feature = "getrandom")]
impl crate::AnySigningKey {
    /// [`Self::encode`] under a password, in PEM or DER.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`] or [`Error::Randomness`].
    pub fn encode_encrypted(
        &self,
        encoding: super::Encoding,
        password: &[u8],
        hash: PasswordHash,
    ) -> Result<Vec<u8>, Error> {
        use pkcs8::pkcs5::scrypt;

        use super::Encoding;
        use crate::asn1::unencodable;

        if !matches!(encoding, Encoding::Pem | Encoding::Der) {
            return Err(Error::NoSuchFormat { key: "an encrypted key", format: "an encoding other than PEM or DER" });
        }
        let plain = self.to_pkcs8_der_as(self.pkcs8_form())?;
        let [mut salt, mut iv] = [[0; 16]; 2];
        getrandom::fill(&mut salt).and_then(|()| getrandom::fill(&mut iv)).map_err(|_| Error::Randomness)?;
        let parameters = match hash {
            PasswordHash::Pbkdf2 => Parameters::generate_pbkdf2_sha256_aes256cbc(600_000, &salt, iv),
            PasswordHash::Scrypt => {
                Parameters::generate_scrypt_aes256cbc(scrypt::Params::new(14, 8, 5).map_err(unencodable)?, &salt, iv)
            }
        };
        let parameters = parameters.map_err(unencodable)?;
        let info: pkcs8::PrivateKeyInfoRef<'_> = plain.decode_msg().map_err(unencodable)?;
        let encrypted = wiping_stack::<CipherStack, _>(|| info.encrypt_with_params(parameters, password));
        super::write::armour(encoding, "ENCRYPTED PRIVATE KEY", encrypted.map_err(unencodable)?.as_bytes())
    }
}

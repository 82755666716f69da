//! PKCS#8 under a password: PBES2 of RFC 8018.

use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::Decode;
use pkcs8::pkcs5::pbes2::{Kdf, Pbkdf2Prf};
use zeroize::Zeroizing;

use super::{Key, KeyFile, der};
use crate::Error;
use crate::wipe::wiping_stack;

const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;
/// Of N·r·p. scrypt takes 128·N·r bytes, and p times as long as filling them.
const MAX_SCRYPT_COST: u64 = 1 << 21;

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

/// Parses an EncryptedPrivateKeyInfo, and refuses one that would take too long to try a password on.
pub(super) fn within_limits(der: &[u8]) -> Result<EncryptedPrivateKeyInfoRef<'_>, Error> {
    let info = EncryptedPrivateKeyInfoRef::from_der(der).map_err(|_| Error::UnsupportedEncryption)?;
    match &info.encryption_algorithm.pbes2().ok_or(Error::UnsupportedEncryption)?.kdf {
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
    Ok(info)
}

impl KeyFile {
    /// This file with its private key decrypted. A file that is not encrypted comes back as it is.
    ///
    /// # Errors
    ///
    /// [`Error::WrongPassword`], or what [`Self::parse`] finds wrong with the key inside.
    pub fn decrypt(&self, password: &[u8]) -> Result<Self, Error> {
        let Key::Encrypted(der) = &self.key else { return Ok(self.clone()) };
        let info = within_limits(der)?;
        let mut buffer = Zeroizing::new(info.encrypted_data.as_bytes().to_vec());
        let plain =
            wiping_stack::<CipherStack, _>(|| info.encryption_algorithm.decrypt_in_place(password, &mut buffer));
        let plain = plain.map_err(|error| match error {
            pkcs8::pkcs5::Error::DecryptFailed => Error::WrongPassword,
            _ => Error::UnsupportedEncryption,
        })?;
        // CBC has no tag, and one wrong password in 256 gives good padding.
        pkcs8::PrivateKeyInfoRef::from_der(plain).map_err(|_| Error::WrongPassword)?;
        Self::checked(self.encoding, der::read(plain)?, self.expected)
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
    ) -> Result<alloc::vec::Vec<u8>, Error> {
        use pkcs8::pkcs5::{pbes2::Parameters, scrypt};

        use super::Encoding;
        use crate::asn1::unencodable;

        if !matches!(encoding, Encoding::Pem | Encoding::Der) {
            return Err(Error::NoSuchFormat { key: "an encrypted key", format: "an encoding other than PEM or DER" });
        }
        let plain = self.to_pkcs8_der_as(self.preferred_form())?;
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

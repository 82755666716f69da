//! Key files under a password.

#[cfg(feature = "getrandom")]
use alloc::vec::Vec;

use pkcs8::pkcs5::pbes2::Kdf;

use super::{Key, KeyFile, classify, der};
use crate::Error;
use crate::asn1::encrypted;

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

impl KeyFile {
    /// How the password is hashed, if the key is encrypted. The file's costs may differ from those that we write.
    pub fn password_hash(&self) -> Option<PasswordHash> {
        let Key::Encrypted(der) = &self.key else { return None };
        let is_scrypt = matches!(encrypted::within_limits(der).ok()?.0.kdf, Kdf::Scrypt(_));
        Some(if is_scrypt { PasswordHash::Scrypt } else { PasswordHash::Pbkdf2 })
    }

    /// This file with its private key decrypted. A file that is not encrypted comes back as it is.
    ///
    /// # Errors
    ///
    /// [`Error::WrongPassword`], or what [`Self::parse`] finds wrong with the key inside.
    pub fn decrypt(&self, password: &[u8]) -> Result<Self, Error> {
        let Key::Encrypted(der) = &self.key else { return Ok(self.clone()) };
        let plain = &encrypted::decrypt(der, password)?;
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
        use lattisig_core::wiping_stack;
        use pkcs8::pkcs5::pbes2::Parameters;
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
        let encrypted = wiping_stack::<encrypted::CipherStack, _>(|| info.encrypt_with_params(parameters, password));
        super::write::armour(encoding, "ENCRYPTED PRIVATE KEY", encrypted.map_err(unencodable)?.as_bytes())
    }
}

//! Key files under a password.

#[cfg(feature = "getrandom")]
use alloc::vec::Vec;

use pkcs8::pkcs5::pbes2::Kdf;

use super::der;
use super::encoding::starts_as_der;
use super::file::{Key, KeyFile};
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
    /// PBKDF2 at the higher cost of a file. Only [`KeyFile::password_hash`] gives this.
    #[non_exhaustive]
    CostlierPbkdf2 {
        /// The iterations.
        iterations: u32,
    },
    /// The same for scrypt.
    #[non_exhaustive]
    CostlierScrypt {
        /// The logarithm of N.
        log_n: u8,
        /// The block size.
        r: u16,
        /// The parallelization.
        p: u16,
    },
}

const ITERATIONS: u32 = 600_000;
const LOG_N: u8 = 14;
const R: u16 = 8;
const P: u16 = 5;

impl KeyFile {
    /// How the password is hashed, if the key is encrypted. Writing the key again with this does not weaken it.
    pub fn password_hash(&self) -> Option<PasswordHash> {
        let Key::Encrypted(der, _) = &self.key else { return None };
        Some(match encrypted::within_limits(der).ok()?.0.kdf {
            Kdf::Pbkdf2(kdf) if kdf.iteration_count > ITERATIONS => {
                PasswordHash::CostlierPbkdf2 { iterations: kdf.iteration_count }
            }
            Kdf::Scrypt(kdf) => {
                let (log_n, r, p) = (kdf.cost_parameter.ilog2() as u8, kdf.block_size, kdf.parallelization);
                let (memory, ours) = (u64::from(r) << log_n, u64::from(R) << LOG_N);
                let is_costlier = memory > ours || memory * u64::from(p) > ours * u64::from(P);
                if is_costlier { PasswordHash::CostlierScrypt { log_n, r, p } } else { PasswordHash::Scrypt }
            }
            _ => PasswordHash::Pbkdf2,
        })
    }

    /// This file with its private key decrypted. A file that is not encrypted comes back as it is.
    ///
    /// # Errors
    ///
    /// [`Error::WrongPassword`], or what [`Self::parse`] finds wrong with the key inside.
    pub fn decrypt(&self, password: &[u8]) -> Result<Self, Error> {
        let Key::Encrypted(der, accepted) = &self.key else { return Ok(self.clone()) };
        let plain = &encrypted::decrypt(der, password)?;
        // CBC has no tag, and one wrong password in 256 gives good padding.
        if !starts_as_der(plain) {
            return Err(Error::WrongPassword);
        }
        match der::read(plain, *accepted)? {
            key @ Key::Private(..) => Self::new(self.encoding(), self.rank, key, self.attributes().clone()),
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
        encoding: super::encoding::Encoding,
        password: &[u8],
        hash: PasswordHash,
    ) -> Result<Vec<u8>, Error> {
        use lattisig_core::wiping_stack;
        use pkcs8::pkcs5::pbes2::Parameters;
        use pkcs8::pkcs5::scrypt;

        use super::encoding::Encoding;
        use crate::asn1::parsing::unencodable;

        if !matches!(encoding, Encoding::Pem | Encoding::Der) {
            return Err(Error::NoSuchFormat { key: "an encrypted key", format: "an encoding other than PEM or DER" });
        }
        let plain = self.to_info(self.pkcs8_form())?;
        let [mut salt, mut iv] = [[0; 16]; 2];
        getrandom::fill(&mut salt).and_then(|()| getrandom::fill(&mut iv)).map_err(|_| Error::Randomness)?;
        let pbkdf2 =
            |iterations| Parameters::generate_pbkdf2_sha256_aes256cbc(iterations, &salt, iv).map_err(unencodable);
        let scrypt = |log_n, r: u16, p: u16| {
            let costs = scrypt::Params::new(log_n, r.into(), p.into()).map_err(unencodable)?;
            Parameters::generate_scrypt_aes256cbc(costs, &salt, iv).map_err(unencodable)
        };
        let parameters = match hash {
            PasswordHash::Pbkdf2 => pbkdf2(ITERATIONS),
            PasswordHash::Scrypt => scrypt(LOG_N, R, P),
            PasswordHash::CostlierPbkdf2 { iterations } => pbkdf2(iterations),
            PasswordHash::CostlierScrypt { log_n, r, p } => scrypt(log_n, r, p),
        }?;
        let info: pkcs8::PrivateKeyInfoRef<'_> = plain.decode_msg().map_err(unencodable)?;
        let encrypted = wiping_stack::<encrypted::CipherStack, _>(|| info.encrypt_with_params(parameters, password));
        super::write::armour(encoding, "ENCRYPTED PRIVATE KEY", encrypted.map_err(unencodable)?.as_bytes())
    }
}

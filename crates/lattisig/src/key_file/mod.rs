//! Reading whatever key a file holds, and writing keys in each encoding.

mod attributes;
mod bundle;
mod classify;
#[cfg(feature = "cose")]
mod cose;
mod der;
#[cfg(feature = "encryption")]
mod encryption;
#[cfg(feature = "jwk")]
mod jwk;
#[cfg(any(feature = "jwk", feature = "cose"))]
mod key_pair;
mod pem;
mod raw;
mod read;
mod set;
mod text;
mod write;

use alloc::vec::Vec;
use core::fmt;

pub use attributes::KeyAttributes;
#[cfg(feature = "encryption")]
pub use encryption::PasswordHash;
pub use set::KeySet;

use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, PrivateKeyForm};

/// How a key is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// [`Self::Der`] in base64, between `-----BEGIN` and `-----END` lines.
    Pem,
    /// PKCS#8, SubjectPublicKeyInfo or an X.509 certificate.
    Der,
    /// A JSON Web Key. It needs the `jwk` feature.
    Jwk,
    /// A COSE_Key. It needs the `cose` feature.
    Cose,
    /// The bytes of the key alone, which do not name their algorithm.
    Raw,
}

/// What a [`KeyFile`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contents {
    /// A private key, in this form.
    PrivateKey(PrivateKeyForm),
    /// A private key under a password.
    EncryptedPrivateKey,
    /// A public key.
    PublicKey,
    /// A certificate. It is only the carrier of a public key: its signature, dates and uses are not
    /// checked.
    Certificate,
}

/// The key in a file, whatever its algorithm and [`Encoding`].
///
/// ```
/// use lattisig::{Algorithm, KeyFile};
///
/// let pem = "-----BEGIN PRIVATE KEY-----
/// MDQCAQAwCwYJYIZIAWUDBAMSBCKAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f
/// -----END PRIVATE KEY-----";
/// let file = KeyFile::parse(pem.as_bytes())?;
/// assert_eq!(file.algorithm(), Some(Algorithm::ML_DSA_65));
/// let signature = file.signing_key()?.sign_deterministic(b"hello")?;
/// # Ok::<(), lattisig::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyFile {
    encoding: Encoding,
    key: Key,
    attributes: KeyAttributes,
    rank: set::Rank,
    /// The algorithm that an encrypted key must turn out to have.
    expected: Option<Algorithm>,
}

#[derive(Clone, Debug)]
enum Key {
    Private(AnySigningKey, PrivateKeyForm),
    /// The DER of an EncryptedPrivateKeyInfo.
    Encrypted(#[cfg_attr(not(feature = "encryption"), expect(dead_code))] Vec<u8>),
    Public(AnyVerifyingKey),
    Certified(AnyVerifyingKey),
}

impl KeyFile {
    /// The most bytes that a key file may have: 1 MiB.
    pub const MAX_LEN: usize = 1 << 20;

    /// Reads a private key, a public key or a certificate in PEM, DER, JWK or COSE_Key, and checks that
    /// the parts of the key agree. Of a file with several keys it takes [`KeySet::single`].
    ///
    /// # Errors
    ///
    /// [`Error::NotAKeyFile`] for anything else, raw keys and signatures too. Otherwise one that names
    /// the fault, such as [`Error::ForeignKey`], [`Error::TruncatedKeyFile`], [`Error::BlankKey`] or
    /// [`Error::SeveralKeys`].
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(None, None, bytes)
    }

    /// [`Self::parse`] for a key whose algorithm is known, so that it can be raw too: a seed, a private
    /// key or a public key, told apart by length.
    ///
    /// # Errors
    ///
    /// The same, [`Error::WrongAlgorithm`], and those of [`AnySigningKey::from_bytes`].
    pub fn parse_as(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(None, Some(algorithm), bytes)
    }

    /// Reads a key with what the caller knows of it. If the encoding is named, nothing is guessed, so a raw key
    /// opens even if it looks like text.
    ///
    /// # Errors
    ///
    /// Those of [`Self::parse_as`].
    pub fn parse_with(encoding: Option<Encoding>, algorithm: Option<Algorithm>, bytes: &[u8]) -> Result<Self, Error> {
        KeySet::parse_with(encoding, algorithm, bytes)?.single().cloned()
    }

    /// How the key was written.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// What the file holds.
    pub fn contents(&self) -> Contents {
        match self.key {
            Key::Private(_, form) => Contents::PrivateKey(form),
            Key::Encrypted(_) => Contents::EncryptedPrivateKey,
            Key::Public(_) => Contents::PublicKey,
            Key::Certified(_) => Contents::Certificate,
        }
    }

    /// The key's algorithm, unless it is encrypted.
    pub fn algorithm(&self) -> Option<Algorithm> {
        self.verifying_key().ok().map(AnyVerifyingKey::algorithm)
    }

    /// The private key.
    ///
    /// # Errors
    ///
    /// [`Error::NotAPrivateKey`] or [`Error::PasswordNeeded`].
    pub fn signing_key(&self) -> Result<&AnySigningKey, Error> {
        match &self.key {
            Key::Private(key, _) => Ok(key),
            Key::Encrypted(_) => Err(Error::PasswordNeeded),
            Key::Public(_) | Key::Certified(_) => Err(Error::NotAPrivateKey),
        }
    }

    /// The public key, which a private key and a certificate have too.
    ///
    /// # Errors
    ///
    /// [`Error::PasswordNeeded`].
    pub fn verifying_key(&self) -> Result<&AnyVerifyingKey, Error> {
        match &self.key {
            Key::Public(key) | Key::Certified(key) => Ok(key),
            Key::Private(..) | Key::Encrypted(_) => self.signing_key().map(AnySigningKey::verifying_key),
        }
    }

    fn checked(self) -> Result<Self, Error> {
        match self.expected.zip(self.algorithm()) {
            Some((expected, actual)) if expected != actual => {
                Err(Error::WrongAlgorithm { expected: expected.name(), actual: actual.name() })
            }
            _ => self.verifying_key().map_or(Ok(()), AnyVerifyingKey::check_not_blank).map(|()| self.restricted()),
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pem => "PEM",
            Self::Der => "DER",
            Self::Jwk => "JWK",
            Self::Cose => "COSE_Key",
            Self::Raw => "raw",
        })
    }
}

//! One key that was read, and what its file said of it.

use alloc::vec::Vec;

use lattisig_core::check_not_blank;

use super::attributes::KeyAttributes;
use super::encoding::Encoding;
use crate::any::Accepted;
use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, PrivateKeyForm};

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
    pub(super) rank: Rank,
    pub(super) key: Key,
    attributes: KeyAttributes,
}

#[derive(Clone, Debug)]
pub(super) enum Key {
    Private(AnySigningKey, PrivateKeyForm),
    /// The DER of an EncryptedPrivateKeyInfo, and what the key inside may turn out to be.
    #[cfg_attr(not(feature = "encryption"), expect(dead_code))]
    Encrypted(Vec<u8>, Accepted),
    Public(AnyVerifyingKey),
    Certified(AnyVerifyingKey),
}

/// How much a key is what its file is about, most first. Only PEM has more than the first rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    First,
    PublicKey,
    Certificate,
    /// A certificate that is an authority of the others in the file, or may be.
    Authority,
}

impl KeyFile {
    /// The most bytes that a key file may have: 1 MiB.
    pub const MAX_LEN: usize = 1 << 20;

    /// Every key that is read passes here. It takes its limits along, so that they hold for its copies too.
    pub(super) fn new(encoding: Encoding, rank: Rank, mut key: Key, attributes: KeyAttributes) -> Result<Self, Error> {
        let is_private = matches!(key, Key::Private(..));
        if let Key::Private(AnySigningKey { public, .. }, _) | Key::Public(public) | Key::Certified(public) = &mut key {
            check_not_blank(&public.as_bytes()[..public.algorithm().facts().public_key.of_set])?;
            public.limits.signing = attributes.allow_signing();
            public.limits.verifying = attributes.allow_verifying(is_private);
        }
        Ok(Self { encoding, rank, key, attributes })
    }

    /// How the key was written.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// What the file holds.
    pub fn contents(&self) -> Contents {
        match self.key {
            Key::Private(_, form) => Contents::PrivateKey(form),
            Key::Encrypted(..) => Contents::EncryptedPrivateKey,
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
            Key::Encrypted(..) => Err(Error::PasswordNeeded),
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
            Key::Private(..) | Key::Encrypted(..) => self.signing_key().map(AnySigningKey::verifying_key),
        }
    }

    /// [`Self::signing_key`] by value, with the same errors.
    pub fn into_signing_key(self) -> Result<AnySigningKey, Error> {
        if let Key::Private(key, _) = self.key { Ok(key) } else { self.signing_key().cloned() }
    }

    /// [`Self::verifying_key`] by value, with the same errors.
    pub fn into_verifying_key(self) -> Result<AnyVerifyingKey, Error> {
        self.verifying_key().cloned()
    }

    /// The key's `kid`, `use` and `key_ops`.
    pub fn attributes(&self) -> &KeyAttributes {
        &self.attributes
    }

    /// Tells ahead of time whether `use` and `key_ops` allow signing. If not, the key refuses to sign.
    ///
    /// # Errors
    ///
    /// [`Error::UnusableKey`], which names the member.
    pub fn check_may_sign(&self) -> Result<(), Error> {
        self.attributes.allow_signing()
    }

    /// The same for verifying, which a private key that may sign may do too.
    pub fn check_may_verify(&self) -> Result<(), Error> {
        self.attributes.allow_verifying(matches!(self.key, Key::Private(..)))
    }
}

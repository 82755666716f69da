//! From a file's bytes to the one reader of its encoding.

use lattisig_core::wiping_stack;

#[cfg(feature = "cose")]
use super::cose;
use super::encoding::{Encoding, choose};
use super::file::{KeyFile, Rank};
#[cfg(feature = "jwk")]
use super::jwk;
use super::set::{Found, KeySet};
use super::{der, pem, raw, text};
use crate::any::Accepted;
use crate::{Algorithm, Error};

// These are `#[inline]` because they name every algorithm: see `Algorithm::ALL`.
impl KeyFile {
    /// Reads a private key, a public key or a certificate in PEM, DER, JWK or COSE_Key, and checks that
    /// the parts of the key agree. Of a file with several keys it takes [`KeySet::single`].
    ///
    /// # Errors
    ///
    /// [`Error::NotAKeyFile`] for any other kind of file. Otherwise one that names the fault, such as
    /// [`Error::ForeignKey`], [`Error::TruncatedKeyFile`], [`Error::BlankKey`] or [`Error::SeveralKeys`].
    #[inline]
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(None, None, bytes)
    }

    /// [`Self::parse`] for a key whose algorithm is known, so that it can be a raw public or expanded key too.
    ///
    /// # Errors
    ///
    /// The same, [`Error::WrongAlgorithm`] or [`Error::NotARawKey`].
    #[inline]
    pub fn parse_as(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(None, Some(algorithm), bytes)
    }

    /// [`Self::parse_as`] with whatever the caller knows. A raw seed, or the raw private key of a composite, opens only
    /// here, with [`Encoding::Raw`]: any bytes of its length would pass for one, even a password.
    #[inline]
    pub fn parse_with(encoding: Option<Encoding>, algorithm: Option<Algorithm>, bytes: &[u8]) -> Result<Self, Error> {
        KeySet::parse_with(encoding, algorithm, bytes)?.single().cloned()
    }
}

impl KeySet {
    /// Reads the keys of a file in PEM, DER, JWK or COSE_Key. There is at least one.
    ///
    /// # Errors
    ///
    /// Those of [`KeyFile::parse`]. In PEM, a damaged block fails the whole file if passing over it could put a
    /// key of another role among the [main keys](Self::main_keys), or another private key in its place.
    #[inline]
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(None, None, bytes)
    }

    /// As [`KeyFile::parse_with`]. If the algorithm is named, keys of any other are passed over.
    #[inline]
    pub fn parse_with(encoding: Option<Encoding>, algorithm: Option<Algorithm>, bytes: &[u8]) -> Result<Self, Error> {
        read(bytes, encoding, Accepted::new(algorithm))
    }
}

/// The parsers copy pieces of a file to the stack.
type ParserStack = [u8; 4096];

fn read(bytes: &[u8], named: Option<Encoding>, accepted: Accepted) -> Result<KeySet, Error> {
    match bytes.len() {
        0 => return Err(Error::NotAKeyFile(0)),
        1..=KeyFile::MAX_LEN => {}
        _ => return Err(Error::KeyFileTooLarge),
    }
    wiping_stack::<ParserStack, _>(|| {
        let encoding = named.map_or_else(|| choose(bytes, accepted), Ok)?;
        let mut found = Found::new(encoding, accepted);
        match encoding {
            Encoding::Pem => pem::read(&text::decode(bytes), &mut found),
            Encoding::Der => found.add(Rank::First, der::read(bytes, accepted)),
            Encoding::Raw => found.add(Rank::First, raw::read(bytes, accepted.only)),
            #[cfg(feature = "jwk")]
            Encoding::Jwk => jwk::read(&text::decode(bytes), &mut found),
            #[cfg(feature = "cose")]
            Encoding::Cose => cose::read(bytes, named.is_some(), &mut found),
            #[cfg(not(all(feature = "jwk", feature = "cose")))]
            _ => Err(Error::FeatureDisabled(if encoding == Encoding::Jwk { "jwk" } else { "cose" })),
        }?;
        found.finish()
    })
}

//! Telling a file's encoding.

use alloc::string::String;

use zeroize::Zeroizing;

#[cfg(feature = "cose")]
use super::cose::read as read_cose;
#[cfg(feature = "jwk")]
use super::jwk::read as read_jwk;
use super::{Encoding, Key, KeyFile, der, pem};
use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, Item};

impl KeyFile {
    /// Reads a private key, a public key or a certificate in PEM, DER, JWK or COSE_Key, and checks that
    /// the parts of the key agree.
    ///
    /// Of several PEM blocks, a private key comes before a public key, and that before a certificate.
    /// The others are passed over.
    ///
    /// # Errors
    ///
    /// [`Error::NotAKeyFile`] for anything else, raw keys and signatures too. Otherwise one that names
    /// the fault, such as [`Error::ForeignKey`], [`Error::TruncatedKeyFile`] or [`Error::SeveralKeys`].
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let (encoding, key) = read(bytes)?;
        Self::checked(encoding, key, None)
    }

    /// [`Self::parse`] for a key whose algorithm is known, so that it can be raw too: a seed, a private
    /// key or a public key, told apart by length.
    ///
    /// # Errors
    ///
    /// The same, [`Error::WrongAlgorithm`], and those of [`AnySigningKey::from_bytes`].
    pub fn parse_as(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        // No container is as short as a seed, whose bytes must not steer a parser.
        let is_seed = algorithm.fits(Item::Seed, bytes.len());
        let (encoding, key) = match if is_seed { Err(Error::NotAKeyFile(bytes.len())) } else { read(bytes) } {
            Err(Error::NotAKeyFile(1..)) => (Encoding::Raw, read_raw(algorithm, bytes)?),
            other => other?,
        };
        Self::checked(encoding, key, Some(algorithm))
    }
}

fn read(bytes: &[u8]) -> Result<(Encoding, Key), Error> {
    if bytes.len() > KeyFile::MAX_LEN {
        return Err(Error::KeyFileTooLarge);
    }
    let unknown = Error::NotAKeyFile(bytes.len());
    if is_text(bytes) {
        let text = to_text(bytes);
        return if text.trim_start().starts_with('{') {
            Ok((Encoding::Jwk, read_jwk(&text)?))
        } else if text.contains(pem::BEGIN) {
            Ok((Encoding::Pem, pem::read(&text)?))
        } else {
            Err(unknown)
        };
    }
    let read = match bytes {
        [0x30, ..] => der::read(bytes).map(|key| (Encoding::Der, key)),
        // A CBOR map.
        [0xa0..=0xbf, ..] => read_cose(bytes).map(|key| (Encoding::Cose, key)),
        _ => Err(unknown),
    };
    // One raw key or signature in eight starts like one of those two.
    let items = [Item::Seed, Item::PrivateKey, Item::PublicKey, Item::Signature];
    let may_be_raw = items.iter().any(|item| Algorithm::fitting(*item, bytes.len()).next().is_some());
    read.map_err(|error| match error {
        Error::TruncatedKeyFile | Error::MalformedKeyFile(_) | Error::FeatureDisabled("cose") if may_be_raw => unknown,
        other => other,
    })
}

/// Every key in DER or CBOR has one of the bytes 1 to 7 as a tag or label, and text has them only in
/// UTF-16. The bytes may be secret, so the scan does not stop early.
fn is_text(bytes: &[u8]) -> bool {
    let has_controls = bytes.iter().fold(false, |found, byte| found | (byte.wrapping_sub(1) < 7));
    !has_controls || encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// UTF-8, or what a byte-order mark names. The buffer never grows, so it leaves no copy.
fn to_text(bytes: &[u8]) -> Zeroizing<String> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let capacity = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
    let mut text = Zeroizing::new(String::with_capacity(capacity));
    let _all_of_it = decoder.decode_to_string(bytes, &mut text, true);
    text
}

fn read_raw(algorithm: Algorithm, bytes: &[u8]) -> Result<Key, Error> {
    // A length that fits nothing is reported as the kind of key that it would be in another algorithm.
    let fits_here = |item| algorithm.fits(item, bytes.len());
    let is_private = fits_here(Item::Seed) || fits_here(Item::PrivateKey);
    if fits_here(Item::PublicKey) || !is_private && Algorithm::fitting(Item::PublicKey, bytes.len()).next().is_some() {
        return AnyVerifyingKey::from_bytes(algorithm, bytes).map(Key::Public);
    }
    let key = AnySigningKey::from_bytes(algorithm, bytes)?;
    let form = key.preferred_form();
    Ok(Key::Private(key, form))
}

#[cfg(not(feature = "jwk"))]
fn read_jwk(_: &str) -> Result<Key, Error> {
    Err(Error::FeatureDisabled("jwk"))
}

#[cfg(not(feature = "cose"))]
fn read_cose(_: &[u8]) -> Result<Key, Error> {
    Err(Error::FeatureDisabled("cose"))
}

//! Telling a file's encoding.

use alloc::string::String;

use subtle::{Choice, ConstantTimeEq};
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
        let (encoding, key) = read_container(bytes)?;
        Self::checked(encoding, key, None)
    }

    /// [`Self::parse`] for a key whose algorithm is known, so that it can be raw too: a seed, a private
    /// key or a public key, told apart by length.
    ///
    /// # Errors
    ///
    /// The same, [`Error::WrongAlgorithm`], and those of [`AnySigningKey::from_bytes`].
    pub fn parse_as(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        let fits = |item| algorithm.fits(item, bytes.len());
        let (encoding, key) = read_container(bytes).or_else(|error| {
            let is_raw = matches!(error, Error::NotAKeyFile(1..))
                || may_be_chance(error, bytes) && (fits(Item::PrivateKey) || fits(Item::PublicKey));
            if is_raw { Ok((Encoding::Raw, read_raw(algorithm, bytes)?)) } else { Err(error) }
        })?;
        Self::checked(encoding, key, Some(algorithm))
    }
}

/// [`read`], but what may be a raw key or signature is not called a broken container.
fn read_container(bytes: &[u8]) -> Result<(Encoding, Key), Error> {
    read(bytes).map_err(|error| {
        let items = [Item::PrivateKey, Item::PublicKey, Item::Signature];
        let fits = items.into_iter().any(|item| Algorithm::fitting(item, bytes.len()).next().is_some());
        let is_der = matches!(bytes, [0x30, 0x82, _, _, 0x02 | 0x30, ..]);
        if fits && !is_der && may_be_chance(error, bytes) { Error::NotAKeyFile(bytes.len()) } else { error }
    })
}

fn read(bytes: &[u8]) -> Result<(Encoding, Key), Error> {
    if bytes.len() > KeyFile::MAX_LEN {
        return Err(Error::KeyFileTooLarge);
    }
    let unknown = Error::NotAKeyFile(bytes.len());
    // A seed's bytes must not steer a parser, and no container is as short.
    if Algorithm::fitting(Item::Seed, bytes.len()).next().is_some() {
        return Err(unknown);
    }
    // Text has such bytes only in UTF-16.
    if !is_binary(bytes) || encoding_rs::Encoding::for_bom(bytes).is_some() {
        let text = to_text(bytes);
        let is_pem = text.contains(pem::BEGIN);
        // No line of JSON starts as a PEM block does.
        let has_block = text.split(['\r', '\n']).any(|line| line.trim_start().starts_with(pem::BEGIN));
        return if !has_block && text.trim_start().starts_with('{') || !is_pem && text.contains("\"kty\"") {
            Ok((Encoding::Jwk, read_jwk(&text)?))
        } else if is_pem {
            Ok((Encoding::Pem, pem::read(&text)?))
        } else {
            Err(unknown)
        };
    }
    match bytes {
        [0x30, ..] => Ok((Encoding::Der, der::read(bytes)?)),
        // A CBOR map.
        [0xa0..=0xbf, ..] => Ok((Encoding::Cose, read_cose(bytes)?)),
        _ => Err(unknown),
    }
}

/// Every key in DER or CBOR has one of the bytes 1 to 7 as a tag or label. The bytes may be secret, so
/// the scan does not stop early.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().fold(false, |found, byte| found | (byte.wrapping_sub(1) < 7))
}

/// Whether random bytes could have caused `error`. One raw key in eight starts like DER or CBOR.
fn may_be_chance(error: Error, bytes: &[u8]) -> bool {
    let is_broken = matches!(error, Error::TruncatedKeyFile | Error::MalformedKeyFile(_));
    // One raw Ed25519 composite in six has none of the bytes that `is_binary` looks for.
    let is_text =
        !is_binary(bytes) && (str::from_utf8(bytes).is_ok() || encoding_rs::Encoding::for_bom(bytes).is_some());
    !is_text && (is_broken || matches!(error, Error::FeatureDisabled("cose" | "jwk")))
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
    if is_printable(bytes) {
        return Err(Error::MalformedKeyFile("it is text, and a raw key is binary; decode hex or base64 first"));
    }
    if starts_as_der(bytes) {
        return Err(Error::TruncatedKeyFile);
    }
    if is_meant_as_public(algorithm, bytes.len()) {
        return AnyVerifyingKey::from_bytes(algorithm, bytes).map(Key::Public);
    }
    let key = AnySigningKey::from_bytes(algorithm, bytes)?;
    let form = key.preferred_form();
    Ok(Key::Private(key, form))
}

/// True of one random seed in 2⁴⁴. The bytes may be secret, so the scan does not stop early.
fn is_printable(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, byte| all & ((byte.wrapping_sub(b' ') < 95) | (byte.wrapping_sub(b'\t') < 5)))
}

/// Whether the first bytes have the start of the identifier of ML-DSA, a composite or PBES2.
fn starts_as_der(bytes: &[u8]) -> bool {
    const STARTS: [u64; 3] = [0x6086_4801_6503_0403, 0x0608_2b06_0105_0507, 0x2a86_4886_f70d_0105];
    let (mut last_eight, mut found) = (0, Choice::from(0));
    for &byte in bytes.iter().take(64) {
        last_eight = last_eight << 8 | u64::from(byte);
        found = STARTS.iter().fold(found, |found, start| found | start.ct_eq(&last_eight));
    }
    found.into()
}

/// For a wrong length this only chooses the error: the kind of key that it fits in another algorithm,
/// or else the kind that it is nearest to.
fn is_meant_as_public(algorithm: Algorithm, len: usize) -> bool {
    let kinds = [Item::Seed, Item::PublicKey, Item::PrivateKey];
    let here = kinds.into_iter().find(|item| algorithm.fits(*item, len));
    let fitting = here.or_else(|| kinds.into_iter().find(|item| Algorithm::fitting(*item, len).next().is_some()));
    let [seed, public, private] =
        [algorithm.seed_len().unwrap_or(0), *algorithm.public_key_len().end(), *algorithm.private_key_len().end()]
            .map(|right| right.abs_diff(len));
    fitting.map_or(public < seed.min(private), |item| item == Item::PublicKey)
}

#[cfg(not(feature = "jwk"))]
fn read_jwk(_: &str) -> Result<Key, Error> {
    Err(Error::FeatureDisabled("jwk"))
}

#[cfg(not(feature = "cose"))]
fn read_cose(_: &[u8]) -> Result<Key, Error> {
    Err(Error::FeatureDisabled("cose"))
}

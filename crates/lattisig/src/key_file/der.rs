//! The four DER structures that hold a key, told apart by the tags of their fields.

use alloc::vec::Vec;

use pkcs8::der::{self, AnyRef, Decode, ErrorKind, Reader, SliceReader, Tag, Tagged};

use super::Key;
use crate::{AnySigningKey, AnyVerifyingKey, Error, KeyProblem};

const NO_KEY: Error = Error::MalformedKeyFile("its DER is not PKCS#8, a SubjectPublicKeyInfo or a certificate");

pub(super) fn read(bytes: &[u8]) -> Result<Key, Error> {
    use Tag::{BitString, Integer, OctetString, Sequence};

    let whole = AnyRef::from_der(bytes).map_err(|error| match error.kind() {
        ErrorKind::Incomplete { .. } => Error::TruncatedKeyFile,
        ErrorKind::TrailingData { .. } => Error::MalformedKeyFile("other bytes follow its DER"),
        _ => no_key(error),
    })?;
    let fields: Vec<AnyRef<'_>> = whole.decode_as().map_err(no_key)?;
    match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
        [Integer, Sequence, OctetString, ..] => {
            let (key, form) = AnySigningKey::from_info(&whole.decode_as().map_err(no_key)?)?;
            Ok(Key::Private(key, form))
        }
        [Sequence, OctetString] => {
            #[cfg(feature = "encryption")]
            super::encryption::within_limits(bytes)?;
            Ok(Key::Encrypted(bytes.to_vec()))
        }
        [Sequence, BitString] => public_key(whole).map(Key::Public),
        [Sequence, Sequence, BitString] => certified_key(fields[0]).map(Key::Certified),
        // PKCS#1 and SEC 1, which OpenSSL writes for these algorithms unless told otherwise.
        [Integer, Integer] | [Integer, Integer, _, _, _, _, _, _, _] => Err(Error::ForeignKey(Some("RSA"))),
        [Integer, OctetString, ..] => Err(Error::ForeignKey(Some("ECDSA or ECDH"))),
        [Integer, Sequence] | [Integer, Sequence, Sequence] => {
            Err(Error::MalformedKeyFile("it looks like PKCS#12; take the key out with `openssl pkcs12`"))
        }
        _ => Err(NO_KEY),
    }
}

fn public_key(info: AnyRef<'_>) -> Result<AnyVerifyingKey, Error> {
    AnyVerifyingKey::from_info(&info.decode_as().map_err(no_key)?)
}

fn certified_key(tbs_certificate: AnyRef<'_>) -> Result<AnyVerifyingKey, Error> {
    match fields_after_version(tbs_certificate)?[..] {
        [_, _, _, _, _, key, ..] => public_key(key),
        // RFC 2986, section 4.1.
        [version, _, _, _] if version.tag() == Tag::Integer => Err(Error::UnusableKey(KeyProblem::CertificateRequest)),
        _ => Err(NO_KEY),
    }
}

/// RFC 5280, section 4.1: serial number, algorithm, issuer, validity, subject, key and so on.
fn fields_after_version(tbs_certificate: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, Error> {
    let fields: Vec<AnyRef<'_>> = tbs_certificate.decode_as().map_err(no_key)?;
    Ok(fields.into_iter().skip_while(|field| field.tag().is_context_specific()).collect())
}

pub(super) struct Names<'a> {
    pub issuer: &'a [u8],
    pub subject: &'a [u8],
}

pub(super) fn names(certificate: &[u8]) -> Option<Names<'_>> {
    let [tbs_certificate, _, _] = crate::asn1::fields(certificate)?;
    let [_, _, issuer, _, subject, ..] = fields_after_version(tbs_certificate).ok()?[..] else { return None };
    Some(Names { issuer: issuer.value(), subject: subject.value() })
}

/// The bytes of the first value.
pub(super) fn first_len(bytes: &[u8]) -> Result<usize, Error> {
    SliceReader::new(bytes).and_then(|mut reader| reader.tlv_bytes()).map(<[u8]>::len).map_err(no_key)
}

/// BER has indefinite and padded lengths, and strings in pieces.
pub(super) fn no_key(error: der::Error) -> Error {
    match error.kind() {
        ErrorKind::IndefiniteLength
        | ErrorKind::Length { tag: Tag::Sequence | Tag::OctetString }
        | ErrorKind::TagUnknown { byte: 0x23 | 0x24 } => Error::UnusableKey(KeyProblem::Ber),
        _ => NO_KEY,
    }
}

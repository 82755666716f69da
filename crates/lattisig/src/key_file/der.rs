//! The four DER structures that hold a key, told apart by the tags of their fields.

use alloc::vec::Vec;

use pkcs8::der::{self, AnyRef, Decode, ErrorKind, Tag, Tagged};

use super::Key;
use crate::{AnySigningKey, AnyVerifyingKey, Error};

const NO_KEY: Error = Error::MalformedKeyFile("its DER is not PKCS#8, a SubjectPublicKeyInfo or a certificate");

pub(super) fn read(bytes: &[u8]) -> Result<Key, Error> {
    use Tag::{BitString, Integer, OctetString, Sequence};

    let whole = AnyRef::from_der(bytes).map_err(|error| match error.kind() {
        ErrorKind::Incomplete { .. } => Error::TruncatedKeyFile,
        ErrorKind::TrailingData { .. } => Error::MalformedKeyFile("other bytes follow its DER"),
        _ => NO_KEY,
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

/// RFC 5280, section 4.1: the key follows the version, if any, and five other fields.
fn certified_key(tbs_certificate: AnyRef<'_>) -> Result<AnyVerifyingKey, Error> {
    let fields: Vec<AnyRef<'_>> = tbs_certificate.decode_as().map_err(no_key)?;
    let has_version = fields.first().is_some_and(|field| field.tag().is_context_specific());
    public_key(*fields.get(5 + usize::from(has_version)).ok_or(NO_KEY)?)
}

fn no_key(_: der::Error) -> Error {
    NO_KEY
}

//! The four DER structures that hold a key, told apart by the tags of their fields.

use alloc::vec::Vec;

use pkcs8::ObjectIdentifier;
use pkcs8::der::{AnyRef, Decode, ErrorKind, Reader, SliceReader, Tag, TagNumber, Tagged};

use super::file::Key;
use crate::any::Accepted;
use crate::asn1::parsing::{fields, reason};
use crate::{AnySigningKey, AnyVerifyingKey, Error, KeyProblem};

const NO_KEY: Error = Error::UnusableKey(KeyProblem::OtherDer);
const EXTENSIONS: Tag = Tag::ContextSpecific { constructed: true, number: TagNumber(3) };
const BASIC_CONSTRAINTS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.19");

pub(super) fn read(bytes: &[u8], accepted: Accepted) -> Result<Key, Error> {
    use Tag::{BitString, Integer, OctetString, Sequence};

    let whole = AnyRef::from_der(bytes).map_err(|error| match error.kind() {
        ErrorKind::Incomplete { .. } => Error::TruncatedKeyFile,
        _ => reason(error),
    })?;
    let fields: Vec<AnyRef<'_>> = whole.decode_as().map_err(reason)?;
    let public_key = |info: AnyRef<'_>| AnyVerifyingKey::from_info(&info.decode_as().map_err(reason)?, accepted);
    match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
        [Integer, Sequence, OctetString, ..] => {
            let (key, form) = AnySigningKey::from_info(&whole.decode_as().map_err(reason)?, accepted)?;
            Ok(Key::Private(key, form))
        }
        [Sequence, OctetString] => {
            #[cfg(feature = "encryption")]
            crate::asn1::encrypted::within_limits(bytes)?;
            Ok(Key::Encrypted(bytes.to_vec(), accepted))
        }
        [Sequence, BitString] => public_key(whole).map(Key::Public),
        [Sequence, Sequence, BitString] => {
            public_key(*fields_after_version(fields[0])?.get(5).ok_or(NO_KEY)?).map(Key::Certified)
        }
        _ => Err(NO_KEY),
    }
}

/// RFC 5280, section 4.1: serial number, algorithm, issuer, validity, subject, key and so on.
fn fields_after_version(tbs_certificate: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, Error> {
    let fields: Vec<AnyRef<'_>> = tbs_certificate.decode_as().map_err(reason)?;
    Ok(fields.into_iter().skip_while(|field| field.tag().is_context_specific()).collect())
}

/// What tells the place of a certificate in a chain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Certificate<'a> {
    pub issuer: &'a [u8],
    pub subject: &'a [u8],
    /// `cA` of basicConstraints, if it has that extension.
    pub is_authority: Option<bool>,
    key: &'a [u8],
}

pub(super) fn certificate(bytes: &[u8]) -> Option<Certificate<'_>> {
    let [tbs_certificate, _, _] = fields(bytes)?;
    let fields = fields_after_version(tbs_certificate).ok()?;
    let [_, _, issuer, _, subject, key, ref optional @ ..] = fields[..] else { return None };
    let extensions = optional.iter().find(|field| field.tag() == EXTENSIONS);
    let extensions = extensions.map(|field| Vec::<Vec<AnyRef<'_>>>::from_der(field.value())).transpose().ok()?;

    // RFC 5280, section 4.2.1.9.
    let mut is_authority = None;
    for extension in extensions.unwrap_or_default() {
        if let [id, .., value] = extension[..]
            && id.value() == BASIC_CONSTRAINTS.as_bytes()
        {
            let constraints = Vec::<AnyRef<'_>>::from_der(value.value()).ok()?;
            let is_ca = constraints.first().is_some_and(|first| first.tag() == Tag::Boolean && first.value() != [0]);
            is_authority = is_authority.max(Some(is_ca));
        }
    }
    Some(Certificate { issuer: issuer.value(), subject: subject.value(), is_authority, key: key.value() })
}

/// The bytes of the first value.
pub(super) fn first_len(bytes: &[u8]) -> Result<usize, Error> {
    SliceReader::new(bytes).and_then(|mut reader| reader.tlv_bytes()).map(<[u8]>::len).map_err(reason)
}

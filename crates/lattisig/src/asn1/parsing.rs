//! What the readers and writers of DER share: fields, and errors both ways.

use alloc::vec::Vec;

use pkcs8::der::{AnyRef, Decode};
use pkcs8::{AlgorithmIdentifierRef, spki};

use crate::Error;

/// The errors of `pkcs8` have no room for the cause.
pub const INVALID: pkcs8::Error = pkcs8::Error::KeyMalformed(pkcs8::KeyError::Invalid);

/// The fields of a SEQUENCE that has exactly `N`.
pub fn fields<const N: usize>(sequence: &[u8]) -> Option<[AnyRef<'_>; N]> {
    Vec::from_der(sequence).ok()?.try_into().ok()
}

/// The parser's reason, in words of our own.
#[cfg(feature = "key-file")]
pub fn reason(error: pkcs8::der::Error) -> Error {
    use pkcs8::der::{ErrorKind, Tag, TagNumber};

    Error::MalformedKeyFile(match error.kind() {
        // BER has indefinite and padded lengths, and strings in pieces.
        ErrorKind::IndefiniteLength
        | ErrorKind::Length { tag: Tag::Sequence | Tag::OctetString }
        | ErrorKind::TagUnknown { byte: 0x23 | 0x24 } => return Error::UnusableKey(crate::KeyProblem::Ber),
        // RFC 5958, section 2.
        ErrorKind::Value { tag: Tag::ContextSpecific { number: TagNumber(1), .. } } => {
            "the version of its PKCS#8 says that a public key follows and none does, or the other way round"
        }
        ErrorKind::Incomplete { .. } => "a field of its DER is longer than what holds it",
        ErrorKind::TrailingData { .. } => "other bytes follow its DER, or a field of it",
        ErrorKind::TagUnexpected { .. } | ErrorKind::TagUnknown { .. } => "a field of its DER has the wrong type",
        _ => "a field of its DER has a value or a length that is not allowed",
    })
}

/// The encoders fail only on lengths far past those of any key.
pub fn unencodable<E>(_: E) -> Error {
    Error::MalformedKeyFile("it is too long to encode")
}

/// Another algorithm is the one cause that the errors of `spki` can carry.
pub fn for_spki(error: Error, identifier: &AlgorithmIdentifierRef<'_>) -> spki::Error {
    match error {
        Error::ForeignKey(_) | Error::WrongAlgorithm { .. } | Error::FeatureDisabled(_) => {
            spki::Error::OidUnknown { oid: identifier.oid }
        }
        _ => spki::Error::KeyMalformed,
    }
}

//! PKCS#8 and SubjectPublicKeyInfo (RFC 9881), through the traits of the `pkcs8` and `spki` crates.

mod any;
#[cfg(feature = "encryption")]
pub(crate) mod encrypted;
mod identifier;
mod private;
mod public;
mod stored;
mod typed;

use alloc::vec::Vec;

use pkcs8::der::{AnyRef, Decode};
pub use private::PrivateKeyForm;
#[cfg(feature = "key-file")]
pub(crate) use private::unencodable;

#[cfg(feature = "key-file")]
pub(crate) const NO_KEY: crate::Error =
    crate::Error::MalformedKeyFile("its DER is not PKCS#8, a SubjectPublicKeyInfo or a certificate");

/// BER has indefinite and padded lengths, and strings in pieces.
#[cfg(feature = "key-file")]
pub(crate) fn no_key(error: pkcs8::der::Error) -> crate::Error {
    use pkcs8::der::{ErrorKind, Tag};

    match error.kind() {
        ErrorKind::IndefiniteLength
        | ErrorKind::Length { tag: Tag::Sequence | Tag::OctetString }
        | ErrorKind::TagUnknown { byte: 0x23 | 0x24 } => crate::Error::UnusableKey(crate::KeyProblem::Ber),
        _ => NO_KEY,
    }
}

/// The fields of a SEQUENCE that has exactly `N`.
pub(crate) fn fields<const N: usize>(sequence: &[u8]) -> Option<[AnyRef<'_>; N]> {
    Vec::from_der(sequence).ok()?.try_into().ok()
}

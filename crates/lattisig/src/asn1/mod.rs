//! PKCS#8 and SubjectPublicKeyInfo (RFC 9881), through the traits of the `pkcs8` and `spki` crates.

mod any;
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

/// The fields of a SEQUENCE that has exactly `N`.
pub(crate) fn fields<const N: usize>(sequence: &[u8]) -> Option<[AnyRef<'_>; N]> {
    Vec::from_der(sequence).ok()?.try_into().ok()
}

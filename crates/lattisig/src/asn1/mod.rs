//! PKCS#8 and SubjectPublicKeyInfo (RFC 9881), through the traits of the `pkcs8` and `spki` crates.

mod any;
mod identifier;
mod private;
mod public;
mod typed;

pub use private::PrivateKeyForm;
#[cfg(feature = "key-file")]
pub(crate) use private::unencodable;

//! PKCS#8 and SubjectPublicKeyInfo (RFC 9881), through the traits of the `pkcs8` and `spki` crates.

// From the bottom layer up.
pub(crate) mod parsing;

#[cfg(feature = "encryption")]
pub(crate) mod encrypted;
mod identifier;
pub(crate) mod private;
mod public;
mod stored;

mod run_time;
mod typed;

pub use private::PrivateKeyForm;

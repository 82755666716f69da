//! Reading whatever key a file holds, and writing keys in each encoding.

mod attributes;
mod bundle;
#[cfg(feature = "cose")]
mod cose;
mod der;
mod encoding;
#[cfg(feature = "encryption")]
mod encryption;
mod file;
#[cfg(feature = "jwk")]
mod jwk;
#[cfg(any(feature = "jwk", feature = "cose"))]
mod key_pair;
mod pem;
mod raw;
mod read;
mod set;
mod text;
mod write;

pub use attributes::KeyAttributes;
pub use encoding::Encoding;
#[cfg(feature = "encryption")]
pub use encryption::PasswordHash;
pub use file::{Contents, KeyFile};
pub use set::KeySet;

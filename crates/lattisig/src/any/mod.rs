//! Keys whose algorithm is chosen at run time. They forward to the typed keys, and add only the limits of a key file.

// From the bottom layer up.
mod limits;
mod message;
mod signature;

mod erased;

mod algorithm;
mod signing_key;
mod verifying_key;

#[cfg(feature = "pkcs8")]
pub(crate) use algorithm::Accepted;
pub use algorithm::Algorithm;
pub use message::{AnyMessage, AnyMessageHasher};
pub use signature::AnySignature;
pub use signing_key::AnySigningKey;
pub use verifying_key::AnyVerifyingKey;

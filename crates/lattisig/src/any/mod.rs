//! Keys whose algorithm is chosen at run time.

mod algorithm;
#[cfg(feature = "__composite")]
mod composite;
mod erased;
mod message;
mod plain;
mod signature;
mod signing_key;
mod stream;
mod verifying_key;

pub use algorithm::Algorithm;
pub use message::{AnyMessage, AnyMessageHasher};
pub use signature::AnySignature;
pub use signing_key::AnySigningKey;
pub use stream::{SigningStream, VerifyingStream};
pub use verifying_key::AnyVerifyingKey;

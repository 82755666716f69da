//! Composite ML-DSA: one key and one signature made of ML-DSA and a traditional algorithm, which hold
//! as long as either does. The format is that of RFC 10073.
//!
//! ```
//! # #[cfg(feature = "composite-p256")] {
//! use lattisig::composite::{MlDsa65P256, SigningKey};
//! use lattisig::signature::{Signer, Verifier};
//!
//! let key = SigningKey::<MlDsa65P256>::generate()?;
//! let signature = key.sign(b"hello");
//! key.verifying_key().verify(b"hello", &signature)?;
//! # }
//! # Ok::<(), lattisig::Error>(())
//! ```
//!
//! Composites are not strongly unforgeable: others can make a second signature of a message that was
//! signed, so never use a signature as an identifier.
//! The `rsa` crate leaves copies of a key's primes in freed memory.

mod bytes;
mod definition;
mod keys;
mod message;
mod table;
mod traditional;

pub use keys::Composite;
pub use message::Message;
pub use table::*;

#[doc(no_inline)]
pub use crate::{SigningKey, VerifyingKey};

#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod prehash;
mod prepared;
mod signature_bytes;
mod signing;
mod signing_key;
mod verifying;
mod verifying_key;

pub use lattisig_core::{
    Backend, ByteArray, Error, Item, KeyField, Message, MessageHasher, MlDsa, MlDsa44, MlDsa65, MlDsa87, ParameterSet,
    PreHash, Randomness, SignatureField, SigningTables, VerifyingTables, low_memory, round2, round3, skcn,
};
pub use prehash::Prehashed;
pub use prepared::{PreparedSigningKey, PreparedVerifyingKey};
pub use signature::{self, rand_core};
pub use signature_bytes::Signature;
pub use signing_key::SigningKey;
pub use verifying_key::VerifyingKey;

#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod prehash;
mod prepared_signing_key;
mod prepared_verifying_key;
mod public_bytes;
mod signature_bytes;
mod signing;
mod signing_key;
mod verifying;
mod verifying_key;

#[cfg(feature = "std")]
mod io;
#[cfg(feature = "alloc")]
mod oid;

#[cfg(feature = "__composite")]
pub mod composite;

#[cfg(feature = "alloc")]
mod any;

#[cfg(feature = "pkcs8")]
mod asn1;
#[cfg(feature = "key-file")]
mod key_file;
#[cfg(feature = "serde")]
mod serde_impls;

pub use lattisig_core::{
    Backend, ByteArray, Error, Item, KeyField, KeyProblem, Message, MessageHasher, MlDsa, MlDsa44, MlDsa65, MlDsa87,
    ParameterSet, PreHash, Randomness, SignatureField, SigningTables, VerifyingTables, low_memory, round2, round3,
    skcn,
};
pub use prehash::Prehashed;
pub use prepared_signing_key::PreparedSigningKey;
pub use prepared_verifying_key::PreparedVerifyingKey;
pub use signature::{self, rand_core};
pub use signature_bytes::Signature;
pub use signing_key::SigningKey;
pub use verifying_key::VerifyingKey;

#[cfg(feature = "alloc")]
pub use any::{
    Algorithm, AnyMessage, AnyMessageHasher, AnySignature, AnySigningKey, AnyVerifyingKey, SigningStream,
    VerifyingStream,
};
#[cfg(feature = "encryption")]
pub use key_file::PasswordHash;
#[cfg(feature = "key-file")]
pub use key_file::{Contents, Encoding, KeyAttributes, KeyFile, KeySet};
#[cfg(feature = "alloc")]
pub use zeroize::Zeroizing;
#[cfg(feature = "pkcs8")]
pub use {asn1::PrivateKeyForm, pkcs8};

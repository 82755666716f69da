#![doc = include_str!("../README.md")]
#![doc = include_str!("../jobs.md")]
#![cfg_attr(docsrs, feature(doc_cfg), doc(auto_cfg(hide(feature = "__composite"))))]
#![cfg_attr(not(all(feature = "default", feature = "composite")), allow(rustdoc::broken_intra_doc_links))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod batch;
mod facts;
#[cfg(feature = "std")]
mod io;
mod plain;
mod prehash;
mod public_bytes;
mod signature_bytes;
mod signing_key;
mod suite;
mod traits;
mod verifying_key;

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

pub use batch::verify_batch;
pub use lattisig_core::{
    Backend, ByteArray, Error, Item, KeyField, KeyProblem, Message, MessageHasher, MlDsa, MlDsa44, MlDsa65, MlDsa87,
    ParameterSet, PemLabel, PreHash, Randomness, SignatureField, draft2023, low_memory, round2, round3, skcn,
};
pub use signature::{self, rand_core};
pub use signature_bytes::Signature;
pub use signing_key::SigningKey;
pub use suite::{MlDsaSuite, Suite};
pub use verifying_key::VerifyingKey;

#[cfg(feature = "alloc")]
pub use any::{Algorithm, AnyMessage, AnyMessageHasher, AnySignature, AnySigningKey, AnyVerifyingKey};
#[cfg(feature = "encryption")]
pub use key_file::PasswordHash;
#[cfg(feature = "key-file")]
pub use key_file::{Contents, Encoding, KeyAttributes, KeyFile, KeySet};
#[cfg(feature = "alloc")]
pub use zeroize::Zeroizing;
#[cfg(feature = "pkcs8")]
pub use {asn1::PrivateKeyForm, pkcs8};

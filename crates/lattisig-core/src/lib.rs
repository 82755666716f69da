#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(any(test, feature = "std"))]
extern crate std;

// From the bottom layer up. Each uses only those before it, and the error type.
mod scratch;
mod steady;

mod secret;

mod backend;

mod poly;
mod streams;

mod params;
mod steps;

mod schemes;

mod message;
mod prehash;
mod randomness;
mod sets;

mod hashing;

mod algorithms;
pub mod low_memory;

mod private_key;
mod public_key;

mod batch;
#[doc(hidden)]
pub mod floor;

mod error;
mod key_problem;

#[cfg(test)]
mod tests;

#[cfg(lattisig_evidence)]
#[doc(hidden)]
pub mod evidence;

pub use backend::Backend;
pub use batch::{BatchKey, BatchMemory, verify_batch};
pub use error::{Error, Item, KeyField, SignatureField};
pub use key_problem::{KeyProblem, PemLabel};
pub use message::{Message, MessageHasher};
pub use prehash::PreHash;
pub use private_key::{PrivateKey, SigningTables};
pub use public_key::{PublicKey, VerifyingTables};
pub use randomness::Randomness;
pub use sets::{ByteArray, MlDsa, MlDsa44, MlDsa65, MlDsa87, ParameterSet, draft2023, round2, round3, skcn};
/// For this project's other crates, which depend on an exact version of this crate.
#[doc(hidden)]
pub use {
    low_memory::keys::check_not_blank,
    randomness::check_drawn,
    secret::{wiping_stack, without_copies},
};

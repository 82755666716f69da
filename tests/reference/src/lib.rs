//! ML-DSA, Dilithium rounds 2 and 3.1, and SKCN, written out literally: slow, obvious, and
//! sharing no code with `lattisig-core`, so that it can be the oracle of the tests.
//!
//! **Never use it on a real key.** It branches on secrets, divides them and wipes nothing. It
//! trusts seeds and private keys, and panics if their length is wrong. Algorithm numbers are those
//! of FIPS 204.
//!
//! ```
//! use lattisig_reference::{Randomness, Set, pure_message};
//!
//! let set = Set::named("ML-DSA-44").unwrap();
//! let (pk, sk) = set.keygen(&[7; 32]);
//! let m_prime = pure_message(b"context", b"message");
//! let signature = set.sign(&sk, &m_prime, Randomness::Deterministic);
//! assert!(set.verify(&pk, &m_prime, &signature));
//! ```

mod encoding;
mod keygen;
mod message;
mod packing;
mod ring;
mod rounding;
mod sampling;
mod set;
mod sign;
mod stream;
mod verify;

pub use encoding::{PrivateKey, Signature};
pub use message::pure_message;
pub use packing::{pack, unpack};
pub use ring::{Matrix, Poly, norm};
pub use set::{SETS, Scheme, Set};
pub use sign::{Attempt, Randomness, Rejection, Signer};

//! **The path for firmware**: keys, signatures and verification in a few kilobytes of stack.
//!
//! It gives the same bytes as the rest of the library, with the same care for secrets, and trades time
//! for memory. Its verdicts are the same too, except that it refuses a [blank key](crate::Error::BlankKey).
//! Keys and signatures are borrowed where they lie, in flash or RAM, and output goes to the caller's buffers.
//!
//! ```
//! use lattisig_core::low_memory::{self, VerifyingKeyRef};
//! use lattisig_core::{Message, MlDsa65, ParameterSet, Randomness};
//!
//! let (seed, rnd) = ([1; 32], [2; 32]); // Draw both from a secure generator.
//! let mut public = [0; MlDsa65::PUBLIC_KEY_LEN];
//! low_memory::public_key_from_seed::<MlDsa65>(&seed, &mut public)?;
//!
//! let mut signature = [0; MlDsa65::SIGNATURE_LEN];
//! let message = Message::<MlDsa65>::new(b"an image");
//! low_memory::sign_from_seed(&seed, &message, Randomness::Hedged(&rnd), &mut signature)?;
//!
//! let key = VerifyingKeyRef::<MlDsa65>::from_bytes(&public)?;
//! let mut hasher = key.hasher();
//! hasher.update(b"an ");
//! hasher.update(b"image");
//! key.verify(&hasher.finish(), &signature)?;
//! # Ok::<(), lattisig_core::Error>(())
//! ```

mod checks;
mod compact;
mod keygen;
pub(crate) mod keys;
mod pinned;
mod sign;
mod sparse;
mod verdict;
mod verify;
mod with_keccak;

pub use keys::{SigningKeyRef, VerifyingKeyRef, keygen, public_key_from_seed, self_test, sign_from_seed};
pub use pinned::PinnedKey;
pub use sign::Signing;
pub use verdict::Verdict;
pub use with_keccak::WithKeccak;

use crate::params::Sampler;
use crate::schemes::Scheme;
use crate::sets::Definition;
use crate::steps::{PIECE, Steps};
use crate::{Backend, ParameterSet};

/// More stack than is used below this path's polynomials. `cargo xtask firmware` checks that.
type LeafStack<P> = (MatrixChunk<P>, [u32; if cfg!(target_os = "none") { 248 } else { 1024 }]);

type MatrixChunk<P> = <<P as Definition>::Scheme as Scheme>::MatrixChunk;

const MAX_PIECE_LEN: usize = PIECE * 20 / 8;

/// The bytes of [`PIECE`] candidates of a secret stream.
#[inline(always)]
const fn piece_len(sampler: &Sampler) -> usize {
    PIECE * sampler.candidates.stride as usize / 8
}

/// Only the portable kernels work on less than a polynomial.
#[inline(always)]
fn steps<P: ParameterSet>() -> Steps {
    crate::sets::steps::<P>(Backend::PORTABLE)
}

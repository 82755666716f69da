//! The traditional halves: thin adapters to the crates that implement them.

#[cfg(feature = "__ecdsa")]
mod ecdsa;
#[cfg(any(feature = "composite-ed25519", feature = "composite-ed448"))]
mod eddsa;
mod generator;
#[cfg(feature = "composite-rsa")]
mod rsa;

use core::ops::RangeInclusive;

use zeroize::ZeroizeOnDrop;

#[cfg(feature = "__ecdsa")]
pub use self::ecdsa::*;
#[cfg(any(feature = "composite-ed25519", feature = "composite-ed448"))]
pub use self::eddsa::*;
#[cfg(feature = "composite-rsa")]
pub use self::rsa::{Pkcs15, Pss, Rsa};
use crate::Error;
use crate::suite::Draw;

/// The crates of the traditional algorithms pass secrets by value, and leave them and the message on the stack.
pub type TraditionalStack = [usize; 1024];

/// A traditional signature in the encodings of RFC 10073. A function that makes bytes passes them to
/// `emit`, and their length is in the range given here.
pub trait Traditional: 'static {
    const INVALID_KEY: Error;
    const PUBLIC_KEY_LEN: RangeInclusive<usize>;
    const PRIVATE_KEY_LEN: RangeInclusive<usize>;
    const SIGNATURE_LEN: RangeInclusive<usize>;

    type Private: ZeroizeOnDrop + Clone + Send + Sync;
    type Public: Clone + Send + Sync;

    /// Emits a new private key, unless `draw` fails or keeps giving bytes that make none.
    fn generate(draw: &mut Draw<'_>, emit: impl FnOnce(&[u8])) -> Option<()>;

    /// Emits the public key.
    fn from_private_bytes(bytes: &[u8], emit: impl FnOnce(&[u8])) -> Option<(Self::Private, Self::Public)>;

    fn public_from_bytes(bytes: &[u8]) -> Option<Self::Public>;

    /// Emits a signature that is a function of the arguments. `rnd` is fresh random bytes, or empty.
    fn sign(key: &Self::Private, message: &[u8], rnd: &[u8], emit: impl FnOnce(&[u8])) -> Option<()>;

    fn verify(key: &Self::Public, message: &[u8], signature: &[u8]) -> Option<()>;
}

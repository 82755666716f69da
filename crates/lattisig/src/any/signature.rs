//! A signature of any algorithm.

use alloc::vec::Vec;
use core::fmt;

use signature::SignatureEncoding;

use crate::public_bytes::debug_prefix;

/// The bytes of a signature. They do not name their algorithm, so the key that verifies them checks
/// everything, the length too.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AnySignature(Vec<u8>);

impl AnySignature {
    /// Copies the bytes.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }

    /// The encoded signature.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for AnySignature {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl From<&[u8]> for AnySignature {
    fn from(bytes: &[u8]) -> Self {
        Self::from_bytes(bytes)
    }
}

/// A signature is its own encoding.
impl SignatureEncoding for AnySignature {
    type Repr = Self;
}

impl fmt::Debug for AnySignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_prefix("Signature", "any", self.as_bytes(), f)
    }
}

//! A signature of any algorithm.

use alloc::vec::Vec;

use signature::SignatureEncoding;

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

crate::public_bytes::public_bytes!(AnySignature, |_| "any");

impl From<&[u8]> for AnySignature {
    fn from(bytes: &[u8]) -> Self {
        Self::from_bytes(bytes)
    }
}

/// A signature is its own encoding.
impl SignatureEncoding for AnySignature {
    type Repr = Self;
}

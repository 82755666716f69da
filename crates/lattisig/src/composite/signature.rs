//! The composite signature.

use signature::SignatureEncoding;

use super::Composite;
use super::bytes::{Bytes, split};
use crate::{Error, Item};

/// An ML-DSA signature, then a traditional one. With ECDSA its length varies by a few bytes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature<C: Composite>(pub(super) Bytes<C::SignatureBytes>);

impl<C: Composite> Signature<C> {
    /// Checks the length. Verification checks the rest.
    ///
    /// # Errors
    ///
    /// [`Error::CompositeLength`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        split::<C>(Item::Signature, bytes).map(|_| Self(Bytes::of(&[bytes])))
    }

    /// The encoded signature.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_slice()
    }
}

crate::public_bytes::public_bytes!(Signature<C: Composite>);

/// A signature is its own encoding.
impl<C: Composite> SignatureEncoding for Signature<C> {
    type Repr = Self;
}

//! The signature type.

use signature::SignatureEncoding;

use crate::{ByteArray, Error, Item, ParameterSet};

/// A signature of the set `P`: its bytes, as the specification encodes them.
///
/// ```
/// use lattisig::{MlDsa44, Signature, SigningKey};
///
/// let signature = SigningKey::<MlDsa44>::from_seed(&[1; 32])?.sign_deterministic(b"hello")?;
/// assert_eq!(signature.as_bytes().len(), 2420);
/// assert_eq!(Signature::from_bytes(signature.as_bytes())?, signature);
/// # Ok::<(), lattisig::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature<P: ParameterSet>(pub(crate) P::SignatureBytes);

impl<P: ParameterSet> Signature<P> {
    /// Checks the length. Verification checks the rest.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Item::Signature.check::<P>(bytes)?;
        let mut signature = Self(ByteArray::ZERO);
        signature.0.as_mut().copy_from_slice(bytes);
        Ok(signature)
    }

    /// The encoded signature.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }
}

crate::public_bytes::public_bytes!(Signature<P: ParameterSet>);

/// A signature is its own encoding.
impl<P: ParameterSet> SignatureEncoding for Signature<P> {
    type Repr = Self;
}

//! The signature type.

use signature::SignatureEncoding;

use crate::suite::Suite;
use crate::{Error, Item};

/// A signature: its bytes, as the specification encodes them.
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
pub struct Signature<A: Suite>(pub(crate) A::Signed);

impl<A: Suite> Signature<A> {
    /// Checks the length. Verification checks the rest.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        A::FACTS.check(Item::Signature, bytes.len())?;
        bytes.try_into().map(Self).map_err(|_| Error::InvalidSignature)
    }

    /// The encoded signature.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }
}

crate::public_bytes::public_bytes!(Signature<A>, |_| A::FACTS.name);

/// A signature is its own encoding.
impl<A: Suite> SignatureEncoding for Signature<A> {
    type Repr = Self;
}

//! The signature type.

use core::fmt;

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

impl<P: ParameterSet> AsRef<[u8]> for Signature<P> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<P: ParameterSet> TryFrom<&[u8]> for Signature<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

/// A signature is its own encoding.
impl<P: ParameterSet> SignatureEncoding for Signature<P> {
    type Repr = Self;
}

impl<P: ParameterSet> fmt::Debug for Signature<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_prefix("Signature", P::NAME, self.as_bytes(), f)
    }
}

/// Enough of some public bytes to tell them from others.
pub(crate) fn debug_prefix(name: &str, set: &str, bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{name}<{set}>(")?;
    bytes.iter().take(8).try_for_each(|byte| write!(f, "{byte:02x}"))?;
    f.write_str("..)")
}

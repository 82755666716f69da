//! The composite public key.

use core::hash::{Hash, Hasher};

use lattisig_core::wiping_stack;
use signature::{MultipartVerifier, Verifier};

use super::bytes::{Bytes, split};
use super::table::sealed::Definition;
use super::traditional::{Traditional, TraditionalStack};
use super::{Composite, Message, MessageHasher, Signature};
use crate::{Error, Item};

type PublicHalf<C> = <<C as Definition>::Traditional as Traditional>::Public;

/// An ML-DSA public key and a traditional one.
#[derive(Clone)]
pub struct VerifyingKey<C: Composite> {
    bytes: Bytes<C::PublicKeyBytes>,
    traditional: PublicHalf<C>,
    #[cfg(feature = "alloc")]
    prepared: Option<alloc::boxed::Box<crate::PreparedVerifyingKey<C::MlDsa>>>,
}

impl<C: Composite> VerifyingKey<C> {
    /// A public key as the draft encodes it.
    ///
    /// # Errors
    ///
    /// [`Error::CompositeLength`], or [`Error::InvalidTraditionalKey`], as for a point that is not on
    /// the curve.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (_, traditional) = split::<C>(Item::PublicKey, bytes)?;
        let traditional = C::Traditional::public_from_bytes(traditional).ok_or(C::Traditional::INVALID_KEY)?;
        Ok(Self::new(Bytes::of(&[bytes]), traditional))
    }

    pub(super) fn new(bytes: Bytes<C::PublicKeyBytes>, traditional: PublicHalf<C>) -> Self {
        Self {
            bytes,
            traditional,
            #[cfg(feature = "alloc")]
            prepared: None,
        }
    }

    /// The key as the draft encodes it.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    pub(crate) fn ml_dsa(&self) -> Result<crate::VerifyingKey<C::MlDsa>, Error> {
        crate::VerifyingKey::from_bytes(split::<C>(Item::PublicKey, self.as_bytes())?.0)
    }

    /// A faster copy of this key, with the tables of its ML-DSA half on the heap.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn prepare(&self) -> Self {
        let prepared = self.ml_dsa().ok().map(|key| key.prepare().into());
        Self { prepared, ..Self::new(self.bytes.clone(), self.traditional.clone()) }
    }

    /// Verifies both halves. The other verifying methods end here.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`] or [`Error::MalformedSignature`].
    pub fn verify_message(&self, message: &Message<C>, signature: &Signature<C>) -> Result<(), Error> {
        let (ml_dsa, traditional) = split::<C>(Item::Signature, signature.as_bytes())?;
        self.verify_ml_dsa(&message.for_ml_dsa()?, &crate::Signature::from_bytes(ml_dsa)?)?;
        let verify = || C::Traditional::verify(&self.traditional, message.for_traditional(), traditional);
        wiping_stack::<TraditionalStack, _>(verify).ok_or(Error::InvalidSignature)
    }

    fn verify_ml_dsa(
        &self,
        message: &crate::Message<'_, C::MlDsa>,
        signature: &crate::Signature<C::MlDsa>,
    ) -> Result<(), Error> {
        #[cfg(feature = "alloc")]
        if let Some(prepared) = &self.prepared {
            return prepared.verify_message(message, signature);
        }
        self.ml_dsa()?.verify_message(message, signature)
    }

    /// Verifies a message that is bound to a context.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or those of [`Self::verify_message`].
    pub fn verify_with_context(&self, message: &[u8], context: &[u8], signature: &Signature<C>) -> Result<(), Error> {
        self.verify_message(&self.hasher_with_context(context)?.finish_with(&[message]), signature)
    }
}

super::message::hashers!(VerifyingKey);
crate::public_bytes::public_bytes!(VerifyingKey<C: Composite>);

impl<C: Composite> Verifier<Signature<C>> for VerifyingKey<C> {
    fn verify(&self, message: &[u8], signature: &Signature<C>) -> signature::Result<()> {
        Ok(self.verify_message(&Message::new(message), signature)?)
    }
}

impl<C: Composite> MultipartVerifier<Signature<C>> for VerifyingKey<C> {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature<C>) -> signature::Result<()> {
        Ok(self.verify_message(&Message::of_parts(parts), signature)?)
    }
}

impl<C: Composite> PartialEq for VerifyingKey<C> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<C: Composite> Eq for VerifyingKey<C> {}

impl<C: Composite> Hash for VerifyingKey<C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

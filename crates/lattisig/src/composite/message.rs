//! The message representative M′, which both halves sign.

use core::fmt;

use digest::{FixedOutput, Update};
use lattisig_core::{wiping_stack, without_copies};
use zeroize::Zeroizing;

use super::bytes::Bytes;
use super::definition::Definition;
use crate::prehash::HashStack;
use crate::suite::{Hashing, Messages, Suite};
use crate::{Error, KeyProblem, PreHash};

const NOT_ML_DSA: Error = Error::UnusableKey(KeyProblem::NotMlDsa);
const PREFIX: &[u8; 32] = b"CompositeAlgorithmSignatures2025";

/// What a composite signs. It hashes its bytes as they come, so it is also what a key's `hasher` gives. It is wiped
/// on drop.
#[derive(Clone)]
pub struct Message<C: Definition> {
    /// M′ before the hash, with room for the prefix, the longest label, the context with its length, and the hash.
    start: Bytes<[u8; 32 + 37 + 1 + 255 + 64]>,
    hash: C::PreHash,
}

impl<C: Definition> Message<C> {
    /// A message bound to a context of up to 255 bytes, which the verifier must give too. It may be empty.
    pub fn with_context(message: &[u8], context: &[u8]) -> Result<Self, Error> {
        const { assert!(C::LABEL.len() <= 37) };
        let len = u8::try_from(context.len()).map_err(|_| Error::ContextTooLong(context.len()))?;
        without_copies(|| {
            let mut whole =
                Self { start: Bytes::of(&[PREFIX, C::LABEL.as_bytes(), &[len], context]), hash: Default::default() };
            whole.update(message);
            Ok(whole)
        })
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        wiping_stack::<HashStack, _>(|| self.hash.update(piece));
    }

    /// The message so far.
    pub fn finish(&self) -> Self {
        without_copies(|| self.clone())
    }

    /// Gives `then` M′ = Prefix ‖ Label ‖ len(ctx) ‖ ctx ‖ PH(M), as each half takes it. ML-DSA has the label as its
    /// context too, so its half is no plain signature even of M′.
    pub(super) fn with_halves<T>(
        &self,
        then: impl FnOnce(&crate::Message<'_, C::MlDsa>, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut m_prime = Zeroizing::new(self.start.clone());
        wiping_stack::<HashStack, _>(|| m_prime.append(&self.hash.clone().finalize_fixed()));
        then(&crate::Message::with_context(m_prime.as_ref(), C::LABEL.as_bytes())?, m_prime.as_ref())
    }
}

impl<C: Definition> Hashing for Message<C> {
    fn update(&mut self, piece: &[u8]) {
        self.update(piece);
    }

    fn finish_mu(&self) -> Result<[u8; 64], Error> {
        Err(NOT_ML_DSA)
    }
}

impl<C: Definition + for<'a> Suite<Message<'a> = Self>> Messages<C> for Message<C> {
    fn framed<'a>(hash: Option<PreHash>, context: &'a [u8], body: &'a [u8]) -> Result<C::Message<'a>, Error> {
        if hash.is_some() { Err(NOT_ML_DSA) } else { Self::with_context(body, context) }
    }

    fn external_mu(_: &[u8; 64]) -> Result<Self, Error> {
        Err(NOT_ML_DSA)
    }

    fn finish(&self) -> Self {
        self.finish()
    }
}

#[cfg(feature = "std")]
crate::io::write_is_update!([C: Definition] Message<C>);

impl<C: Definition> fmt::Debug for Message<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Message<{}>(..)", C::FACTS.name)
    }
}

//! The message representative M′, which both halves sign.

use core::fmt;
use core::marker::PhantomData;

use digest::{FixedOutput, Update};
use lattisig_core::{wiping_stack, without_copies};
use zeroize::Zeroizing;

use super::Composite;
use super::bytes::Bytes;
use crate::Error;
use crate::prehash::HashStack;

const PREFIX: &[u8; 32] = b"CompositeAlgorithmSignatures2025";

/// Room for the prefix, the longest label, the context with its length, and the pre-hash.
type Representative = Bytes<[u8; 32 + 37 + 1 + 255 + 64]>;

/// What is signed or verified: M′ = Prefix ‖ Label ‖ len(ctx) ‖ ctx ‖ PH(M). It is wiped on drop.
#[derive(Clone)]
pub struct Message<C>(Zeroizing<Representative>, PhantomData<C>);

impl<C: Composite> Message<C> {
    /// A message with the empty context.
    pub fn new(message: &[u8]) -> Self {
        Self::of_parts(&[message])
    }

    /// A message bound to a context, which the verifier must give too.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    pub fn with_context(message: &[u8], context: &[u8]) -> Result<Self, Error> {
        without_copies(|| Ok(MessageHasher::with_context(context)?.finish_with(&[message])))
    }

    pub(super) fn of_parts(parts: &[&[u8]]) -> Self {
        MessageHasher::new().finish_with(parts)
    }

    pub(super) fn for_traditional(&self) -> &[u8] {
        self.0.as_slice()
    }

    /// ML-DSA takes the label as its context too, so its half is no plain signature even of M′.
    pub(super) fn for_ml_dsa(&self) -> Result<crate::Message<'_, C::MlDsa>, Error> {
        crate::Message::with_context(self.0.as_slice(), C::LABEL.as_bytes())
    }
}

/// Takes a message in pieces, in constant memory. Get one from a key's `hasher`. It is wiped on drop.
#[derive(Clone)]
pub struct MessageHasher<C: Composite> {
    start: Representative,
    hash: C::PreHash,
}

impl<C: Composite> MessageHasher<C> {
    pub(super) fn new() -> Self {
        Self::start(0, &[])
    }

    pub(crate) fn with_context(context: &[u8]) -> Result<Self, Error> {
        let len = u8::try_from(context.len()).map_err(|_| Error::ContextTooLong(context.len()))?;
        Ok(Self::start(len, context))
    }

    fn start(len: u8, context: &[u8]) -> Self {
        const { assert!(C::LABEL.len() <= 37) };
        Self { start: Bytes::of(&[PREFIX, C::LABEL.as_bytes(), &[len], context]), hash: Default::default() }
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        wiping_stack::<HashStack, _>(|| self.hash.update(piece));
    }

    /// The message so far, ready to be signed or verified.
    pub fn finish(&self) -> Message<C> {
        without_copies(|| {
            let mut whole = Zeroizing::new(self.start.clone());
            wiping_stack::<HashStack, _>(|| whole.append(&self.hash.clone().finalize_fixed()));
            Message(whole, PhantomData)
        })
    }

    pub(crate) fn finish_with(&mut self, parts: &[&[u8]]) -> Message<C> {
        parts.iter().for_each(|part| self.update(part));
        self.finish()
    }
}

#[cfg(feature = "std")]
crate::io::write_is_update!([C: Composite] MessageHasher<C>);

impl<C: Composite> fmt::Debug for Message<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Message<{}>(..)", C::NAME)
    }
}

impl<C: Composite> fmt::Debug for MessageHasher<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MessageHasher<{}>(..)", C::NAME)
    }
}

/// The methods that start a message in pieces, which both keys have.
macro_rules! hashers {
    ($key:ident) => {
        impl<C: Composite> $key<C> {
            /// Starts a message that comes in pieces.
            pub fn hasher(&self) -> MessageHasher<C> {
                MessageHasher::new()
            }

            /// [`Self::hasher`] for a message that is bound to a context.
            ///
            /// # Errors
            ///
            /// [`Error::ContextTooLong`] past 255 bytes.
            pub fn hasher_with_context(&self, context: &[u8]) -> Result<MessageHasher<C>, Error> {
                MessageHasher::with_context(context)
            }
        }
    };
}

pub(super) use hashers;

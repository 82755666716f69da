//! The typed keys as trait objects.

use alloc::boxed::Box;
use core::any::Any;

use lattisig_core::wiping_stack;

use super::message::{AnyMessage, AnyMessageHasher};
use super::signature::AnySignature;
use crate::facts::Facts;
use crate::suite::{Draw, Private, Public, Suite};
use crate::{Error, Randomness, Signature, SigningKey, VerifyingKey};

type Boxed<T> = Result<Box<T>, Error>;

/// One algorithm, and the ways to make its keys. Naming a row compiles all of that algorithm's code.
pub(super) struct Row {
    pub facts: &'static Facts,
    pub generate: fn(&mut Draw<'_>) -> Boxed<dyn Signing>,
    pub signing_key: fn(&[u8]) -> Boxed<dyn Signing>,
    pub verifying_key: fn(&[u8]) -> Boxed<dyn Verifying>,
}

impl Row {
    pub const fn of<A: Suite>() -> Self {
        Self {
            facts: A::FACTS,
            generate: |draw| on_heap(|| A::Private::generate(draw)),
            signing_key: |bytes| on_heap(|| SigningKey::<A>::from_bytes(bytes)),
            verifying_key: |bytes| Ok(Box::new(VerifyingKey::<A>::from_bytes(bytes)?)),
        }
    }
}

/// Moves a new private key to the heap, and wipes the copies that this leaves on the stack.
fn on_heap<A: Suite>(make: impl FnOnce() -> Result<SigningKey<A>, Error>) -> Boxed<dyn Signing> {
    wiping_stack::<[SigningKey<A>; 2], _>(|| Ok(Box::new(make()?) as _))
}

pub(super) trait Signing: Any + Send + Sync {
    fn copy(&self, prepare: bool) -> Box<dyn Signing>;
    fn public(&self) -> &dyn Verifying;
    fn seed(&self) -> Option<&[u8]>;
    fn whole(&self) -> &[u8];
    fn hasher(&self, context: &[u8]) -> Result<AnyMessageHasher, Error>;
    fn sign(&self, message: &AnyMessage<'_>, randomness: Randomness<'_>) -> Result<AnySignature, Error>;
}

impl<A: Suite> Signing for SigningKey<A> {
    fn copy(&self, prepare: bool) -> Box<dyn Signing> {
        wiping_stack::<[Self; 2], _>(|| Box::new(self.copy(prepare)) as _)
    }

    fn public(&self) -> &dyn Verifying {
        self.verifying_key()
    }

    fn seed(&self) -> Option<&[u8]> {
        self.seed()
    }

    fn whole(&self) -> &[u8] {
        self.private.whole()
    }

    fn hasher(&self, context: &[u8]) -> Result<AnyMessageHasher, Error> {
        self.private.hasher(context).map(AnyMessageHasher::new::<A>)
    }

    fn sign(&self, message: &AnyMessage<'_>, randomness: Randomness<'_>) -> Result<AnySignature, Error> {
        message.with_typed::<A, _>(|message| Ok(self.sign_message_with(message, randomness)?.as_bytes().into()))
    }
}

pub(super) trait Verifying: Any + Send + Sync {
    fn copy(&self, prepare: bool) -> Box<dyn Verifying>;
    fn as_bytes(&self) -> &[u8];
    fn hasher(&self, context: &[u8]) -> Result<AnyMessageHasher, Error>;
    fn verify(&self, message: &AnyMessage<'_>, signature: &AnySignature) -> Result<(), Error>;
}

impl<A: Suite> Verifying for VerifyingKey<A> {
    fn copy(&self, prepare: bool) -> Box<dyn Verifying> {
        Box::new(Self(self.0.copy(prepare)))
    }

    fn as_bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn hasher(&self, context: &[u8]) -> Result<AnyMessageHasher, Error> {
        self.0.hasher(context).map(AnyMessageHasher::new::<A>)
    }

    fn verify(&self, message: &AnyMessage<'_>, signature: &AnySignature) -> Result<(), Error> {
        message
            .with_typed::<A, _>(|message| self.verify_message(message, &Signature::from_bytes(signature.as_bytes())?))
    }
}

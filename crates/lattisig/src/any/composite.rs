//! The composites behind the run-time types.

use alloc::boxed::Box;
use core::any::Any;

use super::erased::{Boxed, Hashing, Private, Public, Row, conversions, copy_on_heap, message_on_heap, on_heap};
use super::message::{Form, NOT_ML_DSA};
use super::{Algorithm, AnySignature};
use crate::composite::{self, Composite, Message, MessageHasher, Signature, SigningKey, VerifyingKey, lengths};
use crate::{Error, Item, Randomness};

macro_rules! rows {
    ($($type:ident $feature:literal $_:tt)*) => {
        &[$(#[cfg(feature = $feature)] Algorithm(&row::<composite::$type>())),*]
    };
}

pub(super) static COMPOSITES: &[Algorithm] = composite::with_all_composites!(rows);

const fn row<C: Composite>() -> Row {
    Row {
        name: C::NAME,
        oid: Some(C::OID),
        seed_len: None,
        public_key_len: lengths::<C>(Item::PublicKey),
        private_key_len: lengths::<C>(Item::PrivateKey),
        signature_len: lengths::<C>(Item::Signature),
        check_len: |_, _| Err(Error::NoSuchFormat { key: C::NAME, format: "a lone seed or an expanded key" }),
        generate: |rng| on_heap(|| SigningKey::<C>::generate_with_rng(rng)),
        private_from_bytes: |bytes| on_heap(|| SigningKey::<C>::from_bytes(bytes)),
        public_from_bytes: |bytes| Ok(Box::new(VerifyingKey::<C>::from_bytes(bytes)?)),
    }
}

conversions!(C: Composite, SigningKey<C>, VerifyingKey<C>, row::<C>());

fn with_typed<C: Composite, T>(
    message: &Form<'_>,
    then: impl FnOnce(&Message<C>) -> Result<T, Error>,
) -> Result<T, Error> {
    match message {
        Form::Whole { message, context } => then(&MessageHasher::with_context(context)?.finish_with(&[message])),
        Form::Hashed(hashed) => then(hashed.typed(C::NAME)?),
        Form::Digest { .. } | Form::Mu(_) => Err(NOT_ML_DSA),
    }
}

impl<C: Composite> Private for SigningKey<C> {
    fn typed(&self) -> &dyn Any {
        self
    }

    fn duplicate(&self) -> Box<dyn Private> {
        copy_on_heap(|| self.clone())
    }

    fn prepared(&self) -> Box<dyn Private> {
        copy_on_heap(|| self.prepare())
    }

    fn public(&self) -> Box<dyn Public> {
        self.verifying_key().duplicate()
    }

    fn known_seed(&self) -> Option<&[u8]> {
        None
    }

    fn bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn start(&self, context: &[u8]) -> Boxed<dyn Hashing> {
        Ok(Box::new(self.hasher_with_context(context)?))
    }

    fn sign_form(&self, message: &Form<'_>, randomness: Randomness<'_>) -> Result<AnySignature, Error> {
        with_typed(message, |message| Ok(self.sign_message_with(message, randomness)?.as_bytes().into()))
    }
}

impl<C: Composite> Public for VerifyingKey<C> {
    fn typed(&self) -> &dyn Any {
        self
    }

    fn duplicate(&self) -> Box<dyn Public> {
        Box::new(self.clone())
    }

    fn prepared(&self) -> Box<dyn Public> {
        Box::new(self.prepare())
    }

    fn bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn start(&self, context: &[u8]) -> Boxed<dyn Hashing> {
        Ok(Box::new(self.hasher_with_context(context)?))
    }

    #[cfg(feature = "key-file")]
    fn check_not_blank(&self) -> Result<(), Error> {
        self.ml_dsa()?.check_not_blank()
    }

    fn verify_form(&self, message: &Form<'_>, signature: &[u8]) -> Result<(), Error> {
        with_typed(message, |message| self.verify_message(message, &Signature::from_bytes(signature)?))
    }
}

impl<C: Composite> Hashing for MessageHasher<C> {
    fn update(&mut self, piece: &[u8]) {
        self.update(piece);
    }

    fn finish(&self) -> Box<dyn Any + Send + Sync> {
        message_on_heap(|| self.finish())
    }

    fn finish_mu(&self) -> Result<[u8; 64], Error> {
        Err(NOT_ML_DSA)
    }
}

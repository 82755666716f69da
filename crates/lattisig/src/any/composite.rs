//! The composites behind the run-time types.

use alloc::boxed::Box;

use super::erased::{Boxed, Private, Public, Row, Signing, Verifying, conversions, copy_on_heap, on_heap, streams};
use super::{Algorithm, AnySignature};
use crate::composite::{self, Composite, MessageHasher, Signature, SigningKey, VerifyingKey, lengths};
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
        generate: |rng| on_heap(|| SigningKey::<C>::generate_with_rng(rng)),
        private_from_bytes: |bytes| on_heap(|| SigningKey::<C>::from_bytes(bytes)),
        public_from_bytes: |bytes| Ok(Box::new(VerifyingKey::<C>::from_bytes(bytes)?)),
    }
}

conversions!(C: Composite, SigningKey<C>, VerifyingKey<C>, row::<C>());

impl<C: Composite> Private for SigningKey<C> {
    fn duplicate(&self) -> Box<dyn Private> {
        copy_on_heap(self)
    }

    fn public(&self) -> Box<dyn Public> {
        self.verifying_key().duplicate()
    }

    fn seed(&self) -> Option<&[u8]> {
        None
    }

    fn bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn start(&self, context: &[u8]) -> Boxed<dyn Signing + '_> {
        Ok(Box::new((self, self.hasher_with_context(context)?)))
    }
}

impl<C: Composite> Public for VerifyingKey<C> {
    fn duplicate(&self) -> Box<dyn Public> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn start(&self, context: &[u8]) -> Boxed<dyn Verifying + '_> {
        Ok(Box::new((self, self.hasher_with_context(context)?)))
    }
}

streams!(C: Composite);

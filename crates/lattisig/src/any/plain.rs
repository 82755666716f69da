//! The 18 parameter sets behind the run-time types.

use alloc::boxed::Box;
use core::any::Any;

use super::Algorithm;
use super::erased::{Boxed, Private, Public, Row, Signing, Verifying, conversions, copy_on_heap, on_heap, streams};
use crate::oid::ml_dsa_oid;
use crate::{
    AnySignature, Error, MessageHasher, MlDsa, MlDsa44, MlDsa65, MlDsa87, ParameterSet, Randomness, Signature,
    SigningKey, VerifyingKey,
};

macro_rules! rows {
    ($($_:ident = $set:ty,)*) => { &[$(Algorithm(&row::<$set>())),*] };
}

pub(super) static SETS: &[Algorithm] = lattisig_core::with_all_sets!(rows);

pub(super) const fn row<P: ParameterSet>() -> Row {
    Row {
        name: P::NAME,
        oid: ml_dsa_oid(P::NAME),
        seed_len: Some(P::SEED_LEN),
        public_key_len: P::PUBLIC_KEY_LEN..=P::PUBLIC_KEY_LEN,
        private_key_len: P::PRIVATE_KEY_LEN..=P::PRIVATE_KEY_LEN,
        signature_len: P::SIGNATURE_LEN..=P::SIGNATURE_LEN,
        generate: |rng| on_heap(|| SigningKey::<P>::generate_with_rng(rng)),
        private_from_bytes: |bytes| on_heap(|| SigningKey::<P>::from_seed_or_expanded(bytes)),
        public_from_bytes: |bytes| Ok(Box::new(VerifyingKey::<P>::from_bytes(bytes)?)),
    }
}

conversions!(P: ParameterSet, SigningKey<P>, VerifyingKey<P>, row::<P>());

/// The body of `start`. Only the ML-DSA sets have `hasher_with_context`, and code that is generic over
/// every set can reach it only by trying those three types.
macro_rules! start {
    ($key:ident: $type:ident, $context:ident -> $stream:ident) => {{
        fn bound<'a, P: MlDsa>(key: &'a dyn Any, context: &[u8]) -> Option<Boxed<dyn $stream + 'a>> {
            let key = key.downcast_ref::<$type<P>>()?;
            Some(key.hasher_with_context(context).map(|hasher| Box::new((key, hasher)) as _))
        }
        if $context.is_empty() {
            return Ok(Box::new(($key, $key.hasher())));
        }
        let mut sets = [bound::<MlDsa44>, bound::<MlDsa65>, bound::<MlDsa87>].into_iter();
        sets.find_map(|bound| bound($key, $context)).unwrap_or(Err(Error::NoContext(P::NAME)))
    }};
}

impl<P: ParameterSet> Private for SigningKey<P> {
    fn duplicate(&self) -> Box<dyn Private> {
        copy_on_heap(self)
    }

    fn public(&self) -> Box<dyn Public> {
        self.verifying_key().duplicate()
    }

    fn seed(&self) -> Option<&[u8]> {
        self.seed()
    }

    fn bytes(&self) -> &[u8] {
        self.as_expanded()
    }

    fn start(&self, context: &[u8]) -> Boxed<dyn Signing + '_> {
        start!(self: SigningKey, context -> Signing)
    }
}

impl<P: ParameterSet> Public for VerifyingKey<P> {
    fn duplicate(&self) -> Box<dyn Public> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn start(&self, context: &[u8]) -> Boxed<dyn Verifying + '_> {
        start!(self: VerifyingKey, context -> Verifying)
    }
}

streams!(P: ParameterSet);

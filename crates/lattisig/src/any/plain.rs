//! The 18 parameter sets behind the run-time types.

use alloc::boxed::Box;
use core::any::Any;

use lattisig_core::without_copies;

use super::Algorithm;
use super::erased::{Boxed, Hashing, Private, Public, Row, conversions, copy_on_heap, message_on_heap, on_heap};
use super::message::{Form, NOT_ML_DSA};
use crate::oid::ml_dsa_oid;
use crate::{
    AnySignature, Error, Item, Message, MessageHasher, MlDsa, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreHash,
    PreparedSigningKey, PreparedVerifyingKey, Randomness, Signature, SigningKey, VerifyingKey,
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
        check_len: Item::check::<P>,
        generate: |rng| on_heap(|| SigningKey::<P>::generate_with_rng(rng)),
        private_from_bytes: |bytes| on_heap(|| SigningKey::<P>::from_bytes(bytes)),
        public_from_bytes: |bytes| Ok(Box::new(VerifyingKey::<P>::from_bytes(bytes)?)),
    }
}

conversions!(P: ParameterSet, SigningKey<P>, VerifyingKey<P>, row::<P>());

type Framed<'a, P> = Result<Message<'a, P>, Error>;
type Started<P> = Result<MessageHasher<P>, Error>;

/// The functions that only the ML-DSA sets have.
struct MlDsaOnly<P: ParameterSet> {
    with_context: for<'a> fn(&'a [u8], &'a [u8]) -> Framed<'a, P>,
    prehashed: for<'a> fn(PreHash, &'a [u8], &'a [u8]) -> Framed<'a, P>,
    external_mu: fn(&[u8; 64]) -> Message<'static, P>,
    finish_mu: fn(&MessageHasher<P>) -> [u8; 64],
    private_hasher: fn(&SigningKey<P>, &[u8]) -> Started<P>,
    public_hasher: fn(&VerifyingKey<P>, &[u8]) -> Started<P>,
    prepared_hasher: fn(&PreparedVerifyingKey<P>, &[u8]) -> Started<P>,
}

impl<P: MlDsa> MlDsaOnly<P> {
    const ALL: Self = Self {
        with_context: |message, context| Message::with_context(message, context),
        prehashed: |hash, digest, context| Message::prehashed(hash, digest, context),
        external_mu: Message::external_mu,
        finish_mu: MessageHasher::finish_mu,
        private_hasher: SigningKey::hasher_with_context,
        public_hasher: VerifyingKey::hasher_with_context,
        prepared_hasher: PreparedVerifyingKey::hasher_with_context,
    };
}

/// Code that is generic over every set can reach those functions only by trying the three types.
fn ml_dsa<P: ParameterSet>(otherwise: Error) -> Result<&'static MlDsaOnly<P>, Error> {
    const SETS: [&dyn Any; 3] = [&MlDsaOnly::<MlDsa44>::ALL, &MlDsaOnly::<MlDsa65>::ALL, &MlDsaOnly::<MlDsa87>::ALL];
    SETS.into_iter().find_map(<dyn Any>::downcast_ref).ok_or(otherwise)
}

fn with_typed<P: ParameterSet, T>(
    message: &Form<'_>,
    then: impl FnOnce(&Message<'_, P>) -> Result<T, Error>,
) -> Result<T, Error> {
    let typed = match *message {
        Form::Whole { message, context: [] } => Message::new(message),
        Form::Whole { message, context } => (ml_dsa(Error::NoContext(P::NAME))?.with_context)(message, context)?,
        Form::Digest { hash, digest, context } => (ml_dsa(NOT_ML_DSA)?.prehashed)(hash, digest, context)?,
        Form::Mu(ref mu) => return then(&(ml_dsa(NOT_ML_DSA)?.external_mu)(mu)),
        Form::Hashed(ref hashed) => return then(hashed.typed::<Message<'static, P>>(P::NAME)?),
    };
    then(&typed)
}

/// A prepared key dereferences to the plain one, so one text serves both.
macro_rules! keys {
    ($private:ident, $public:ident, $public_hasher:ident) => {
        impl<P: ParameterSet> Private for $private<P> {
            fn typed(&self) -> &dyn Any {
                let plain: &SigningKey<P> = self;
                plain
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
                self.seed()
            }

            fn bytes(&self) -> &[u8] {
                self.as_expanded()
            }

            fn start(&self, context: &[u8]) -> Boxed<dyn Hashing> {
                let bound = || (ml_dsa::<P>(Error::NoContext(P::NAME))?.private_hasher)(self, context);
                Ok(Box::new(if context.is_empty() { self.hasher() } else { bound()? }))
            }

            fn sign_form(&self, message: &Form<'_>, randomness: Randomness<'_>) -> Result<AnySignature, Error> {
                with_typed(message, |message| Ok(self.sign_message_with(message, randomness)?.as_bytes().into()))
            }
        }

        impl<P: ParameterSet> Public for $public<P> {
            fn typed(&self) -> &dyn Any {
                let plain: &VerifyingKey<P> = self;
                plain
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
                let bound = || (ml_dsa::<P>(Error::NoContext(P::NAME))?.$public_hasher)(self, context);
                Ok(Box::new(if context.is_empty() { self.hasher() } else { bound()? }))
            }

            #[cfg(feature = "key-file")]
            fn check_not_blank(&self) -> Result<(), Error> {
                crate::low_memory::VerifyingKeyRef::<P>::from_bytes(self.as_bytes()).map(drop)
            }

            fn verify_form(&self, message: &Form<'_>, signature: &[u8]) -> Result<(), Error> {
                with_typed(message, |message| self.verify_message(message, &Signature::from_bytes(signature)?))
            }
        }
    };
}

keys!(SigningKey, VerifyingKey, public_hasher);
keys!(PreparedSigningKey, PreparedVerifyingKey, prepared_hasher);

impl<P: ParameterSet> Hashing for MessageHasher<P> {
    fn update(&mut self, piece: &[u8]) {
        self.update(piece);
    }

    fn finish(&self) -> Box<dyn Any + Send + Sync> {
        message_on_heap(|| self.finish())
    }

    fn finish_mu(&self) -> Result<[u8; 64], Error> {
        without_copies(|| Ok((ml_dsa(NOT_ML_DSA)?.finish_mu)(self)))
    }
}

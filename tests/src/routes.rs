//! The calls that each route makes.

use lattisig::low_memory::{self, SigningKeyRef, VerifyingKeyRef};
use lattisig::{
    Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, Randomness, Signature, SigningKey, VerifyingKey,
};
use lattisig_core::{PrivateKey, PublicKey, SigningTables, VerifyingTables};

use crate::path::Operations;
use crate::{Input, Keys, Route, Secret, Verdict};

/// Output buffers start out full of this, so that a byte which is never written shows.
const STALE: u8 = 0xa5;

pub struct Typed<P> {
    /// Makes the messages that only ML-DSA has.
    frame: for<'a> fn(Input<'a>) -> Result<Message<'a, P>, Error>,
}

impl<P: MlDsa> Typed<P> {
    pub const FRAMED: Self = Self {
        frame: |input| match input {
            Input::Context(message, context) => Message::with_context(message, context),
            Input::Prehashed(hash, digest, context) => Message::prehashed(hash, digest, context),
            Input::Mu(mu) => Ok(Message::external_mu(mu)),
            Input::Internal(m_prime) => Ok(Message::internal(m_prime)),
            Input::Plain(_) | Input::Pieces(..) => unreachable!("every set has these"),
        },
    };
}

impl<P: ParameterSet> Typed<P> {
    pub const PLAIN: Self = Self { frame: |input| panic!("{} cannot take {input:?}", P::NAME) };

    fn message<'a>(&self, input: Input<'a>, hasher: &dyn Fn() -> MessageHasher<P>) -> Result<Message<'a, P>, Error> {
        match input {
            Input::Plain(message) => Ok(Message::new(message)),
            Input::Pieces(message, len) => {
                let mut hasher = hasher();
                message.chunks(len).for_each(|piece| hasher.update(piece));
                Ok(hasher.finish())
            }
            _ => (self.frame)(input),
        }
    }

    fn each(
        &self,
        pairs: &[(Input, &[u8])],
        hasher: &dyn Fn() -> MessageHasher<P>,
        verify: &dyn Fn(&Message<P>, &[u8]) -> Verdict,
    ) -> Result<Vec<Verdict>, Error> {
        Ok(pairs.iter().map(|&(input, signature)| verify(&self.message(input, hasher)?, signature)).collect())
    }

    fn core_keys(backend: Backend, secret: Secret) -> Result<(PrivateKey<P>, PublicKey<P>), Error> {
        match secret {
            Secret::Seed(seed) => PrivateKey::from_seed(backend, seed),
            Secret::Expanded(bytes) => PrivateKey::from_expanded(backend, bytes),
        }
    }

    fn facade_key(secret: Secret) -> Result<SigningKey<P>, Error> {
        match secret {
            Secret::Seed(seed) => SigningKey::from_seed(seed),
            Secret::Expanded(bytes) => SigningKey::from_expanded(bytes),
        }
    }
}

impl<P: ParameterSet> Operations for Typed<P> {
    fn keys(&self, route: Route, secret: Secret) -> Result<Keys, Error> {
        let (mut public, mut private) = (vec![STALE; P::PUBLIC_KEY_LEN], vec![STALE; P::PRIVATE_KEY_LEN]);
        match (route, secret) {
            (Route::Plain(backend) | Route::Prepared(backend) | Route::Batch(backend), _) => {
                let pair = Self::core_keys(backend, secret)?;
                (private, public) = (pair.0.as_expanded().into(), pair.1.as_bytes().into());
            }
            (Route::LowMemory, Secret::Seed(seed)) => {
                low_memory::keygen::<P>(seed, &mut private, &mut public)?;
            }
            (Route::LowMemory, Secret::Expanded(bytes)) => {
                SigningKeyRef::<P>::from_expanded(bytes)?.write_public_key(&mut public)?;
                private = bytes.into();
            }
            (Route::Facade | Route::PreparedFacade, _) => {
                let key = Self::facade_key(secret)?;
                (private, public) = (key.as_expanded().into(), key.verifying_key().as_bytes().into());
            }
        }
        Ok(Keys { public, private })
    }

    fn sign(&self, route: Route, secret: Secret, input: Input, randomness: Randomness) -> Result<Vec<u8>, Error> {
        let mut buffer = vec![STALE; P::SIGNATURE_LEN];
        Ok(match (route, secret) {
            (Route::Plain(backend), _) => {
                let (key, _) = Self::core_keys(backend, secret)?;
                key.sign(backend, &self.message(input, &|| key.hasher(backend))?, randomness)?.as_ref().into()
            }
            (Route::Prepared(backend) | Route::Batch(backend), _) => {
                let ((key, _), mut tables) = (Self::core_keys(backend, secret)?, SigningTables::new());
                key.prepare(backend, &mut tables);
                let message = self.message(input, &|| key.hasher(backend))?;
                key.sign_prepared(backend, &tables, &message, randomness)?.as_ref().into()
            }
            (Route::LowMemory, Secret::Seed(seed)) => {
                let message = self.message(input, &|| {
                    let mut public = vec![STALE; P::PUBLIC_KEY_LEN];
                    low_memory::public_key_from_seed::<P>(seed, &mut public).unwrap();
                    VerifyingKeyRef::from_bytes(&public).unwrap().hasher()
                })?;
                low_memory::sign_from_seed(seed, &message, randomness, &mut buffer)?;
                buffer
            }
            (Route::LowMemory, Secret::Expanded(bytes)) => {
                let key = SigningKeyRef::from_expanded(bytes)?;
                key.sign(&self.message(input, &|| key.hasher())?, randomness, &mut buffer)?;
                buffer
            }
            (Route::Facade, _) => {
                let key = Self::facade_key(secret)?;
                key.sign_message_with(&self.message(input, &|| key.hasher())?, randomness)?.as_bytes().into()
            }
            (Route::PreparedFacade, _) => {
                let key = Self::facade_key(secret)?.prepare();
                key.sign_message_with(&self.message(input, &|| key.hasher())?, randomness)?.as_bytes().into()
            }
        })
    }

    fn verify(&self, route: Route, public: &[u8], pairs: &[(Input, &[u8])]) -> Result<Vec<Verdict>, Error> {
        match route {
            Route::Plain(backend) => {
                let key = PublicKey::from_bytes(public)?;
                self.each(pairs, &|| key.hasher(backend), &|message, bytes| key.verify(backend, message, bytes))
            }
            Route::Prepared(backend) | Route::Batch(backend) => {
                let mut tables = VerifyingTables::new();
                PublicKey::from_bytes(public)?.prepare(backend, &mut tables);
                let hasher = || tables.hasher(backend).unwrap();
                if route == Route::Prepared(backend) {
                    return self.each(pairs, &hasher, &|message, bytes| tables.verify(backend, message, bytes));
                }
                let pairs = pairs.iter().map(|&(input, bytes)| Ok((self.message(input, &hasher)?, bytes)));
                Ok(tables.verify_batch(backend, pairs.collect::<Result<Vec<_>, Error>>()?).collect())
            }
            Route::LowMemory => {
                // Crafted signatures, ours and others', have such keys.
                let key = VerifyingKeyRef::even_if_blank(public)?;
                self.each(pairs, &|| key.hasher(), &|message, bytes| key.verify(message, bytes))
            }
            Route::Facade => {
                let key = VerifyingKey::<P>::from_bytes(public)?;
                self.each(pairs, &|| key.hasher(), &|m, bytes| key.verify_message(m, &Signature::from_bytes(bytes)?))
            }
            Route::PreparedFacade => {
                let key = VerifyingKey::<P>::from_bytes(public)?.prepare();
                self.each(pairs, &|| key.hasher(), &|m, bytes| key.verify_message(m, &Signature::from_bytes(bytes)?))
            }
        }
    }
}

//! The two halves of a key. Its bytes, and those of a signature, are the ML-DSA half and then the traditional one.

use lattisig_core::{check_drawn, wiping_stack, without_copies};
use zeroize::Zeroizing;

use super::bytes::Bytes;
use super::definition::Definition;
use super::message::Message;
use super::traditional::{Traditional, TraditionalStack};
use crate::plain::{PlainPrivate, PlainPublic};
use crate::suite::{Draw, Private, Public, Suite};
use crate::{Error, Item, Randomness, SigningKey, VerifyingKey};

/// A composite, such as `MlDsa65P256`. Only this crate implements it.
pub trait Composite:
    Definition
    + for<'a> Suite<
        Message<'a> = Message<Self>,
        Hasher = Message<Self>,
        Private = PrivateHalves<Self>,
        Public = PublicHalves<Self>,
        Signed = Bytes<<Self as Definition>::SignatureBytes>,
    >
{
    /// The name in RFC 10073 without its `id-`, for example `"MLDSA65-ECDSA-P256-SHA512"`.
    const NAME: &'static str = Self::FACTS.name;
}

pub struct PrivateHalves<C: Definition> {
    bytes: Zeroizing<Bytes<C::PrivateKeyBytes>>,
    ml_dsa: PlainPrivate<C::MlDsa>,
    traditional: <C::Traditional as Traditional>::Private,
}

pub struct PublicHalves<C: Definition> {
    bytes: Bytes<C::PublicKeyBytes>,
    ml_dsa: PlainPublic<C::MlDsa>,
    traditional: <C::Traditional as Traditional>::Public,
}

fn split<C: Composite>(item: Item, bytes: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    Ok(bytes.split_at(C::FACTS.check(item, bytes.len())?))
}

impl<C: Composite> Private<C> for PrivateHalves<C> {
    /// Both halves are fresh, as RFC 10073 requires.
    fn generate(draw: &mut Draw<'_>) -> Result<SigningKey<C>, Error> {
        without_copies(|| {
            let mut bytes = Zeroizing::new(Bytes::<C::PrivateKeyBytes>::EMPTY);
            let generated = wiping_stack::<TraditionalStack, _>(|| {
                let mut seed = Zeroizing::new([0; 32]);
                draw(&mut *seed).and_then(|()| check_drawn(&*seed)).ok()?;
                bytes.append(&*seed);
                C::Traditional::generate(draw, |traditional| bytes.append(traditional))
            });
            generated.ok_or(Error::Randomness)?;
            Self::from_bytes(bytes.as_ref())
        })
    }

    fn from_bytes(bytes: &[u8]) -> Result<SigningKey<C>, Error> {
        let (seed, encoded) = split::<C>(Item::PrivateKey, bytes)?;
        // Taking one key apart and building another goes deeper than `without_copies` wipes.
        wiping_stack::<TraditionalStack, _>(|| {
            let SigningKey { private: ml_dsa, public: VerifyingKey(ml_dsa_public) } =
                SigningKey::<C::MlDsa>::from_seed(seed)?;
            let (mut public_bytes, mut keys) = (Bytes::from(ml_dsa_public.as_bytes()), None);
            wiping_stack::<TraditionalStack, _>(|| {
                keys = C::Traditional::from_private_bytes(encoded, |public| public_bytes.append(public));
            });
            let (traditional, public) = keys.ok_or(C::Traditional::INVALID_KEY)?;
            let public = VerifyingKey(PublicHalves { bytes: public_bytes, ml_dsa: ml_dsa_public, traditional: public });
            Ok(SigningKey { private: Self { bytes: Zeroizing::new(bytes.into()), ml_dsa, traditional }, public })
        })
    }

    fn seed(&self) -> Option<&[u8]> {
        None
    }

    fn whole(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    fn copy(&self, prepare: bool) -> Self {
        Self { bytes: self.bytes.clone(), ml_dsa: self.ml_dsa.copy(prepare), traditional: self.traditional.clone() }
    }

    fn hasher(&self, context: &[u8]) -> Result<Message<C>, Error> {
        Message::with_context(&[], context)
    }

    fn sign<S>(
        &self,
        message: &Message<C>,
        randomness: Randomness<'_>,
        wrap: impl FnOnce(C::Signed) -> S,
    ) -> Result<S, Error> {
        let rnd = if let Randomness::Hedged(rnd) = randomness { &rnd[..] } else { &[] };
        message.with_halves(|for_ml_dsa, m_prime| {
            let mut bytes = self.ml_dsa.sign(for_ml_dsa, randomness, |signature| Bytes::from(signature.as_ref()))?;
            let sign = || C::Traditional::sign(&self.traditional, m_prime, rnd, |half| bytes.append(half));
            wiping_stack::<TraditionalStack, _>(sign).map(|()| wrap(bytes)).ok_or(C::Traditional::INVALID_KEY)
        })
    }
}

impl<C: Composite> Public<C> for PublicHalves<C> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (ml_dsa, traditional) = split::<C>(Item::PublicKey, bytes)?;
        let traditional = C::Traditional::public_from_bytes(traditional).ok_or(C::Traditional::INVALID_KEY)?;
        Ok(Self { bytes: bytes.into(), ml_dsa: PlainPublic::from_bytes(ml_dsa)?, traditional })
    }

    fn as_bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    fn copy(&self, prepare: bool) -> Self {
        Self { bytes: self.bytes.clone(), ml_dsa: self.ml_dsa.copy(prepare), traditional: self.traditional.clone() }
    }

    fn hasher(&self, context: &[u8]) -> Result<Message<C>, Error> {
        Message::with_context(&[], context)
    }

    fn verify(&self, message: &Message<C>, signature: &[u8]) -> Result<(), Error> {
        let (ml_dsa, traditional) = split::<C>(Item::Signature, signature)?;
        message.with_halves(|for_ml_dsa, m_prime| {
            self.ml_dsa.verify(for_ml_dsa, ml_dsa)?;
            let verify = || C::Traditional::verify(&self.traditional, m_prime, traditional);
            wiping_stack::<TraditionalStack, _>(verify).ok_or(Error::InvalidSignature)
        })
    }
}

//! The composite private key.

use core::fmt;

use lattisig_core::{check_drawn, wiping_stack, without_copies};
use signature::rand_core::TryCryptoRng;
use signature::{KeypairRef, RandomizedMultipartSigner, RandomizedSigner};
use subtle::{Choice, ConstantTimeEq};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::bytes::{Bytes, split};
use super::table::sealed::Definition;
use super::traditional::{Traditional, TraditionalStack};
use super::{Composite, Message, MessageHasher, Signature, VerifyingKey};
use crate::signing::hedged;
use crate::{Error, Item, Randomness};

type PrivateHalf<C> = <<C as Definition>::Traditional as Traditional>::Private;

/// An ML-DSA private key and a traditional one, which sign only together. It is wiped on drop,
/// but the `rsa` crate leaves copies of an RSA key's primes in freed memory.
pub struct SigningKey<C: Composite> {
    bytes: Zeroizing<Bytes<C::PrivateKeyBytes>>,
    ml_dsa: crate::SigningKey<C::MlDsa>,
    traditional: PrivateHalf<C>,
    public: VerifyingKey<C>,
    #[cfg(feature = "alloc")]
    prepared: Option<alloc::boxed::Box<crate::PreparedSigningKey<C::MlDsa>>>,
}

impl<C: Composite> SigningKey<C> {
    /// A new key, from the system's randomness.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, Error> {
        Self::generate_with_rng(&mut getrandom::SysRng)
    }

    /// A new key, from `rng`. Both halves are fresh, as the draft requires.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        without_copies(|| {
            let mut bytes = Zeroizing::new(Bytes::<C::PrivateKeyBytes>::EMPTY);
            let generated = wiping_stack::<TraditionalStack, _>(|| {
                let mut seed = Zeroizing::new([0; 32]);
                rng.try_fill_bytes(&mut *seed).ok()?;
                check_drawn(&*seed).ok()?;
                bytes.append(&*seed);
                C::Traditional::generate(rng, |traditional| bytes.append(traditional))
            });
            generated.ok_or(Error::Randomness)?;
            Self::from_bytes(bytes.as_slice())
        })
    }

    /// A private key as the draft encodes it: the ML-DSA seed, then the traditional key.
    ///
    /// # Errors
    ///
    /// [`Error::CompositeLength`] or [`Error::InvalidTraditionalKey`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (seed, encoded) = split::<C>(Item::PrivateKey, bytes)?;
        without_copies(|| {
            let ml_dsa = crate::SigningKey::from_seed(seed)?;
            let mut public_bytes = Bytes::of(&[ml_dsa.verifying_key().as_bytes()]);
            let mut keys = None;
            wiping_stack::<TraditionalStack, _>(|| {
                keys = C::Traditional::from_private_bytes(encoded, |public| public_bytes.append(public));
            });
            let (traditional, public) = keys.ok_or(C::Traditional::INVALID_KEY)?;
            Ok(Self {
                bytes: Zeroizing::new(Bytes::of(&[bytes])),
                ml_dsa,
                traditional,
                public: VerifyingKey::new(public_bytes, public),
                #[cfg(feature = "alloc")]
                prepared: None,
            })
        })
    }

    /// The private key as the draft encodes it. It is secret.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey<C> {
        &self.public
    }

    /// A faster copy of this key, with the tables of its ML-DSA half on the heap.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn prepare(&self) -> Self {
        without_copies(|| {
            let mut key = self.clone();
            key.prepared.get_or_insert_with(|| self.ml_dsa.prepare().into());
            key
        })
    }

    /// Signs with both halves and the given randomness. The other signing methods end here.
    ///
    /// # Errors
    ///
    /// In theory, [`Error::TooManyAttempts`]. [`Error::InvalidTraditionalKey`] for an RSA key that
    /// fails its check of the signature.
    pub fn sign_message_with(&self, message: &Message<C>, randomness: Randomness<'_>) -> Result<Signature<C>, Error> {
        let mut bytes = Bytes::of(&[self.sign_ml_dsa(&message.for_ml_dsa()?, randomness)?.as_bytes()]);
        let rnd = if let Randomness::Hedged(rnd) = randomness { &rnd[..] } else { &[] };
        let signed = wiping_stack::<TraditionalStack, _>(|| {
            C::Traditional::sign(&self.traditional, message.for_traditional(), rnd, |half| bytes.append(half))
        });
        signed.map(|()| Signature(bytes)).ok_or(C::Traditional::INVALID_KEY)
    }

    fn sign_ml_dsa(
        &self,
        message: &crate::Message<'_, C::MlDsa>,
        randomness: Randomness<'_>,
    ) -> Result<crate::Signature<C::MlDsa>, Error> {
        #[cfg(feature = "alloc")]
        if let Some(prepared) = &self.prepared {
            return prepared.sign_message_with(message, randomness);
        }
        self.ml_dsa.sign_message_with(message, randomness)
    }

    /// Signs a message, hedged with 32 bytes from `rng`.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn sign_message_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &Message<C>,
    ) -> Result<Signature<C>, Error> {
        hedged(rng, |randomness| self.sign_message_with(message, randomness))
    }

    /// Signs a message, hedged with the system's randomness.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn sign_message(&self, message: &Message<C>) -> Result<Signature<C>, Error> {
        self.sign_message_with_rng(&mut getrandom::SysRng, message)
    }

    /// Signs a message that is bound to a context, which the verifier must give too.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<Signature<C>, Error> {
        self.sign_message(&self.hasher_with_context(context)?.finish_with(&[message]))
    }

    /// Signs without randomness: one key and message always give one signature.
    ///
    /// # Errors
    ///
    /// Those of [`Self::sign_message_with`].
    pub fn sign_deterministic(&self, message: &[u8]) -> Result<Signature<C>, Error> {
        self.sign_message_with(&Message::new(message), Randomness::Deterministic)
    }
}

super::message::hashers!(SigningKey);

type Signed<C> = signature::Result<Signature<C>>;

impl<C: Composite> RandomizedSigner<Signature<C>> for SigningKey<C> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(&self, rng: &mut R, message: &[u8]) -> Signed<C> {
        self.try_multipart_sign_with_rng(rng, &[message])
    }
}

impl<C: Composite> RandomizedMultipartSigner<Signature<C>> for SigningKey<C> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(&self, rng: &mut R, parts: &[&[u8]]) -> Signed<C> {
        Ok(self.sign_message_with_rng(rng, &Message::of_parts(parts))?)
    }
}

#[cfg(feature = "getrandom")]
impl<C: Composite> signature::Signer<Signature<C>> for SigningKey<C> {
    fn try_sign(&self, message: &[u8]) -> Signed<C> {
        Ok(self.sign_message(&Message::new(message))?)
    }
}

#[cfg(feature = "getrandom")]
impl<C: Composite> signature::MultipartSigner<Signature<C>> for SigningKey<C> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> Signed<C> {
        Ok(self.sign_message(&Message::of_parts(parts))?)
    }
}

impl<C: Composite> AsRef<VerifyingKey<C>> for SigningKey<C> {
    fn as_ref(&self) -> &VerifyingKey<C> {
        &self.public
    }
}

impl<C: Composite> KeypairRef for SigningKey<C> {
    type VerifyingKey = VerifyingKey<C>;
}

impl<C: Composite> ConstantTimeEq for SigningKey<C> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.as_bytes().ct_eq(other.as_bytes())
    }
}

impl<C: Composite> PartialEq for SigningKey<C> {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl<C: Composite> Eq for SigningKey<C> {}

impl<C: Composite> ZeroizeOnDrop for SigningKey<C> {}

impl<C: Composite> Clone for SigningKey<C> {
    fn clone(&self) -> Self {
        without_copies(|| Self {
            bytes: self.bytes.clone(),
            ml_dsa: self.ml_dsa.clone(),
            traditional: self.traditional.clone(),
            public: self.public.clone(),
            #[cfg(feature = "alloc")]
            prepared: self.prepared.clone(),
        })
    }
}

impl<C: Composite> fmt::Debug for SigningKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

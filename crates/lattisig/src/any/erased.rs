//! What the run-time types need of a typed key, as trait objects.

use alloc::boxed::Box;
use core::any::Any;
use core::ops::RangeInclusive;

use digest::const_oid::ObjectIdentifier;
use signature::rand_core::{TryCryptoRng, TryRng};

use crate::wipe::wiping_stack;
use crate::{AnySignature, Error, Randomness};

pub(super) type Rng<'a> = dyn TryCryptoRng<Error = Error> + 'a;
pub(super) type Boxed<T> = Result<Box<T>, Error>;

/// One algorithm: its facts, and the ways to make its keys.
pub(super) struct Row {
    pub name: &'static str,
    pub oid: Option<ObjectIdentifier>,
    pub seed_len: Option<usize>,
    pub public_key_len: RangeInclusive<usize>,
    pub private_key_len: RangeInclusive<usize>,
    pub signature_len: RangeInclusive<usize>,
    pub generate: fn(&mut Rng<'_>) -> Boxed<dyn Private>,
    pub private_from_bytes: fn(&[u8]) -> Boxed<dyn Private>,
    pub public_from_bytes: fn(&[u8]) -> Boxed<dyn Public>,
}

pub(super) trait Private: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Private>;
    fn public(&self) -> Box<dyn Public>;
    fn seed(&self) -> Option<&[u8]>;
    fn bytes(&self) -> &[u8];
    fn start(&self, context: &[u8]) -> Boxed<dyn Signing + '_>;
}

pub(super) trait Public: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Public>;
    fn bytes(&self) -> &[u8];
    fn start(&self, context: &[u8]) -> Boxed<dyn Verifying + '_>;
}

pub(super) trait Signing: Send + Sync {
    fn update(&mut self, piece: &[u8]);
    fn finish(self: Box<Self>, randomness: Randomness<'_>) -> Result<AnySignature, Error>;
}

pub(super) trait Verifying: Send + Sync {
    fn update(&mut self, piece: &[u8]);
    fn finish(self: Box<Self>, signature: &[u8]) -> Result<(), Error>;
}

/// Moves a new private key to the heap, and wipes the copies that this leaves on the stack.
pub(super) fn on_heap<K: Private>(make: impl FnOnce() -> Result<K, Error>) -> Boxed<dyn Private> {
    wiping_stack::<[K; 2], _>(|| Ok(Box::new(make()?) as _))
}

/// [`on_heap`] for a copy of a key.
pub(super) fn copy_on_heap<K: Private + Clone>(key: &K) -> Box<dyn Private> {
    wiping_stack::<[K; 2], _>(|| Box::new(key.clone()) as _)
}

/// Any generator, with the one error type that [`Rng`] has.
pub(super) struct WithOurError<'a, R: ?Sized>(pub &'a mut R);

impl<R: TryCryptoRng + ?Sized> TryRng for WithOurError<'_, R> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        self.0.try_next_u32().map_err(|_| Error::Randomness)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        self.0.try_next_u64().map_err(|_| Error::Randomness)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.0.try_fill_bytes(bytes).map_err(|_| Error::Randomness)
    }
}

impl<R: TryCryptoRng + ?Sized> TryCryptoRng for WithOurError<'_, R> {}

/// Conversions both ways between the run-time keys and a family of typed keys.
macro_rules! conversions {
    ($set:ident: $bound:path, $private:ty, $public:ty, $row:expr) => {
        const _: () = {
            use core::any::Any;

            use $crate::Error;
            use $crate::any::erased::{Private, Public};
            use $crate::any::{Algorithm, AnySigningKey, AnyVerifyingKey};

            fn downcast<'a, $set: $bound, K: Any>(key: &'a dyn Any, actual: Algorithm) -> Result<&'a K, Error> {
                key.downcast_ref().ok_or(Error::WrongAlgorithm { expected: $set::NAME, actual: actual.name() })
            }

            impl<$set: $bound> From<&$private> for AnySigningKey {
                fn from(key: &$private) -> Self {
                    Self::new(Algorithm(const { &$row }), Private::duplicate(key))
                }
            }

            impl<$set: $bound> From<&$public> for AnyVerifyingKey {
                fn from(key: &$public) -> Self {
                    Self { algorithm: Algorithm(const { &$row }), key: Public::duplicate(key) }
                }
            }

            impl<$set: $bound> TryFrom<&AnySigningKey> for $private {
                type Error = Error;

                fn try_from(any: &AnySigningKey) -> Result<Self, Error> {
                    lattisig_core::without_copies(|| downcast::<$set, Self>(&*any.key, any.algorithm()).cloned())
                }
            }

            impl<$set: $bound> TryFrom<&AnyVerifyingKey> for $public {
                type Error = Error;

                fn try_from(any: &AnyVerifyingKey) -> Result<Self, Error> {
                    downcast::<$set, Self>(&*any.key, any.algorithm).cloned()
                }
            }
        };
    };
}

/// A key with its hasher is a stream, for the family of types whose names are in scope.
macro_rules! streams {
    ($set:ident: $bound:path) => {
        impl<$set: $bound> Signing for (&SigningKey<$set>, MessageHasher<$set>) {
            fn update(&mut self, piece: &[u8]) {
                self.1.update(piece);
            }

            fn finish(self: Box<Self>, randomness: Randomness<'_>) -> Result<AnySignature, Error> {
                Ok(AnySignature::from_bytes(self.0.sign_message_with(&self.1.finish(), randomness)?.as_bytes()))
            }
        }

        impl<$set: $bound> Verifying for (&VerifyingKey<$set>, MessageHasher<$set>) {
            fn update(&mut self, piece: &[u8]) {
                self.1.update(piece);
            }

            fn finish(self: Box<Self>, signature: &[u8]) -> Result<(), Error> {
                self.0.verify_message(&self.1.finish(), &Signature::from_bytes(signature)?)
            }
        }
    };
}

pub(super) use {conversions, streams};

//! What the run-time types need of a typed key, as trait objects.

use alloc::boxed::Box;
use core::any::Any;
use core::ops::RangeInclusive;

use digest::const_oid::ObjectIdentifier;
use lattisig_core::wiping_stack;
use signature::rand_core::{TryCryptoRng, TryRng};

use super::message::Form;
use crate::{AnySignature, Error, Item, Randomness};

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
    /// For a seed or an expanded key.
    pub check_len: fn(Item, &[u8]) -> Result<(), Error>,
    pub generate: fn(&mut Rng<'_>) -> Boxed<dyn Private>,
    pub private_from_bytes: fn(&[u8]) -> Boxed<dyn Private>,
    pub public_from_bytes: fn(&[u8]) -> Boxed<dyn Public>,
}

pub(super) trait Private: Send + Sync {
    /// The typed key, without its tables.
    fn typed(&self) -> &dyn Any;
    fn duplicate(&self) -> Box<dyn Private>;
    fn prepared(&self) -> Box<dyn Private>;
    fn public(&self) -> Box<dyn Public>;
    fn known_seed(&self) -> Option<&[u8]>;
    fn bytes(&self) -> &[u8];
    fn start(&self, context: &[u8]) -> Boxed<dyn Hashing>;
    fn sign_form(&self, message: &Form<'_>, randomness: Randomness<'_>) -> Result<AnySignature, Error>;
}

pub(super) trait Public: Send + Sync {
    /// The typed key, without its tables.
    fn typed(&self) -> &dyn Any;
    fn duplicate(&self) -> Box<dyn Public>;
    fn prepared(&self) -> Box<dyn Public>;
    fn bytes(&self) -> &[u8];
    fn start(&self, context: &[u8]) -> Boxed<dyn Hashing>;
    #[cfg(feature = "key-file")]
    fn check_not_blank(&self) -> Result<(), Error>;
    fn verify_form(&self, message: &Form<'_>, signature: &[u8]) -> Result<(), Error>;
}

pub(super) trait Hashing: Send + Sync {
    fn update(&mut self, piece: &[u8]);
    /// The typed message.
    fn finish(&self) -> Box<dyn Any + Send + Sync>;
    fn finish_mu(&self) -> Result<[u8; 64], Error>;
}

/// Moves a new private key to the heap, and wipes the copies that this leaves on the stack.
pub(super) fn on_heap<K: Private + 'static>(make: impl FnOnce() -> Result<K, Error>) -> Boxed<dyn Private> {
    wiping_stack::<[K; 2], _>(|| Ok(Box::new(make()?) as _))
}

/// [`on_heap`] for a copy of a key.
pub(super) fn copy_on_heap<K: Private + 'static>(copy: impl FnOnce() -> K) -> Box<dyn Private> {
    wiping_stack::<[K; 2], _>(|| Box::new(copy()) as _)
}

/// [`on_heap`] for a message that holds its hash.
pub(super) fn message_on_heap<M: Any + Send + Sync>(finish: impl FnOnce() -> M) -> Box<dyn Any + Send + Sync> {
    wiping_stack::<[M; 2], _>(|| Box::new(finish()) as _)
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

            fn downcast<'a, $set: $bound, K: Any>(key: &'a dyn Any, public: &AnyVerifyingKey) -> Result<&'a K, Error> {
                // A typed key would forget this restriction, and those of `use` and `key_ops`.
                public.check_mode(None)?;
                let actual = public.algorithm.name();
                key.downcast_ref().ok_or(Error::WrongAlgorithm { expected: $set::NAME, actual })
            }

            impl<$set: $bound> From<&$private> for AnySigningKey {
                fn from(key: &$private) -> Self {
                    Self::new(Algorithm(const { &$row }), Private::duplicate(key))
                }
            }

            impl<$set: $bound> From<&$public> for AnyVerifyingKey {
                fn from(key: &$public) -> Self {
                    Self::new(Algorithm(const { &$row }), Public::duplicate(key))
                }
            }

            impl<$set: $bound> TryFrom<&AnySigningKey> for $private {
                type Error = Error;

                fn try_from(any: &AnySigningKey) -> Result<Self, Error> {
                    any.public.may_sign?;
                    let key = downcast::<$set, Self>(any.key.typed(), any.verifying_key());
                    lattisig_core::without_copies(|| key.cloned())
                }
            }

            impl<$set: $bound> TryFrom<&AnyVerifyingKey> for $public {
                type Error = Error;

                fn try_from(any: &AnyVerifyingKey) -> Result<Self, Error> {
                    any.may_verify?;
                    downcast::<$set, Self>(any.key.typed(), any).cloned()
                }
            }
        };
    };
}

pub(super) use conversions;

//! The functions of each set. Each checks all its arguments before it writes anything.

use core::ffi::{c_int, c_void};

use lattisig_core::{Message, MessageHasher, MlDsa, ParameterSet, PreHash, Randomness, wiping_stack};

use crate::buffer::{Output, array, input};
use crate::export::export;
use crate::header::define;
use crate::object::{Object, Opaque};
use crate::path::{self, Key};
use crate::pinned::{self, Read};
use crate::status::{Failure, Result, status};

const SEED_LEN: usize = define("SEED_LEN");
const RANDOM_LEN: usize = define("RANDOM_LEN");
const MU_LEN: usize = define("MU_LEN");
const PIN_LEN: usize = define("PIN_LEN");

fn randomness(random: &[u8]) -> Result<Randomness<'_>> {
    match random {
        [] => Ok(Randomness::Deterministic),
        _ => <&[u8; RANDOM_LEN]>::try_from(random).map(Randomness::Hedged).map_err(|_| Failure::Length),
    }
}

fn prehashed<'a, P: MlDsa>(hash: c_int, digest: &'a [u8], context: &'a [u8]) -> Result<Message<'a, P>> {
    let hash = PreHash::ALL.iter().find(|known| known.oid_der().last().is_some_and(|&arc| hash == arc.into()));
    Ok(Message::prehashed(*hash.ok_or(Failure::Hash)?, digest, context)?)
}

/// A set has functions of its own, so that a program links only the sets that it names.
macro_rules! sets {
    ($($module:ident: $set:ident $number:literal $feature:literal),*) => {$(#[cfg(feature = $feature)] pub mod $module {
        use super::*;

        type P = lattisig_core::$set;

        const _: () = {
            assert!(P::SEED_LEN == SEED_LEN);
            assert!(P::PUBLIC_KEY_LEN == define(concat!("ML_DSA_", $number, "_PUBLIC_KEY_LEN")));
            assert!(P::SIGNATURE_LEN == define(concat!("ML_DSA_", $number, "_SIGNATURE_LEN")));
        };

        impl Opaque for Key<P> {
            const TAG: u32 = u32::from_le_bytes([b'k', b'e', b'y', $number]);
            const SIZE: usize = define(concat!("ML_DSA_", $number, "_KEY_SIZE"));
        }

        impl Opaque for MessageHasher<P> {
            const TAG: u32 = u32::from_le_bytes([b'm', b's', b'g', $number]);
            const SIZE: usize = define("HASHER_SIZE");
        }

        export! {
            concat!("lattisig_ml_dsa_", $number, "_");

            fn verify(
                public_key: *const u8, public_key_len: usize,
                signature: *const u8, signature_len: usize,
                message: *const u8, message_len: usize,
                context: *const u8, context_len: usize,
            ) -> c_int {
                status(|| {
                    let message = Message::with_context(input(message, message_len)?, input(context, context_len)?)?;
                    let signature = input(signature, signature_len)?;
                    Ok(path::verify::<P>(input(public_key, public_key_len)?, &message, signature)?)
                })
            }

            fn verify_mu(
                public_key: *const u8, public_key_len: usize,
                signature: *const u8, signature_len: usize,
                mu: *const u8, mu_len: usize,
            ) -> c_int {
                status(|| {
                    let public_key = input(public_key, public_key_len)?;
                    let signature = input(signature, signature_len)?;
                    Ok(path::verify::<P>(public_key, &Message::external_mu(array::<MU_LEN>(mu, mu_len)?), signature)?)
                })
            }

            fn hasher_start(
                hasher: *mut Object<MessageHasher<P>>,
                public_key: *const u8, public_key_len: usize,
                context: *const u8, context_len: usize,
            ) -> c_int {
                status(|| {
                    let started = path::hasher::<P>(input(public_key, public_key_len)?, input(context, context_len)?)?;
                    Object::blank(hasher)?.fill(|hasher| Ok(hasher.write(started)))
                })
            }

            fn hasher_update(hasher: *mut Object<MessageHasher<P>>, piece: *const u8, piece_len: usize) -> c_int {
                status(|| {
                    path::update(Object::get_mut(hasher)?, input(piece, piece_len)?);
                    Ok(())
                })
            }

            fn hasher_finish(hasher: *mut Object<MessageHasher<P>>, mu: *mut u8, mu_len: usize) -> c_int {
                status(|| {
                    let mu = Output::new(mu, mu_len, MU_LEN)?;
                    // The hasher passes through the stack.
                    wiping_stack::<MessageHasher<P>, _>(|| {
                        Object::take(hasher).map(|hasher| mu.write(&path::finish_mu(&hasher)))
                    })
                })
            }

            fn verify_digest(
                public_key: *const u8, public_key_len: usize,
                signature: *const u8, signature_len: usize,
                hash: c_int, digest: *const u8, digest_len: usize,
                context: *const u8, context_len: usize,
            ) -> c_int {
                status(|| {
                    let message = prehashed(hash, input(digest, digest_len)?, input(context, context_len)?)?;
                    let signature = input(signature, signature_len)?;
                    Ok(path::verify::<P>(input(public_key, public_key_len)?, &message, signature)?)
                })
            }

            fn hasher_start_pinned(
                hasher: *mut Object<MessageHasher<P>>,
                pin: *const u8, pin_len: usize,
                context: *const u8, context_len: usize,
            ) -> c_int {
                status(|| {
                    let started = pinned::hasher(array::<PIN_LEN>(pin, pin_len)?, input(context, context_len)?)?;
                    Object::blank(hasher)?.fill(|hasher| Ok(hasher.write(started)))
                })
            }

            fn verify_mu_pinned(
                pin: *const u8, pin_len: usize,
                read: Option<Read>, argument: *mut c_void,
                signature: *const u8, signature_len: usize,
                mu: *const u8, mu_len: usize,
            ) -> c_int {
                status(|| {
                    let (pin, signature) = (array(pin, pin_len)?, input(signature, signature_len)?);
                    pinned::verify::<P>(pin, read, argument, &Message::external_mu(array(mu, mu_len)?), signature)
                })
            }

            fn verify_digest_pinned(
                pin: *const u8, pin_len: usize,
                read: Option<Read>, argument: *mut c_void,
                signature: *const u8, signature_len: usize,
                hash: c_int, digest: *const u8, digest_len: usize,
                context: *const u8, context_len: usize,
            ) -> c_int {
                status(|| {
                    let message = prehashed(hash, input(digest, digest_len)?, input(context, context_len)?)?;
                    let (pin, signature) = (array(pin, pin_len)?, input(signature, signature_len)?);
                    pinned::verify::<P>(pin, read, argument, &message, signature)
                })
            }

            fn self_test() -> c_int {
                status(|| path::self_test::<P>().map_err(|_| Failure::SelfTest))
            }
        }

        #[cfg(feature = "sign")]
        pub mod signing {
            use super::*;

            export! {
                concat!("lattisig_ml_dsa_", $number, "_");

                fn keygen(
                    key: *mut Object<Key<P>>,
                    public_key: *mut u8, public_key_len: usize,
                    seed: *const u8, seed_len: usize,
                ) -> c_int {
                    status(|| {
                        let seed = array::<SEED_LEN>(seed, seed_len)?;
                        let public_key = Output::new(public_key, public_key_len, P::PUBLIC_KEY_LEN)?;
                        Object::blank(key)?.fill(|key| Ok(path::keygen(seed, key, public_key.zeroed())?))
                    })
                }

                fn sign(
                    key: *const Object<Key<P>>,
                    signature: *mut u8, signature_len: usize,
                    message: *const u8, message_len: usize,
                    context: *const u8, context_len: usize,
                    random: *const u8, random_len: usize,
                ) -> c_int {
                    status(|| {
                        let (key, randomness) = (Object::get(key)?, randomness(input(random, random_len)?)?);
                        let signature = Output::new(signature, signature_len, P::SIGNATURE_LEN)?;
                        let context = input(context, context_len)?;
                        let message = Message::with_context(input(message, message_len)?, context)?;
                        Ok(path::sign(key, &message, randomness, signature.zeroed())?)
                    })
                }

                fn sign_mu(
                    key: *const Object<Key<P>>,
                    signature: *mut u8, signature_len: usize,
                    mu: *const u8, mu_len: usize,
                    random: *const u8, random_len: usize,
                ) -> c_int {
                    status(|| {
                        let (key, randomness) = (Object::get(key)?, randomness(input(random, random_len)?)?);
                        let signature = Output::new(signature, signature_len, P::SIGNATURE_LEN)?;
                        let message = Message::external_mu(array::<MU_LEN>(mu, mu_len)?);
                        Ok(path::sign(key, &message, randomness, signature.zeroed())?)
                    })
                }
            }
        }
    })*};
}

sets!(ml_dsa_44: MlDsa44 44 "ml-dsa-44", ml_dsa_65: MlDsa65 65 "ml-dsa-65", ml_dsa_87: MlDsa87 87 "ml-dsa-87");

#[test]
fn the_header_numbers_each_hash_by_its_oid() {
    for hash in PreHash::ALL {
        let arc = *hash.oid_der().last().unwrap();
        assert_eq!(define(&hash.name().replace(['-', '/'], "_")), arc.into(), "{hash}");
    }
}

//! The operations on bare metal.

use core::mem::MaybeUninit;

use lattisig_core::low_memory::{SigningKeyRef, VerifyingKeyRef};
use lattisig_core::{ByteArray, Error, Message, MessageHasher, MlDsa, Randomness};

use crate::keccak::keccak;

/// An expanded key that [`keygen`] wrote.
pub struct Key<P: MlDsa>(P::PrivateKeyBytes);

pub fn keygen<'a, P: MlDsa>(
    seed: &[u8],
    key: &'a mut MaybeUninit<Key<P>>,
    public_key: &mut [u8],
) -> Result<&'a mut Key<P>, Error> {
    let key = key.write(Key(ByteArray::ZERO));
    keccak().keygen::<P>(seed, key.0.as_mut(), public_key)?;
    Ok(key)
}

pub fn sign<P: MlDsa>(
    key: &Key<P>,
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    keccak().sign(&SigningKeyRef::from_keygen(&key.0), message, randomness, signature)
}

#[inline(always)]
pub fn verify<P: MlDsa>(public_key: &[u8], message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
    keccak().verify(&VerifyingKeyRef::from_bytes(public_key)?, message, signature)
}

pub fn hasher<P: MlDsa>(public_key: &[u8], context: &[u8]) -> Result<MessageHasher<P>, Error> {
    keccak().hasher_with_context(&VerifyingKeyRef::from_bytes(public_key)?, context)
}

pub fn update<P: MlDsa>(hasher: &mut MessageHasher<P>, piece: &[u8]) {
    keccak().update(hasher, piece);
}

pub fn finish_mu<P: MlDsa>(hasher: &MessageHasher<P>) -> [u8; 64] {
    keccak().finish_mu(hasher)
}

pub fn self_test<P: MlDsa>() -> Result<(), Error> {
    keccak().self_test::<P>()
}

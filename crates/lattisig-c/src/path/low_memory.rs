//! The operations on bare metal.

use core::mem::MaybeUninit;

use lattisig_core::low_memory::{self, SigningKeyRef, VerifyingKeyRef};
use lattisig_core::{ByteArray, Error, Message, MessageHasher, MlDsa, Randomness};

/// An expanded key that [`keygen`] wrote.
pub struct Key<P: MlDsa>(P::PrivateKeyBytes);

pub fn keygen<'a, P: MlDsa>(
    seed: &[u8],
    key: &'a mut MaybeUninit<Key<P>>,
    public_key: &mut [u8],
) -> Result<&'a mut Key<P>, Error> {
    let key = key.write(Key(ByteArray::ZERO));
    low_memory::keygen::<P>(seed, key.0.as_mut(), public_key)?;
    Ok(key)
}

pub fn sign<P: MlDsa>(
    key: &Key<P>,
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    SigningKeyRef::from_keygen(&key.0).sign(message, randomness, signature)
}

#[inline(always)]
pub fn verify<P: MlDsa>(public_key: &[u8], message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
    VerifyingKeyRef::from_bytes(public_key)?.verify(message, signature)
}

pub fn hasher<P: MlDsa>(public_key: &[u8], context: &[u8]) -> Result<MessageHasher<P>, Error> {
    VerifyingKeyRef::from_bytes(public_key)?.hasher_with_context(context)
}

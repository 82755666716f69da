//! The operations on a host.

use core::mem::MaybeUninit;

use lattisig_core::low_memory::VerifyingKeyRef;
use lattisig_core::{Backend, Error, Message, MessageHasher, MlDsa, PrivateKey, PublicKey, Randomness, wiping_stack};

pub type Key<P> = PrivateKey<P>;

pub fn keygen<'a, P: MlDsa>(
    seed: &[u8],
    key: &'a mut MaybeUninit<Key<P>>,
    public_key: &mut [u8],
) -> Result<&'a mut Key<P>, Error> {
    // The key passes through the stack.
    wiping_stack::<[Key<P>; 2], _>(|| {
        PrivateKey::from_seed(Backend::detect(), seed).map(|(private, public)| {
            public_key.copy_from_slice(public.as_bytes());
            key.write(private)
        })
    })
}

pub fn sign<P: MlDsa>(
    key: &Key<P>,
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    key.sign(Backend::detect(), message, randomness).map(|made| signature.copy_from_slice(made.as_ref()))
}

pub fn verify<P: MlDsa>(public_key: &[u8], message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
    unless_blank(public_key)?.verify(Backend::detect(), message, signature)
}

pub fn hasher<P: MlDsa>(public_key: &[u8], context: &[u8]) -> Result<MessageHasher<P>, Error> {
    unless_blank(public_key)?.hasher_with_context(Backend::detect(), context)
}

/// A C program gets the same verdicts on either path.
fn unless_blank<P: MlDsa>(public_key: &[u8]) -> Result<PublicKey<P>, Error> {
    VerifyingKeyRef::<P>::from_bytes(public_key)?;
    PublicKey::from_bytes(public_key)
}

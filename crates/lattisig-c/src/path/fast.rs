//! The operations on a host.

use core::hint::black_box;
use core::mem::MaybeUninit;

use lattisig_core::low_memory::{self, VerifyingKeyRef};
use lattisig_core::{
    Backend, ByteArray, Error, Message, MessageHasher, MlDsa, PrivateKey, PublicKey, Randomness, wiping_stack,
};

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

pub fn update<P: MlDsa>(hasher: &mut MessageHasher<P>, piece: &[u8]) {
    hasher.update(piece);
}

pub fn finish_mu<P: MlDsa>(hasher: &MessageHasher<P>) -> [u8; 64] {
    hasher.finish_mu()
}

/// Holds the low-memory path, which pinned keys take, to its known answers, and then this path to that one.
pub fn self_test<P: MlDsa>() -> Result<(), Error> {
    low_memory::self_test::<P>()?;

    // The device must compute the answers, and not the compiler. The text is longer than a block of the hash.
    let (seed, text) = black_box((&[1; 32], &[2; 200]));
    let message = Message::<P>::new(text);
    let (mut public, mut expected) = (P::PublicKeyBytes::ZERO, P::SignatureBytes::ZERO);
    low_memory::sign_from_seed(seed, &message, Randomness::Deterministic, expected.as_mut())?;

    let (mut key, mut signature) = (MaybeUninit::uninit(), P::SignatureBytes::ZERO);
    sign(keygen(seed, &mut key, public.as_mut())?, &message, Randomness::Deterministic, signature.as_mut())?;
    let (public, signature) = (public.as_ref(), signature.as_ref());
    let mut hasher = hasher::<P>(public, &[])?;
    hasher.update(text);
    verify(public, &hasher.finish(), signature)?;
    let refuses = verify::<P>(public, &Message::new(&[]), signature) == Err(Error::InvalidSignature);
    if refuses && signature == expected.as_ref() { Ok(()) } else { Err(Error::FaultDetected) }
}

/// A C program gets the same verdicts on either path.
fn unless_blank<P: MlDsa>(public_key: &[u8]) -> Result<PublicKey<P>, Error> {
    VerifyingKeyRef::<P>::from_bytes(public_key)?;
    PublicKey::from_bytes(public_key)
}

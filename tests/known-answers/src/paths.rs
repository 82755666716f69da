//! Each path makes a key pair and a signature, checks that the signature verifies for its message
//! and for no other, and hands over the public key, the private key and the signature.

use lattisig_core::low_memory::{self, VerifyingKeyRef};
use lattisig_core::{
    Backend, ByteArray, Error, Message, ParameterSet, PrivateKey, Randomness, SigningTables, VerifyingTables,
};

fn check<P: ParameterSet>(message: &[u8], verify: impl Fn(&Message<'_, P>) -> Result<(), Error>) {
    let verdicts = [message, &message[1..]].map(|message| verify(&Message::new(message)));
    assert_eq!(verdicts, [Ok(()), Err(Error::InvalidSignature)], "{}", P::NAME);
}

pub fn plain<P: ParameterSet, R>(xi: &[u8], message: &[u8], take: impl FnOnce([&[u8]; 3]) -> R) -> R {
    let backend = Backend::detect();
    let (private, public) = PrivateKey::<P>::from_seed(backend, xi).unwrap();
    let signature = private.sign(backend, &Message::new(message), Randomness::Deterministic).unwrap();
    check(message, |message| public.verify(backend, message, signature.as_ref()));
    take([public.as_bytes(), private.as_expanded(), signature.as_ref()])
}

/// From a key that was loaded in its expanded form.
pub fn prepared<P: ParameterSet, R>(xi: &[u8], message: &[u8], take: impl FnOnce([&[u8]; 3]) -> R) -> R {
    let backend = Backend::detect();
    let (made, _) = PrivateKey::<P>::from_seed(backend, xi).unwrap();
    let (private, public) = PrivateKey::<P>::from_expanded(backend, made.as_expanded()).unwrap();
    let (mut signing, mut verifying) = (SigningTables::new(), VerifyingTables::new());
    private.prepare(backend, &mut signing);
    public.prepare(backend, &mut verifying);
    let signature =
        private.sign_prepared(backend, &signing, &Message::new(message), Randomness::Deterministic).unwrap();
    check(message, |message| verifying.verify(backend, message, signature.as_ref()));
    take([public.as_bytes(), private.as_expanded(), signature.as_ref()])
}

pub fn in_low_memory<P: ParameterSet, R>(xi: &[u8], message: &[u8], take: impl FnOnce([&[u8]; 3]) -> R) -> R {
    let (mut private, mut public) = (P::PrivateKeyBytes::ZERO, P::PublicKeyBytes::ZERO);
    let mut signature = P::SignatureBytes::ZERO;
    let key = low_memory::keygen::<P>(xi, private.as_mut(), public.as_mut()).unwrap();
    key.sign(&Message::new(message), Randomness::Deterministic, signature.as_mut()).unwrap();
    let verifier = VerifyingKeyRef::<P>::from_bytes(public.as_ref()).unwrap();
    check(message, |message| verifier.verify(message, signature.as_ref()));
    take([public.as_ref(), private.as_ref(), signature.as_ref()])
}

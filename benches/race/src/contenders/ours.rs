//! lattisig.

use lattisig::signature::{Signer, Verifier};
use lattisig::{Backend, Message, MlDsa, ParameterSet, Randomness, Signature, SigningKey, VerifyingKey};
use lattisig_core::{PrivateKey, PublicKey};

use super::{Contender, system_random};

/// The `lattisig` crate, which picks its backend.
#[derive(Clone, Copy)]
pub struct Lattisig<P>(pub P);

impl<P: ParameterSet> Contender for Lattisig<P> {
    type Key = SigningKey<P>;
    type Signature = Signature<P>;

    fn name(self) -> &'static str {
        P::NAME
    }

    fn generate(self) -> Self::Key {
        SigningKey::generate().expect("the system has randomness")
    }

    fn sign(self, key: &Self::Key, message: &[u8]) -> Self::Signature {
        key.sign(message)
    }

    fn verify(self, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        match (&VerifyingKey::<P>::from_bytes(public), &Signature::from_bytes(signature)) {
            (Ok(public), Ok(signature)) => public.verify(message, signature).is_ok(),
            _ => false,
        }
    }

    fn public_bytes(self, key: &Self::Key) -> Vec<u8> {
        key.verifying_key().as_bytes().into()
    }

    fn signature_bytes(self, signature: &Self::Signature) -> Vec<u8> {
        signature.as_bytes().into()
    }
}

/// A backend of our choice, through `lattisig-core`.
#[derive(Clone, Copy)]
pub struct Forced<P>(pub P, pub Backend);

impl<P: MlDsa> Contender for Forced<P> {
    type Key = (PrivateKey<P>, PublicKey<P>);
    type Signature = P::SignatureBytes;

    fn name(self) -> &'static str {
        P::NAME
    }

    fn generate(self) -> Self::Key {
        PrivateKey::from_seed(self.1, &system_random()).expect("every seed is an ML-DSA key")
    }

    fn sign(self, key: &Self::Key, message: &[u8]) -> Self::Signature {
        let randomness = Randomness::Hedged(&system_random());
        key.0.sign(self.1, &Message::new(message), randomness).expect("signing ends")
    }

    fn verify(self, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        PublicKey::<P>::from_bytes(public)
            .is_ok_and(|public| public.verify(self.1, &Message::new(message), signature).is_ok())
    }

    fn public_bytes(self, key: &Self::Key) -> Vec<u8> {
        key.1.as_bytes().into()
    }

    fn signature_bytes(self, signature: &Self::Signature) -> Vec<u8> {
        signature.as_ref().into()
    }
}

//! aws-lc-rs: AWS-LC's C and assembly.

use aws_lc_rs::signature::{KeyPair, PqdsaKeyPair, PqdsaSigningAlgorithm, UnparsedPublicKey};

use super::Contender;

/// One of its `ML_DSA_*_SIGNING` algorithms.
#[derive(Clone, Copy)]
pub struct AwsLc(pub &'static PqdsaSigningAlgorithm);

impl Contender for AwsLc {
    type Key = PqdsaKeyPair;
    type Signature = Vec<u8>;

    fn name(self) -> &'static str {
        "aws-lc-rs"
    }

    fn generate(self) -> Self::Key {
        PqdsaKeyPair::generate(self.0).expect("the system has randomness")
    }

    fn sign(self, key: &Self::Key, message: &[u8]) -> Vec<u8> {
        let mut signature = vec![0; self.0.signature_len()];
        key.sign(message, &mut signature).expect("signing ends");
        signature
    }

    fn verify(self, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(self.0.verification_algorithm(), public).verify(message, signature).is_ok()
    }

    fn public_bytes(self, key: &Self::Key) -> Vec<u8> {
        key.public_key().as_ref().into()
    }

    fn signature_bytes(self, signature: &Vec<u8>) -> Vec<u8> {
        signature.clone()
    }
}

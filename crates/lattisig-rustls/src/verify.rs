//! Verifying handshakes and certificates.

use lattisig::{Message, MlDsa44, MlDsa65, MlDsa87, Signature, VerifyingKey};
use rustls::SignatureScheme;
use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};

use crate::Set;

/// Verifies ML-DSA-44.
pub static ML_DSA_44: &dyn SignatureVerificationAlgorithm = &Verifier(MlDsa44);
/// Verifies ML-DSA-65.
pub static ML_DSA_65: &dyn SignatureVerificationAlgorithm = &Verifier(MlDsa65);
/// Verifies ML-DSA-87.
pub static ML_DSA_87: &dyn SignatureVerificationAlgorithm = &Verifier(MlDsa87);

/// All three, as `verify_for_usage` of `rustls-webpki` takes them.
pub static ALGORITHMS: &[&dyn SignatureVerificationAlgorithm] = &[ML_DSA_44, ML_DSA_65, ML_DSA_87];

pub(crate) static MAPPING: [(SignatureScheme, &[&dyn SignatureVerificationAlgorithm]); 3] =
    [(MlDsa44::SCHEME, &[ML_DSA_44]), (MlDsa65::SCHEME, &[ML_DSA_65]), (MlDsa87::SCHEME, &[ML_DSA_87])];

#[derive(Debug)]
struct Verifier<P>(P);

impl<P: Set> SignatureVerificationAlgorithm for Verifier<P> {
    fn verify_signature(&self, public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        VerifyingKey::<P>::from_bytes(public_key)
            .and_then(|key| key.verify_message(&Message::new(message), &Signature::from_bytes(signature)?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        P::IDENTIFIER
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        P::IDENTIFIER
    }
}

//! libcrux-ml-dsa: Rust, with a SIMD and a portable form.

use libcrux_ml_dsa::{
    MLDSAKeyPair, MLDSASignature, MLDSASigningKey, MLDSAVerificationKey, SigningError, VerificationError,
};

use super::{Contender, system_random};

type Sign<Key, Signature> = fn(&Key, &[u8], &[u8], [u8; 32]) -> Result<Signature, SigningError>;
type Verify<Key, Signature> = fn(&Key, &[u8], &[u8], &Signature) -> Result<(), VerificationError>;

/// One module of the crate. [`libcrux!`](crate::libcrux) fills it in.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are that module's functions")]
pub struct Libcrux<const PUBLIC: usize, const PRIVATE: usize, const SIGNATURE: usize> {
    pub generate_key_pair: fn([u8; 32]) -> MLDSAKeyPair<PUBLIC, PRIVATE>,
    pub sign: Sign<MLDSASigningKey<PRIVATE>, MLDSASignature<SIGNATURE>>,
    pub verify: Verify<MLDSAVerificationKey<PUBLIC>, MLDSASignature<SIGNATURE>>,
}

/// The [`Libcrux`] of a module: `ml_dsa_44`, which picks `simd256` on a CPU with AVX2, or
/// `ml_dsa_44::portable`.
#[macro_export]
macro_rules! libcrux {
    ($($module:ident)::+) => {{
        use libcrux_ml_dsa::$($module)::+::{generate_key_pair, sign, verify};
        $crate::contenders::Libcrux { generate_key_pair, sign, verify }
    }};
}

impl<const PUBLIC: usize, const PRIVATE: usize, const SIGNATURE: usize> Contender
    for Libcrux<PUBLIC, PRIVATE, SIGNATURE>
{
    type Key = MLDSAKeyPair<PUBLIC, PRIVATE>;
    type Signature = MLDSASignature<SIGNATURE>;

    fn name(self) -> &'static str {
        "libcrux"
    }

    fn generate(self) -> Self::Key {
        (self.generate_key_pair)(system_random())
    }

    fn sign(self, key: &Self::Key, message: &[u8]) -> Self::Signature {
        (self.sign)(&key.signing_key, message, &[], system_random()).expect("signing ends")
    }

    fn verify(self, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        match (&public.try_into().map(MLDSAVerificationKey::new), &signature.try_into().map(MLDSASignature::new)) {
            (Ok(public), Ok(signature)) => (self.verify)(public, message, &[], signature).is_ok(),
            _ => false,
        }
    }

    fn public_bytes(self, key: &Self::Key) -> Vec<u8> {
        key.verification_key.as_slice().into()
    }

    fn signature_bytes(self, signature: &Self::Signature) -> Vec<u8> {
        signature.as_slice().into()
    }
}

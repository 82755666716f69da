//! ML-DSA-65 for JavaScript.

use lattisig::signature::{Signer, Verifier};
use lattisig::{Backend, MlDsa65, Signature, SigningKey, VerifyingKey};
use wasm_bindgen::prelude::*;

/// JavaScript's `free()` wipes it.
#[wasm_bindgen]
pub struct Key(SigningKey<MlDsa65>);

#[wasm_bindgen]
impl Key {
    pub fn generate() -> Result<Key, JsError> {
        Ok(Self(SigningKey::generate()?))
    }

    #[wasm_bindgen(js_name = publicKey)]
    pub fn public_key(&self) -> Vec<u8> {
        self.0.verifying_key().as_bytes().to_vec()
    }

    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>, JsError> {
        Ok(self.0.try_sign(message)?.as_bytes().to_vec())
    }
}

/// Throws if the key or the signature has the wrong length.
#[wasm_bindgen]
pub fn verify(public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<bool, JsError> {
    let key = VerifyingKey::<MlDsa65>::from_bytes(public_key)?;
    Ok(key.verify(message, &Signature::from_bytes(signature)?).is_ok())
}

/// "simd128" or "portable".
#[wasm_bindgen]
pub fn backend() -> String {
    Backend::detect().name().into()
}

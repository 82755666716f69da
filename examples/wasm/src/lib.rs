//! ML-DSA-65 for JavaScript.

use js_sys::Uint8Array;
use lattisig::pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding};
use lattisig::{Backend, Message, MlDsa65, Signature, SigningKey, VerifyingKey, Zeroizing};
use wasm_bindgen::prelude::*;

/// JavaScript's `free()` wipes it.
#[wasm_bindgen]
pub struct Key(SigningKey<MlDsa65>);

#[wasm_bindgen]
impl Key {
    pub fn generate() -> Result<Key, JsError> {
        Ok(Self(SigningKey::generate()?))
    }

    /// From PKCS#8 in PEM, as `lattisig keygen` and OpenSSL write it. `KeyFile` reads more kinds of file, but links
    /// every algorithm, which makes the module five times as large.
    pub fn load(pem: String) -> Result<Key, JsError> {
        let pem = Zeroizing::new(pem);
        // An editor may have added a byte-order mark or blank lines.
        Ok(Self(SigningKey::from_pkcs8_pem(pem.trim_start_matches('\u{feff}').trim())?))
    }

    /// The text that `load` takes. Our copy is wiped, but nothing can wipe a string of JavaScript.
    #[wasm_bindgen(unchecked_return_type = "string")]
    pub fn save(&self) -> Result<JsValue, JsError> {
        Ok(JsValue::from_str(&self.0.to_pkcs8_pem(LineEnding::LF)?))
    }

    #[wasm_bindgen(js_name = publicKey)]
    pub fn public_key(&self) -> Vec<u8> {
        self.0.verifying_key().as_bytes().to_vec()
    }

    /// The context, of up to 255 bytes, says what the signature is for. The verifier must give the same.
    pub fn sign(&self, message: Uint8Array, context: Option<Uint8Array>) -> Result<Vec<u8>, JsError> {
        Ok(self.0.sign_with_context(&bytes(message)?, &bytes(context.unwrap_or_default())?)?.as_bytes().to_vec())
    }
}

/// Throws if the key, the signature or the context has a wrong length.
#[wasm_bindgen]
pub fn verify(
    public_key: Uint8Array,
    message: Uint8Array,
    signature: Uint8Array,
    context: Option<Uint8Array>,
) -> Result<bool, JsError> {
    let key = VerifyingKey::<MlDsa65>::from_bytes(&bytes(public_key)?)?;
    let (message, context) = (bytes(message)?, bytes(context.unwrap_or_default())?);
    let signature = Signature::from_bytes(&bytes(signature)?)?;
    Ok(key.verify_message(&Message::with_context(&message, &context)?, &signature).is_ok())
}

/// "simd128" or "portable".
#[wasm_bindgen]
pub fn backend() -> String {
    Backend::detect().name().into()
}

/// JavaScript can pass anything. For a `&[u8]`, `wasm-bindgen` would take a string's letters for zeros.
fn bytes(array: Uint8Array) -> Result<Vec<u8>, JsError> {
    if array.has_type::<Uint8Array>() { Ok(array.to_vec()) } else { Err(JsError::new("bytes must be a Uint8Array")) }
}

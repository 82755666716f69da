//! A user's program that adds ML-DSA to a rustls provider.

use lattisig::pkcs8::EncodePrivateKey;
use lattisig::{MlDsa65, SigningKey};
use rustls::SignatureScheme;
use rustls::pki_types::PrivateKeyDer;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let provider = lattisig_rustls::with_ml_dsa(rustls_graviola::default_provider());
    let key = SigningKey::<MlDsa65>::generate()?;
    let der = PrivateKeyDer::Pkcs8(key.to_pkcs8_der()?.as_bytes().to_vec().into());
    let signer = provider.key_provider.load_private_key(der)?.choose_scheme(&[SignatureScheme::ML_DSA_65]);
    let signature = signer.ok_or("the key has no scheme")?.sign(b"hello")?;

    let public = key.verifying_key().as_bytes();
    assert!(lattisig_rustls::ML_DSA_65.verify_signature(public, b"hello", &signature).is_ok());
    assert!(lattisig_rustls::ML_DSA_65.verify_signature(public, b"jello", &signature).is_err());
    println!("rustls: signed and verified");
    Ok(())
}

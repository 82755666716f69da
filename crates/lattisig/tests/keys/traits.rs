//! The traits of `pkcs8`, `spki` and `serde`, and certificates built on them.

use std::time::Duration;

use lattisig::pkcs8::der::Encode;
use lattisig::pkcs8::spki::{
    self, DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding, SubjectPublicKeyInfoOwned,
};
use lattisig::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding};
use lattisig::signature::{Keypair, Signer};
use lattisig::{Algorithm, AnySigningKey, AnyVerifyingKey, Encoding, MlDsa44, MlDsa65, SigningKey, VerifyingKey};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::time::Validity;

use crate::support::{check_self_signed, key, released};

fn pem(name: &str) -> String {
    String::from_utf8(released(&format!("{name}.pem"))).unwrap()
}

fn certify<S: SignatureBitStringEncoding, K>(key: &K)
where
    K: Signer<S> + Keypair<VerifyingKey: EncodePublicKey> + DynSignatureAlgorithmIdentifier,
{
    let profile = Root::new(false, "CN=Test,O=Test,C=US".parse().unwrap()).unwrap();
    let validity = Validity::from_now(Duration::from_secs(60)).unwrap();
    let public = SubjectPublicKeyInfoOwned::from_key(&key.verifying_key()).unwrap();
    let certificate = CertificateBuilder::new(profile, 1u8.into(), validity, public).unwrap().build(key).unwrap();
    check_self_signed(&certificate.to_der().unwrap());
}

#[test]
fn typed_keys_read_every_form_and_write_the_seed() {
    let key = SigningKey::<MlDsa44>::try_from(&key(Algorithm::ML_DSA_44)).unwrap();
    for form in ["Seed", "Expanded", "Both", "BareSeed", "BareExpanded", "OqsKeyPair"] {
        let loaded = SigningKey::from_pkcs8_pem(&pem(&format!("ML-DSA-44.{form}"))).unwrap();
        assert_eq!(loaded, key);
        let written = if loaded.seed().is_some() { "ML-DSA-44.Seed" } else { "ML-DSA-44.Expanded" };
        assert_eq!(*loaded.to_pkcs8_pem(LineEnding::LF).unwrap(), pem(written));
    }
    assert_eq!(VerifyingKey::from_public_key_pem(&pem("ML-DSA-44.Public")).as_ref(), Ok(key.verifying_key()));
    assert_eq!(key.verifying_key().to_public_key_pem(LineEnding::LF), Ok(pem("ML-DSA-44.Public")));
    certify(&key);
    certify(&key.prepare());
}

#[test]
fn typed_keys_refuse_other_sets_and_parts_that_disagree() {
    let unknown = spki::Error::OidUnknown { oid: Algorithm::ML_DSA_44.oid().unwrap() };
    assert_eq!(SigningKey::<MlDsa65>::from_pkcs8_pem(&pem("ML-DSA-44.Seed")), Err(unknown.into()));
    assert_eq!(VerifyingKey::<MlDsa65>::from_public_key_pem(&pem("ML-DSA-44.Public")), Err(unknown));

    let mut both = key(Algorithm::ML_DSA_44).encode_as(Encoding::Der, lattisig::PrivateKeyForm::Both).unwrap();
    *both.last_mut().unwrap() ^= 1;
    assert!(SigningKey::<MlDsa44>::from_pkcs8_der(&both).is_err());
    assert!(AnySigningKey::from_pkcs8_der(&both).is_err());
}

#[test]
fn run_time_keys_have_the_traits() {
    for key in Algorithm::all().filter(|algorithm| algorithm.oid().is_some()).map(key) {
        let public = key.verifying_key();
        assert_eq!(AnySigningKey::from_pkcs8_der(key.to_pkcs8_der().unwrap().as_bytes()).as_ref(), Ok(&key));
        assert_eq!(
            AnyVerifyingKey::from_public_key_der(public.to_public_key_der().unwrap().as_bytes()).as_ref(),
            Ok(public)
        );
        certify(&key);
    }
}

#[cfg(feature = "composite-p256")]
#[test]
fn typed_composites_have_the_traits() {
    use lattisig::composite::{MlDsa44P256, MlDsa65P256, SigningKey, VerifyingKey};

    let file = pem("MLDSA65-ECDSA-P256-SHA512.Seed");
    let key = SigningKey::<MlDsa65P256>::from_pkcs8_pem(&file).unwrap();
    assert_eq!(*key.to_pkcs8_pem(LineEnding::LF).unwrap(), file);
    let public = key.verifying_key().to_public_key_der().unwrap();
    assert_eq!(VerifyingKey::from_public_key_der(public.as_bytes()).as_ref(), Ok(key.verifying_key()));
    // Their private keys have one layout, so only the identifier tells them apart.
    assert!(SigningKey::<MlDsa44P256>::from_pkcs8_pem(&file).is_err());
    certify(&key);
}

#[cfg(feature = "serde")]
#[test]
fn public_values_go_through_serde() {
    use lattisig::{AnySignature, Signature};
    use serde_json::{from_value, json};

    let any = key(Algorithm::ML_DSA_44);
    let typed = SigningKey::<MlDsa44>::try_from(&any).unwrap();
    let signature = typed.sign(b"");
    let (public_hex, signature_hex) = (hex::encode(typed.verifying_key()), hex::encode(&signature));

    assert_eq!(json!([typed.verifying_key(), signature]), json!([public_hex, signature_hex]));
    assert_eq!(json!(any.verifying_key()), json!(["ML-DSA-44", public_hex]));
    assert_eq!(from_value::<VerifyingKey<MlDsa44>>(json!(public_hex)).unwrap(), *typed.verifying_key());
    assert_eq!(from_value::<AnyVerifyingKey>(json!(["ml-dsa-44", public_hex])).unwrap(), *any.verifying_key());
    assert_eq!(from_value::<Signature<MlDsa44>>(json!(signature_hex)).unwrap(), signature);
    assert_eq!(from_value::<AnySignature>(json!(signature_hex)).unwrap().as_bytes(), signature.as_bytes());
    let error = from_value::<VerifyingKey<MlDsa65>>(json!(public_hex)).unwrap_err();
    assert!(error.to_string().contains("ML-DSA-65 needs 1952"), "{error}");
}

//! Makes a self-signed ML-DSA-65 certificate with `x509-cert`, checks its signature and prints it.
//!
//! `cargo run --release --example certificate`

use std::error::Error;
use std::time::Duration;

use lattisig::pkcs8::LineEnding;
use lattisig::signature::Verifier;
use lattisig::{MlDsa65, Signature, SigningKey, VerifyingKey};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::referenced::OwnedToRef;
use x509_cert::der::{Encode, EncodePem};
use x509_cert::spki::{SignatureAlgorithmIdentifier, SubjectPublicKeyInfoOwned};
use x509_cert::time::Validity;

fn main() -> Result<(), Box<dyn Error>> {
    let key = SigningKey::<MlDsa65>::generate()?;
    let profile = Root::new(false, "CN=Example Root,O=Example,C=US".parse()?)?;
    let validity = Validity::from_now(Duration::from_secs(365 * 24 * 60 * 60))?;
    let public = SubjectPublicKeyInfoOwned::from_key(key.verifying_key())?;
    let certificate =
        CertificateBuilder::new(profile, 1u8.into(), validity, public)?.build::<_, Signature<MlDsa65>>(&key)?;

    // This checks the signature alone. Dates, names and uses are a path validator's job.
    let signed = certificate.tbs_certificate();
    let issuer = VerifyingKey::<MlDsa65>::try_from(signed.subject_public_key_info().owned_to_ref())?;
    if certificate.signature_algorithm().owned_to_ref() != VerifyingKey::<MlDsa65>::SIGNATURE_ALGORITHM_IDENTIFIER {
        return Err("the certificate is not signed with ML-DSA-65".into());
    }
    issuer.verify(&signed.to_der()?, &Signature::from_bytes(certificate.signature().raw_bytes())?)?;

    print!("{}", certificate.to_pem(LineEnding::LF)?);
    Ok(())
}

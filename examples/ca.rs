//! A certificate authority with `x509-cert`. It makes a root and an intermediate, issues a TLS
//! certificate from a request, and prints the chain: leaf, intermediate, root.
//!
//! `cargo run --release --example ca -- www.example.com request.pem`
//!
//! The request must be for an ML-DSA-65 key. A real authority also stores its keys, and first checks
//! that the applicant controls the name.

use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use lattisig::pkcs8::LineEnding;
use lattisig::{Message, MlDsa65, MlDsa87, Signature, SigningKey, VerifyingKey};
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateSigningRequestDer, DnsName};
use x509_cert::Certificate;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::profile::cabf::tls::{CertificateType, Subordinate, Subscriber};
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::asn1::Ia5String;
use x509_cert::der::referenced::OwnedToRef;
use x509_cert::der::{Decode, Encode, EncodePem};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::name::Name;
use x509_cert::request::CertReq;
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{SignatureAlgorithmIdentifier, SubjectPublicKeyInfoOwned};
use x509_cert::time::Validity;

/// The key of a request in PEM, if the request proves that the applicant holds it.
fn applicants_key(request: &[u8]) -> Result<SubjectPublicKeyInfoOwned> {
    let der = CertificateSigningRequestDer::from_pem_slice(request).context("found no certificate request in PEM")?;
    let request = CertReq::from_der(&der)?;
    let expected = VerifyingKey::<MlDsa65>::SIGNATURE_ALGORITHM_IDENTIFIER;
    ensure!(request.algorithm.owned_to_ref() == expected, "the request is not signed with ML-DSA-65");
    let key = VerifyingKey::<MlDsa65>::try_from(request.info.public_key.owned_to_ref())?;
    let signature = Signature::from_bytes(request.signature.as_bytes().context("the signature is not whole bytes")?)?;
    key.verify_message(&Message::new(&request.info.to_der()?), &signature)?;
    Ok(request.info.public_key)
}

fn draft<P: BuilderProfile>(profile: P, days: u64, key: SubjectPublicKeyInfoOwned) -> Result<CertificateBuilder<P>> {
    let mut serial = [0; 16];
    getrandom::fill(&mut serial)?;
    let validity = Validity::from_now(Duration::from_secs(days * 24 * 60 * 60))?;
    Ok(CertificateBuilder::new(profile, SerialNumber::new(&serial)?, validity, key)?)
}

/// Leaf, intermediate and root. Only the key comes from `request`: the authority decides all else.
pub fn issue(host: &str, request: &[u8]) -> Result<[Certificate; 3]> {
    DnsName::try_from(host).with_context(|| format!("{host:?} is not a DNS name"))?;
    // A name in a certificate has no dot for the root: RFC 5280, section 4.2.1.6.
    let host = host.strip_suffix('.').unwrap_or(host);
    let applicant = applicants_key(request)?;

    let root_key = SigningKey::<MlDsa87>::generate()?;
    let root_name: Name = "CN=Example Root,O=Example,C=US".parse()?;
    let public = SubjectPublicKeyInfoOwned::from_key(root_key.verifying_key())?;
    let root = draft(Root::new(false, root_name.clone())?, 3650, public)?.build::<_, Signature<_>>(&root_key)?;

    let issuing_key = SigningKey::<MlDsa65>::generate()?;
    let issuing_name: Name = "CN=Example Issuer,O=Example,C=US".parse()?;
    let profile = Subordinate {
        issuer: root_name,
        subject: issuing_name.clone(),
        path_len_constraint: Some(0),
        emits_ocsp_response: false,
        client_auth: false,
    };
    let public = SubjectPublicKeyInfoOwned::from_key(issuing_key.verifying_key())?;
    let intermediate = draft(profile, 365, public)?.build::<_, Signature<_>>(&root_key)?;

    // The subject is empty, as RFC 5280 allows: a common name could hold only 64 bytes of the host's.
    let names = vec![GeneralName::DnsName(Ia5String::new(host)?)];
    let certificate_type = CertificateType::domain_validated(Name::default(), names.clone())?;
    let mut leaf = draft(Subscriber { certificate_type, issuer: issuing_name, client_auth: false }, 30, applicant)?;
    leaf.add_extension(&SubjectAltName(names))?;
    Ok([leaf.build::<_, Signature<_>>(&issuing_key)?, intermediate, root])
}

fn main() -> Result<()> {
    let [_, host, path] = &env::args_os().collect::<Vec<_>>()[..] else { bail!("usage: ca HOST REQUEST.pem") };
    let request = fs::read(path).with_context(|| format!("cannot read {path:?}"))?;
    for certificate in issue(&host.to_string_lossy(), &request)? {
        print!("{}", certificate.to_pem(LineEnding::LF)?);
    }
    Ok(())
}

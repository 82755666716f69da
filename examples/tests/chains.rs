//! The CA, with `rustls-webpki` alone as the path validator.

use lattisig::pkcs8::LineEnding;
use lattisig::{MlDsa, MlDsa44, MlDsa65, Signature, SigningKey};
use lattisig_rustls::{ALGORITHMS, ML_DSA_65};
use rustls_pki_types::{CertificateDer, SignatureVerificationAlgorithm, UnixTime};
use webpki::{EndEntityCert, KeyUsage};
use x509_cert::builder::Builder;
use x509_cert::der::{Encode, EncodePem};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::request::{CertReq, RequestBuilder};

use crate::{ca, refusal};

const HOST: &str = "www.example.com";

fn request<P: MlDsa>() -> CertReq {
    let key = SigningKey::<P>::from_seed(&[1; 32]).unwrap();
    RequestBuilder::new("CN=any".parse().unwrap()).unwrap().build::<_, Signature<P>>(&key).unwrap()
}

fn pem(request: &CertReq) -> Vec<u8> {
    request.to_pem(LineEnding::CRLF).unwrap().into_bytes()
}

fn validate(chain: &[Vec<u8>; 3], algorithms: &[&dyn SignatureVerificationAlgorithm]) -> Result<(), webpki::Error> {
    let [leaf, intermediate, root] = chain.each_ref().map(|der| CertificateDer::from(&der[..]));
    let (roots, intermediates) = ([webpki::anchor_from_trusted_cert(&root)?], [intermediate]);
    let leaf = EndEntityCert::try_from(&leaf)?;
    leaf.verify_for_usage(algorithms, &roots, &intermediates, UnixTime::now(), KeyUsage::server_auth(), None, None)?;
    leaf.verify_is_valid_for_subject_name(&HOST.try_into().unwrap())
}

#[test]
fn webpki_accepts_the_chain_and_no_damaged_link() {
    let chain = ca::issue(HOST, &pem(&request::<MlDsa65>())).unwrap().map(|link| link.to_der().unwrap());
    assert_eq!(validate(&chain, ALGORITHMS), Ok(()));
    // The root signs with ML-DSA-87.
    assert!(validate(&chain, &[ML_DSA_65]).is_err());
    for link in 0..2 {
        let mut chain = chain.clone();
        // Within the certified key.
        chain[link][1000] ^= 1;
        assert_eq!(validate(&chain, ALGORITHMS), Err(webpki::Error::InvalidSignatureForPublicKey));
    }
}

#[test]
fn the_dot_of_the_root_stays_out_of_a_certificate() {
    let [leaf, ..] = ca::issue(&format!("{HOST}."), &pem(&request::<MlDsa65>())).unwrap();
    let (_, names) = leaf.tbs_certificate().get_extension::<SubjectAltName>().unwrap().unwrap();
    assert!(matches!(&names.0[..], [GeneralName::DnsName(name)] if name.as_str() == HOST), "{names:?}");
}

#[test]
fn bad_requests_are_refused() {
    let mut altered = request::<MlDsa65>();
    assert!(refusal(ca::issue("no name", &pem(&altered))).contains("not a DNS name"));
    altered.info.subject = "CN=other".parse().unwrap();
    assert_eq!(refusal(ca::issue(HOST, &pem(&altered))), lattisig::Error::InvalidSignature.to_string());
    assert!(refusal(ca::issue(HOST, &pem(&request::<MlDsa44>()))).contains("not signed with ML-DSA-65"));
    assert!(refusal(ca::issue(HOST, b"")).contains("no certificate request"));
}

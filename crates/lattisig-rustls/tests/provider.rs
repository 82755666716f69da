//! What needs no real provider. `tests/tls` in the repository has the handshakes.

use std::path::Path;
use std::sync::Arc;
use std::{fs, ptr};

use lattisig_rustls::{ALGORITHMS, ML_DSA_44, ML_DSA_65, with_ml_dsa};
use rustls::SignatureScheme::{self, ED25519};
use rustls::crypto::{CryptoProvider, GetRandomFailed, KeyProvider, SecureRandom, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer};
use rustls::sign::{CertifiedKey, SigningKey};
use rustls::{Error, InconsistentKeys};

const SCHEMES: [SignatureScheme; 3] =
    [SignatureScheme::ML_DSA_44, SignatureScheme::ML_DSA_65, SignatureScheme::ML_DSA_87];

/// Its generator repeats one byte, or fails.
#[derive(Debug)]
struct Base(Option<u8>);

impl SecureRandom for Base {
    fn fill(&self, bytes: &mut [u8]) -> Result<(), GetRandomFailed> {
        self.0.map(|byte| bytes.fill(byte)).ok_or(GetRandomFailed)
    }
}

impl KeyProvider for Base {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, Error> {
        Err(Error::General(format!("the base got {:?}", der.secret_der())))
    }
}

fn provider(base: &'static Base) -> CryptoProvider {
    static ALGORITHMS: WebPkiSupportedAlgorithms =
        WebPkiSupportedAlgorithms { all: &[ML_DSA_65], mapping: &[(ED25519, &[]), (SCHEMES[1], &[])] };
    with_ml_dsa(CryptoProvider {
        cipher_suites: Vec::new(),
        kx_groups: Vec::new(),
        signature_verification_algorithms: ALGORITHMS,
        secure_random: base,
        key_provider: base,
    })
}

fn released<T: PemObject>(name: &str) -> T {
    T::from_pem_slice(&fs::read(Path::new("../../kats/keys").join(format!("{name}.pem"))).unwrap()).unwrap()
}

fn load(der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, Error> {
    provider(&Base(Some(1))).key_provider.load_private_key(der)
}

#[test]
fn ml_dsa_comes_first_and_once() {
    let once = provider(&Base(None));
    for provider in [once.clone(), with_ml_dsa(once)] {
        let algorithms = provider.signature_verification_algorithms;
        assert_eq!(algorithms.supported_schemes(), [&SCHEMES[..], &[ED25519]].concat());
        assert_eq!(algorithms.all.len(), 3);
        assert!(!provider.fips());
    }
}

#[test]
fn a_base_is_extended_once() {
    static BASES: [Base; 2] = [Base(Some(1)), Base(Some(2))];
    let [first, again, other] = [0, 0, 1].map(|index| provider(&BASES[index]).key_provider);
    assert!(ptr::addr_eq(first, again) && !ptr::addr_eq(first, other));
}

#[test]
fn each_set_signs_under_its_own_scheme_alone() {
    for (index, set) in ["44", "65", "87"].into_iter().enumerate() {
        let key = load(released(&format!("ML-DSA-{set}.Seed"))).unwrap();
        let others: Vec<_> = SCHEMES.into_iter().filter(|&scheme| scheme != SCHEMES[index]).collect();
        assert!(key.choose_scheme(&others).is_none());
        let signer = key.choose_scheme(&SCHEMES).unwrap();
        assert_eq!(signer.scheme(), SCHEMES[index]);

        let (signature, public) = (signer.sign(b"transcript").unwrap(), key.public_key().unwrap());
        let public = webpki::RawPublicKeyEntity::try_from(&public).unwrap();
        for (other, &algorithm) in ALGORITHMS.iter().enumerate() {
            assert_eq!(public.verify_signature(algorithm, b"transcript", &signature).is_ok(), other == index);
        }
        assert!(public.verify_signature(ALGORITHMS[index], b"another", &signature).is_err());
        assert!(public.verify_signature(ALGORITHMS[index], b"transcript", &signature[1..]).is_err());
    }
    assert!(ML_DSA_44.verify_signature(&[], &[], &[]).is_err());
}

#[test]
fn every_form_matches_its_certificate_and_another_key_does_not() {
    let chain: Vec<CertificateDer<'_>> = vec![released("ML-DSA-44.Certificate")];
    let certify = |name: &str| CertifiedKey::new(chain.clone(), load(released(name)).unwrap()).keys_match();
    for form in ["Seed", "Expanded", "Both", "BareSeed", "BareExpanded", "OqsKeyPair"] {
        assert_eq!(certify(&format!("ML-DSA-44.{form}")), Ok(()), "{form}");
    }
    assert_eq!(certify("ML-DSA-65.Seed"), Err(InconsistentKeys::KeyMismatch.into()));
}

#[test]
fn signing_is_hedged_with_the_bases_generator() {
    let sign = |base| {
        let key = provider(base).key_provider.load_private_key(released("ML-DSA-44.Seed")).unwrap();
        key.choose_scheme(&SCHEMES).unwrap().sign(b"transcript")
    };
    assert_ne!(sign(&Base(Some(1))).unwrap(), sign(&Base(Some(2))).unwrap());
    assert_eq!(sign(&Base(None)), Err(Error::FailedToGetRandomBytes));
}

#[test]
fn other_keys_reach_the_base_whole() {
    let not_der = PrivateKeyDer::Pkcs8(vec![1, 2, 3].into());
    for der in [released("MLDSA44-Ed25519-SHA512.Seed"), not_der, PrivateKeyDer::Sec1(vec![4].into())] {
        assert_eq!(load(der.clone_key()).err(), Base(None).load_private_key(der).err());
    }
}

#[test]
fn a_damaged_key_is_named_and_not_passed_on() {
    let mut der = released::<PrivatePkcs8KeyDer<'_>>("ML-DSA-44.Both").secret_pkcs8_der().to_vec();
    *der.last_mut().unwrap() ^= 1;
    let error = load(PrivateKeyDer::Pkcs8(der.into())).unwrap_err();
    assert!(error.to_string().contains("the ML-DSA-44 private key is malformed"), "{error}");
}

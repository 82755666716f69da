//! The AlgorithmIdentifier of a key.

use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};

use crate::any::Accepted;
use crate::{Algorithm, AnyVerifyingKey, Error, PreHash};

/// Round 3.1 and the 2023 draft, as other libraries have them.
const BEFORE_THE_STANDARD: &[(&str, ObjectIdentifier)] = &[
    ("Dilithium2-R3", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.7.4.4")),
    ("Dilithium3-R3", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.7.6.5")),
    ("Dilithium5-R3", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.7.8.7")),
    ("Dilithium2-AES-R3", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.11.4.4")),
    ("Dilithium3-AES-R3", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.11.6.5")),
    ("Dilithium5-AES-R3", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.11.8.7")),
    ("ML-DSA-44-ipd", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.12.4.4")),
    ("ML-DSA-65-ipd", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.12.6.5")),
    ("ML-DSA-87-ipd", ObjectIdentifier::new_unwrap("1.3.6.1.4.1.2.267.12.8.7")),
];

/// With SHA-512.
const HASH_ML_DSA: &[(&str, ObjectIdentifier)] = &[
    ("ML-DSA-44", ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.32")),
    ("ML-DSA-65", ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.33")),
    ("ML-DSA-87", ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.34")),
];

/// Keys that users are likely to have, by identifier or by the arc above it.
const FOREIGN: &[(&str, ObjectIdentifier)] = {
    use ObjectIdentifier as Oid;
    &[
        ("RSA", Oid::new_unwrap("1.2.840.113549.1.1")),
        ("Diffie-Hellman", Oid::new_unwrap("1.2.840.113549.1.3")),
        ("DSA", Oid::new_unwrap("1.2.840.10040.4.1")),
        ("ECDSA or ECDH", Oid::new_unwrap("1.2.840.10045.2.1")),
        ("X25519", Oid::new_unwrap("1.3.101.110")),
        ("X448", Oid::new_unwrap("1.3.101.111")),
        ("Ed25519", Oid::new_unwrap("1.3.101.112")),
        ("Ed448", Oid::new_unwrap("1.3.101.113")),
        ("ML-KEM-512", Oid::new_unwrap("2.16.840.1.101.3.4.4.1")),
        ("ML-KEM-768", Oid::new_unwrap("2.16.840.1.101.3.4.4.2")),
        ("ML-KEM-1024", Oid::new_unwrap("2.16.840.1.101.3.4.4.3")),
    ]
};

const NIST_SIGNATURES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3");
const PKIX_ALGORITHMS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.6");

pub(super) const fn identifier(oid: ObjectIdentifier) -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid, parameters: None }
}

/// RFC 9881 and RFC 10073 both require that parameters be absent.
pub(super) fn check_no_parameters(identifier: &AlgorithmIdentifierRef<'_>) -> Result<(), Error> {
    match identifier.parameters {
        None => Ok(()),
        Some(_) => Err(Error::MalformedKeyFile("its algorithm identifier has parameters")),
    }
}

/// The algorithm, and the hash if the key is for HashML-DSA alone.
pub(super) fn algorithm_of(
    identifier: &AlgorithmIdentifierRef<'_>,
    accepted: Accepted,
) -> Result<(Algorithm, Option<PreHash>), Error> {
    let prehash = HASH_ML_DSA.iter().find(|(_, oid)| *oid == identifier.oid).map(|_| PreHash::Sha512);
    let algorithm = accepted.find(|algorithm| oid_of(algorithm, prehash) == Some(identifier.oid));
    let algorithm = algorithm.ok_or_else(|| refusal(identifier.oid))??;
    check_no_parameters(identifier).map(|()| (algorithm, prehash))
}

fn oid_of(algorithm: Algorithm, prehash: Option<PreHash>) -> Option<ObjectIdentifier> {
    let listed = |table: &[(&str, _)]| table.iter().find(|(name, _)| *name == algorithm.name()).map(|(_, oid)| *oid);
    if prehash.is_some() { listed(HASH_ML_DSA) } else { algorithm.oid().or_else(|| listed(BEFORE_THE_STANDARD)) }
}

pub(super) fn oid_of_key(key: &AnyVerifyingKey, format: &'static str) -> Result<ObjectIdentifier, Error> {
    oid_of(key.algorithm(), key.limits.prehash).ok_or(Error::NoSuchFormat { key: key.algorithm().name(), format })
}

fn refusal(oid: ObjectIdentifier) -> Error {
    // An arc ends on a byte, so the encoding of a parent starts that of its children.
    let below = |parent: ObjectIdentifier| oid.as_bytes().strip_prefix(parent.as_bytes());
    Error::ForeignKey(match (below(NIST_SIGNATURES), below(PKIX_ALGORITHMS)) {
        (_, Some([37..=54])) => return Error::FeatureDisabled("composite"),
        (Some([20..=31 | 35..=46]), _) => Some("SLH-DSA"),
        _ => FOREIGN.iter().find(|(_, parent)| below(*parent).is_some()).map(|(name, _)| *name),
    })
}

//! The AlgorithmIdentifier of a key.

use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};

use crate::{Algorithm, Error};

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

/// Both RFC 9881 and the composite draft require that parameters be absent.
pub(super) fn check_no_parameters(identifier: &AlgorithmIdentifierRef<'_>) -> Result<(), Error> {
    match identifier.parameters {
        None => Ok(()),
        Some(_) => Err(Error::MalformedKeyFile("its algorithm identifier has parameters")),
    }
}

impl Algorithm {
    pub(super) fn from_identifier(identifier: &AlgorithmIdentifierRef<'_>) -> Result<Self, Error> {
        let algorithm = Self::all().find(|algorithm| algorithm.oid() == Some(identifier.oid));
        let algorithm = algorithm.ok_or_else(|| refusal(identifier.oid))?;
        check_no_parameters(identifier).map(|()| algorithm)
    }

    pub(super) fn required_oid(self, format: &'static str) -> Result<ObjectIdentifier, Error> {
        self.oid().ok_or(Error::NoSuchFormat { key: self.name(), format })
    }
}

fn refusal(oid: ObjectIdentifier) -> Error {
    // An arc ends on a byte, so the encoding of a parent starts that of its children.
    let below = |parent: ObjectIdentifier| oid.as_bytes().strip_prefix(parent.as_bytes());
    Error::ForeignKey(match (below(NIST_SIGNATURES), below(PKIX_ALGORITHMS)) {
        (_, Some([37..=54])) => return Error::FeatureDisabled("composite"),
        (Some([20..=31 | 35..=46]), _) => Some("SLH-DSA"),
        (Some([32..=34]), _) => Some("HashML-DSA only"),
        _ => FOREIGN.iter().find(|(_, parent)| below(*parent).is_some()).map(|(name, _)| *name),
    })
}

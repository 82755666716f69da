//! The object identifiers of ML-DSA.

use digest::const_oid::ObjectIdentifier;

/// The identifier that RFC 9881 gives the set of this name. The other schemes have no standard one.
pub(crate) const fn ml_dsa_oid(name: &str) -> Option<ObjectIdentifier> {
    Some(ObjectIdentifier::new_unwrap(match name.as_bytes() {
        b"ML-DSA-44" => "2.16.840.1.101.3.4.3.17",
        b"ML-DSA-65" => "2.16.840.1.101.3.4.3.18",
        b"ML-DSA-87" => "2.16.840.1.101.3.4.3.19",
        _ => return None,
    }))
}

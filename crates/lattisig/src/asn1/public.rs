//! SubjectPublicKeyInfo. The key goes into the BIT STRING as it is.

use pkcs8::der::asn1::BitStringRef;
use pkcs8::{Document, ObjectIdentifier, SubjectPublicKeyInfoRef, spki};

use super::identifier::identifier;
use crate::Error;

pub(super) fn key_bytes<'a>(bits: &BitStringRef<'a>) -> Result<&'a [u8], Error> {
    bits.as_bytes().ok_or(Error::MalformedKeyFile("its public key is not a whole number of bytes"))
}

pub(super) fn encode(oid: ObjectIdentifier, key: &[u8]) -> spki::Result<Document> {
    SubjectPublicKeyInfoRef { algorithm: identifier(oid), subject_public_key: BitStringRef::from_bytes(key)? }
        .try_into()
}

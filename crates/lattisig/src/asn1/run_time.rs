//! The traits, for the run-time keys.

use pkcs8::der;
use pkcs8::der::asn1::BitString;
use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use pkcs8::{Document, EncodePrivateKey, EncodePublicKey, PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef};

use super::identifier::{algorithm_of, oid_of_key};
use super::parsing::{INVALID, for_spki, unencodable};
use super::private::PrivateKeyForm;
use super::typed::decode_private_key;
use super::{public, stored};
use crate::any::Accepted;
use crate::{AnySignature, AnySigningKey, AnyVerifyingKey, Error};

impl AnySigningKey {
    pub(crate) fn from_info(info: &PrivateKeyInfoRef<'_>, accepted: Accepted) -> Result<(Self, PrivateKeyForm), Error> {
        let (algorithm, prehash) = algorithm_of(&info.algorithm, accepted)?;
        let (mut key, form) = stored::load(info, algorithm)?;
        key.public.limits.prehash = prehash;
        Ok((key, form))
    }
}

impl AnyVerifyingKey {
    pub(crate) fn from_info(info: &SubjectPublicKeyInfoRef<'_>, accepted: Accepted) -> Result<Self, Error> {
        let (algorithm, prehash) = algorithm_of(&info.algorithm, accepted)?;
        let mut key = Self::from_bytes(algorithm, public::key_bytes(&info.subject_public_key)?)?;
        key.limits.prehash = prehash;
        Ok(key)
    }

    pub(crate) fn to_info(&self) -> Result<Document, Error> {
        public::encode(oid_of_key(self, "SubjectPublicKeyInfo")?, self.as_bytes()).map_err(unencodable)
    }
}

impl TryFrom<PrivateKeyInfoRef<'_>> for AnySigningKey {
    type Error = Error;

    #[inline]
    fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        Self::from_info(&info, Accepted::new(None)).map(|(key, _)| key)
    }
}

decode_private_key!([] AnySigningKey);

impl TryFrom<SubjectPublicKeyInfoRef<'_>> for AnyVerifyingKey {
    type Error = spki::Error;

    #[inline]
    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        Self::from_info(&info, Accepted::new(None)).map_err(|error| for_spki(error, &info.algorithm))
    }
}

impl EncodePrivateKey for AnySigningKey {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        self.to_info(self.pkcs8_form()).map_err(|_| INVALID)
    }
}

impl EncodePublicKey for AnyVerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        self.to_info().map_err(|_| spki::Error::KeyMalformed)
    }
}

impl DynSignatureAlgorithmIdentifier for AnyVerifyingKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        let oid = oid_of_key(self, "an identifier").map_err(|_| spki::Error::KeyMalformed)?;
        Ok(AlgorithmIdentifierOwned { oid, parameters: None })
    }
}

impl DynSignatureAlgorithmIdentifier for AnySigningKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        self.verifying_key().signature_algorithm_identifier()
    }
}

impl SignatureBitStringEncoding for AnySignature {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}

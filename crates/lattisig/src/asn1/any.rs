//! The traits, for the run-time keys.

use pkcs8::der;
use pkcs8::der::asn1::BitString;
use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use pkcs8::{
    AlgorithmIdentifierRef, Document, EncodePrivateKey, EncodePublicKey, PrivateKeyInfoRef, SecretDocument,
    SubjectPublicKeyInfoRef,
};

use super::private::{self, Stored, unencodable};
use super::public;
use super::typed::INVALID;
use crate::{Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, Error, PrivateKeyForm};

impl AnySigningKey {
    pub(crate) fn from_info(info: &PrivateKeyInfoRef<'_>) -> Result<(Self, PrivateKeyForm), Error> {
        let algorithm = Algorithm::from_identifier(&info.algorithm)?;
        let stored = if algorithm.is_composite() {
            Stored::composite(info)?
        } else {
            Stored::ml_dsa(info, *algorithm.private_key_len().end())?
        };
        let key = Self::from_bytes(algorithm, stored.key)?;
        stored.check(key.as_bytes(), key.verifying_key().as_bytes())?;
        Ok((key, stored.form))
    }

    pub(crate) fn preferred_form(&self) -> PrivateKeyForm {
        if self.algorithm().is_composite() { PrivateKeyForm::Seed } else { PrivateKeyForm::preferred(self.seed()) }
    }

    pub(crate) fn to_pkcs8_der_as(&self, form: PrivateKeyForm) -> Result<SecretDocument, Error> {
        let algorithm = self.algorithm();
        let oid = algorithm.required_oid("PKCS#8")?;
        let document = match (algorithm.is_composite(), form) {
            (false, _) => {
                private::encode(oid, &form.wrap(self.seed(), self.as_bytes(), self.verifying_key().as_bytes())?)
            }
            (true, PrivateKeyForm::Seed) => private::encode(oid, self.as_bytes()),
            (true, _) => {
                return Err(Error::NoSuchFormat { key: algorithm.name(), format: "a form other than the seed" });
            }
        };
        document.map_err(unencodable)
    }
}

impl AnyVerifyingKey {
    pub(crate) fn from_info(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        Self::from_bytes(Algorithm::from_identifier(&info.algorithm)?, public::key_bytes(&info.subject_public_key)?)
    }

    pub(crate) fn to_info(&self) -> Result<Document, Error> {
        public::encode(self.algorithm().required_oid("SubjectPublicKeyInfo")?, self.as_bytes()).map_err(unencodable)
    }
}

/// The one cause that the errors of `spki` can carry.
fn unknown_oid(error: Error, identifier: &AlgorithmIdentifierRef<'_>) -> Option<spki::Error> {
    matches!(error, Error::ForeignKey(_) | Error::FeatureDisabled(_))
        .then_some(spki::Error::OidUnknown { oid: identifier.oid })
}

impl TryFrom<PrivateKeyInfoRef<'_>> for AnySigningKey {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        let loaded = Self::from_info(&info).map(|(key, _)| key);
        loaded.map_err(|error| unknown_oid(error, &info.algorithm).map_or(INVALID, Into::into))
    }
}

impl TryFrom<SubjectPublicKeyInfoRef<'_>> for AnyVerifyingKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        Self::from_info(&info).map_err(|error| unknown_oid(error, &info.algorithm).unwrap_or(spki::Error::KeyMalformed))
    }
}

impl EncodePrivateKey for AnySigningKey {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        self.to_pkcs8_der_as(self.preferred_form()).map_err(|_| INVALID)
    }
}

impl EncodePublicKey for AnyVerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        self.to_info().map_err(|_| spki::Error::KeyMalformed)
    }
}

impl DynSignatureAlgorithmIdentifier for AnyVerifyingKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        Ok(AlgorithmIdentifierOwned { oid: self.algorithm().oid().ok_or(spki::Error::KeyMalformed)?, parameters: None })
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

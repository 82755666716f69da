//! The traits, for the run-time keys.

use pkcs8::der;
use pkcs8::der::asn1::BitString;
use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use pkcs8::{Document, EncodePrivateKey, EncodePublicKey, PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef};

use super::identifier::algorithm_of;
use super::private::{self, unencodable};
use super::public;
use super::stored::Stored;
use super::typed::{INVALID, decode_private_key, unknown_oid};
use crate::{AnySignature, AnySigningKey, AnyVerifyingKey, Error, Item, KeyProblem, PrivateKeyForm};

impl AnySigningKey {
    pub(crate) fn from_info(info: &PrivateKeyInfoRef<'_>) -> Result<(Self, PrivateKeyForm), Error> {
        let (algorithm, prehash) = algorithm_of(&info.algorithm)?;
        let stored = match algorithm.private_key_len() {
            lengths if algorithm.is_composite() => Stored::composite(info, lengths)?,
            lengths if algorithm.is_ml_dsa() => Stored::ml_dsa(info, *lengths.end())?,
            lengths => Stored::round3(info, *lengths.end())?,
        };
        let mut key = Self::from_bytes(algorithm, stored.key())?;
        stored.check(key.as_bytes(), key.verifying_key().as_bytes())?;
        key.public.required_prehash = prehash;
        Ok((key, stored.form))
    }

    /// The seed if it is known.
    pub(crate) fn raw_form(&self) -> PrivateKeyForm {
        if self.algorithm().is_composite() { PrivateKeyForm::Seed } else { PrivateKeyForm::preferred(self.seed()) }
    }

    /// The same, but for round 3.1 the form that oqs-provider reads.
    pub(crate) fn pkcs8_form(&self) -> PrivateKeyForm {
        if self.algorithm().oid().is_some() { self.raw_form() } else { PrivateKeyForm::OqsKeyPair }
    }

    pub(crate) fn to_pkcs8_der_as(&self, form: PrivateKeyForm) -> Result<SecretDocument, Error> {
        let algorithm = self.algorithm();
        let oid = self.public.required_oid("PKCS#8")?;
        let no_such = |format| Err(Error::NoSuchFormat { key: algorithm.name(), format });
        let document = match (algorithm.is_composite(), form) {
            (true, PrivateKeyForm::Seed) => private::encode(oid, self.as_bytes()),
            (true, _) => return no_such("a form other than the seed"),
            _ if form.has_seed() && !algorithm.is_ml_dsa() => return no_such("a seed in PKCS#8"),
            _ => private::encode(oid, &form.wrap(self.seed(), self.as_bytes(), self.public.as_bytes())?),
        };
        document.map_err(unencodable)
    }
}

impl AnyVerifyingKey {
    pub(crate) fn from_info(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        let (algorithm, prehash) = algorithm_of(&info.algorithm)?;
        let bytes = public::key_bytes(&info.subject_public_key)?;
        if !algorithm.fits(Item::PublicKey, bytes.len()) && super::fields::<2>(bytes).is_some() {
            return Err(Error::UnusableKey(KeyProblem::StructuredPublicKey));
        }
        let mut key = Self::from_bytes(algorithm, bytes)?;
        key.required_prehash = prehash;
        Ok(key)
    }

    pub(crate) fn to_info(&self) -> Result<Document, Error> {
        public::encode(self.required_oid("SubjectPublicKeyInfo")?, self.as_bytes()).map_err(unencodable)
    }
}

impl TryFrom<PrivateKeyInfoRef<'_>> for AnySigningKey {
    type Error = Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        Self::from_info(&info).map(|(key, _)| key)
    }
}

decode_private_key!([] AnySigningKey);

impl TryFrom<SubjectPublicKeyInfoRef<'_>> for AnyVerifyingKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        Self::from_info(&info).map_err(|error| unknown_oid(error, &info.algorithm).unwrap_or(spki::Error::KeyMalformed))
    }
}

impl EncodePrivateKey for AnySigningKey {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        self.to_pkcs8_der_as(self.pkcs8_form()).map_err(|_| INVALID)
    }
}

impl EncodePublicKey for AnyVerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        self.to_info().map_err(|_| spki::Error::KeyMalformed)
    }
}

impl DynSignatureAlgorithmIdentifier for AnyVerifyingKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        let oid = self.required_oid("an identifier").map_err(|_| spki::Error::KeyMalformed)?;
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

//! What a JWK or a COSE_Key says of its key.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{AnyVerifyingKey, Error, KeyProblem};

/// The members `kid`, `use` and `key_ops` of a JWK (RFC 7517, section 4) or a COSE_Key. Other encodings have none.
/// They are text from the file, so escape them before printing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyAttributes {
    /// The key's identifier. One that is not UTF-8 goes into a JWK as base64url.
    pub kid: Option<Vec<u8>>,
    /// `use`, such as `"sig"`. COSE has none, so there any other use becomes the operations of encryption.
    pub key_use: Option<String>,
    /// `key_ops`, by the names of JWK, such as `"verify"`. A COSE number that has no name is in decimal. An empty
    /// list allows nothing, and in COSE, which has none, becomes the operations of encryption.
    pub key_ops: Option<Vec<String>>,
}

impl KeyAttributes {
    /// These attributes of a private key, for its public key: `sign` becomes `verify`.
    #[must_use]
    pub fn for_public_key(&self) -> Self {
        let mut public = self.clone();
        if let Some(operations) = public.key_ops.as_mut().filter(|_| self.lists("sign")) {
            operations.retain(|operation| operation != "sign" && operation != "verify");
            operations.push("verify".into());
        }
        public
    }

    /// What keeps this key, or else its private key, as restricted as it was read.
    pub(super) fn restricting(key: &AnyVerifyingKey, is_private: bool) -> Self {
        let is_restricted = key.limits.verifying.is_err() || is_private && key.limits.signing.is_err();
        let key_ops = is_restricted.then(|| key.limits.verifying.iter().map(|()| "verify".into()).collect());
        Self { key_ops, ..Self::default() }
    }

    pub(super) fn allow_signing(&self) -> Result<(), Error> {
        self.check(self.lists("sign"), "sign")
    }

    pub(super) fn allow_verifying(&self, is_private: bool) -> Result<(), Error> {
        self.check(is_private && self.lists("sign") || self.lists("verify"), "verify")
    }

    pub(super) fn is_for_signatures(&self) -> bool {
        self.key_use.as_ref().is_none_or(|key_use| key_use == "sig")
    }

    fn lists(&self, wanted: &str) -> bool {
        self.key_ops.as_ref().is_none_or(|operations| operations.iter().any(|operation| operation == wanted))
    }

    fn check(&self, is_listed: bool, operation: &'static str) -> Result<(), Error> {
        if !self.is_for_signatures() {
            return Err(Error::UnusableKey(KeyProblem::NotForSignatures));
        }
        if is_listed { Ok(()) } else { Err(Error::UnusableKey(KeyProblem::NotForOperation(operation))) }
    }
}

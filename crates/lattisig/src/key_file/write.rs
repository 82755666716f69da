//! Writing keys.

use alloc::string::String;
use alloc::vec::Vec;

use pkcs8::LineEnding;
use zeroize::Zeroizing;

#[cfg(feature = "cose")]
use super::cose::write as write_cose;
#[cfg(feature = "jwk")]
use super::jwk::write as write_jwk;
use super::{Encoding, KeyAttributes};
use crate::asn1::unencodable;
use crate::{AnySigningKey, AnyVerifyingKey, Error, PrivateKeyForm};

impl AnySigningKey {
    /// The file of this key: its seed if that is known, else its expanded form. In PEM and DER, a key of round
    /// 3.1 has the form that oqs-provider reads. It is secret.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`], as for round 2 and SKCN in anything but [`Encoding::Raw`]; for JWK and
    /// COSE_Key, [`Error::NoSeed`] or [`Error::FeatureDisabled`].
    pub fn encode(&self, encoding: Encoding) -> Result<Zeroizing<Vec<u8>>, Error> {
        self.encode_with(encoding, &KeyAttributes::restricting(&self.public, true))
    }

    /// [`Self::encode`] with a `kid`, `use` and `key_ops`, which only JWK and COSE_Key hold.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn encode_with(&self, encoding: Encoding, attributes: &KeyAttributes) -> Result<Zeroizing<Vec<u8>>, Error> {
        let form = match encoding {
            Encoding::Jwk | Encoding::Cose => PrivateKeyForm::Seed,
            Encoding::Pem | Encoding::Der => self.pkcs8_form(),
            Encoding::Raw => self.raw_form(),
        };
        self.write(encoding, form, attributes)
    }

    /// [`Self::encode`] in a chosen form. PEM and DER have all six for ML-DSA, a raw key is the seed or the expanded
    /// key, and JWK and COSE_Key have only the seed.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn encode_as(&self, encoding: Encoding, form: PrivateKeyForm) -> Result<Zeroizing<Vec<u8>>, Error> {
        self.write(encoding, form, &KeyAttributes::restricting(&self.public, true))
    }

    fn write(
        &self,
        encoding: Encoding,
        form: PrivateKeyForm,
        attributes: &KeyAttributes,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        use PrivateKeyForm::{Expanded, Seed};

        let composite = self.algorithm().is_composite();
        let seed = if composite { Ok(self.as_bytes()) } else { self.seed().ok_or(Error::NoSeed) };
        let file = match (encoding, form) {
            (Encoding::Pem | Encoding::Der, _) => {
                armour(encoding, "PRIVATE KEY", self.to_pkcs8_der_as(form)?.as_bytes())?
            }
            (Encoding::Jwk, Seed) => write_jwk(self.verifying_key(), Some(seed?), attributes)?,
            (Encoding::Cose, Seed) => write_cose(self.verifying_key(), Some(seed?), attributes)?,
            (Encoding::Raw, Seed) => seed?.to_vec(),
            (Encoding::Raw, Expanded) if !composite => self.as_bytes().to_vec(),
            _ => {
                return Err(Error::NoSuchFormat { key: self.algorithm().name(), format: "this form in this encoding" });
            }
        };
        Ok(Zeroizing::new(file))
    }
}

impl AnyVerifyingKey {
    /// The file of this key.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`], as for round 2 and SKCN in anything but [`Encoding::Raw`], or
    /// [`Error::FeatureDisabled`].
    pub fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        self.encode_with(encoding, &KeyAttributes::restricting(self, false))
    }

    /// [`Self::encode`] with a `kid`, `use` and `key_ops`, which only JWK and COSE_Key hold.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn encode_with(&self, encoding: Encoding, attributes: &KeyAttributes) -> Result<Vec<u8>, Error> {
        match encoding {
            Encoding::Pem | Encoding::Der => armour(encoding, "PUBLIC KEY", self.to_info()?.as_bytes()),
            Encoding::Jwk => write_jwk(self, None, attributes),
            Encoding::Cose => write_cose(self, None, attributes),
            Encoding::Raw => Ok(self.as_bytes().to_vec()),
        }
    }
}

/// `der` as it is, or in PEM. The base64 takes constant time, in a buffer that never grows.
pub(super) fn armour(encoding: Encoding, label: &str, der: &[u8]) -> Result<Vec<u8>, Error> {
    if encoding == Encoding::Der {
        return Ok(der.to_vec());
    }
    pkcs8::der::pem::encode_string(label, LineEnding::LF, der).map(String::into_bytes).map_err(unencodable)
}

#[cfg(not(feature = "jwk"))]
fn write_jwk(_: &AnyVerifyingKey, _: Option<&[u8]>, _: &KeyAttributes) -> Result<Vec<u8>, Error> {
    Err(Error::FeatureDisabled("jwk"))
}

#[cfg(not(feature = "cose"))]
fn write_cose(_: &AnyVerifyingKey, _: Option<&[u8]>, _: &KeyAttributes) -> Result<Vec<u8>, Error> {
    Err(Error::FeatureDisabled("cose"))
}

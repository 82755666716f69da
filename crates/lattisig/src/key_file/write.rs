//! Writing keys.

use alloc::string::String;
use alloc::vec::Vec;

use pkcs8::LineEnding;
use zeroize::Zeroizing;

use super::attributes::KeyAttributes;
use super::encoding::Encoding;
use crate::asn1::parsing::unencodable;
use crate::{AnySigningKey, AnyVerifyingKey, Error, PrivateKeyForm, SigningKey, Suite, VerifyingKey};

impl<A: Suite> SigningKey<A> {
    /// As [`AnySigningKey::encode`]. For a chosen form, attributes or a password, convert the key to that type.
    pub fn encode(&self, encoding: Encoding) -> Result<Zeroizing<Vec<u8>>, Error> {
        AnySigningKey::from(self).encode(encoding)
    }
}

impl<A: Suite> VerifyingKey<A> {
    /// As [`AnyVerifyingKey::encode`].
    pub fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        AnyVerifyingKey::from(self).encode(encoding)
    }
}

impl AnySigningKey {
    /// The file of this key: its seed if that is known, else its expanded form. In PEM and DER, a key of round
    /// 3.1 has the form that oqs-provider reads, and one of the 2023 draft has that form too. It is secret.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`], as for round 2 and SKCN in anything but [`Encoding::Raw`]; for JWK and
    /// COSE_Key, [`Error::NoSeed`] or [`Error::FeatureDisabled`].
    pub fn encode(&self, encoding: Encoding) -> Result<Zeroizing<Vec<u8>>, Error> {
        self.encode_with(encoding, &KeyAttributes::restricting(&self.public, true))
    }

    /// [`Self::encode`] with a `kid`, `use` and `key_ops`, which only JWK and COSE_Key hold.
    pub fn encode_with(&self, encoding: Encoding, attributes: &KeyAttributes) -> Result<Zeroizing<Vec<u8>>, Error> {
        let form = match encoding {
            Encoding::Jwk | Encoding::Cose => PrivateKeyForm::Seed,
            Encoding::Pem | Encoding::Der => self.pkcs8_form(),
            Encoding::Raw => self.shortest_form(),
        };
        self.write(encoding, form, attributes)
    }

    /// [`Self::encode`] in a chosen form. PEM and DER have all six for ML-DSA, a raw key is the seed or the expanded
    /// key, and JWK and COSE_Key have only the seed.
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
            (Encoding::Pem | Encoding::Der, _) => armour(encoding, "PRIVATE KEY", self.to_info(form)?.as_bytes())?,
            (Encoding::Jwk | Encoding::Cose, Seed) => self.public.write(encoding, Some(seed?), attributes)?,
            (Encoding::Raw, Seed) => seed?.to_vec(),
            (Encoding::Raw, Expanded) if !composite => self.whole().to_vec(),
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
    pub fn encode_with(&self, encoding: Encoding, attributes: &KeyAttributes) -> Result<Vec<u8>, Error> {
        self.write(encoding, None, attributes)
    }

    /// The private key of a JWK or a COSE_Key is its public key with a seed.
    fn write(&self, encoding: Encoding, _seed: Option<&[u8]>, _attributes: &KeyAttributes) -> Result<Vec<u8>, Error> {
        match encoding {
            Encoding::Pem | Encoding::Der => armour(encoding, "PUBLIC KEY", self.to_info()?.as_bytes()),
            Encoding::Raw => Ok(self.as_bytes().to_vec()),
            #[cfg(feature = "jwk")]
            Encoding::Jwk => super::jwk::write(self, _seed, _attributes),
            #[cfg(feature = "cose")]
            Encoding::Cose => super::cose::write(self, _seed, _attributes),
            #[cfg(not(all(feature = "jwk", feature = "cose")))]
            _ => Err(Error::FeatureDisabled(if encoding == Encoding::Jwk { "jwk" } else { "cose" })),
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

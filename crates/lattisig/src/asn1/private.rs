//! The forms of a private key inside PKCS#8, and writing them.

use alloc::vec::Vec;

use pkcs8::der::asn1::{ContextSpecificRef, OctetStringRef};
use pkcs8::der::{Encode, TagMode, TagNumber};
use pkcs8::{PrivateKeyInfoRef, SecretDocument};
use zeroize::Zeroizing;

use super::identifier::{identifier, oid_of_key};
use super::parsing::unencodable;
use crate::{AnySigningKey, Error};

/// What a stored private key holds. The first three are those of RFC 9881, section 6. The rest are
/// older forms, which OpenSSL still reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PrivateKeyForm {
    /// The seed: OpenSSL's `seed-only`. It is also the one form of a composite key, where the
    /// traditional key follows the seed.
    Seed,
    /// The expanded key: OpenSSL's `priv-only`.
    Expanded,
    /// The seed and the expanded key: OpenSSL's default, `seed-priv`.
    Both,
    /// The seed with no tag: OpenSSL's `bare-seed`.
    BareSeed,
    /// The expanded key with no tag: OpenSSL's `bare-priv`.
    BareExpanded,
    /// The expanded key and the public key: OpenSSL's `oqskeypair`.
    OqsKeyPair,
}

pub(super) const SEED_TAG: TagNumber = TagNumber(0);

impl AnySigningKey {
    /// The seed if it is known, as RFC 9881 recommends.
    pub(crate) fn shortest_form(&self) -> PrivateKeyForm {
        if self.seed().is_some() || self.algorithm().is_composite() {
            PrivateKeyForm::Seed
        } else {
            PrivateKeyForm::Expanded
        }
    }

    /// The same, but for round 3.1 the form that oqs-provider reads. The 2023 draft follows round 3.1.
    pub(crate) fn pkcs8_form(&self) -> PrivateKeyForm {
        if self.algorithm().oid().is_some() { self.shortest_form() } else { PrivateKeyForm::OqsKeyPair }
    }

    /// Each buffer is allocated once, at its full size, so none leaves a copy behind.
    pub(crate) fn to_info(&self, form: PrivateKeyForm) -> Result<SecretDocument, Error> {
        use PrivateKeyForm::*;

        let (algorithm, whole, public) = (self.algorithm(), self.whole(), self.public.as_bytes());
        let oid = oid_of_key(&self.public, "PKCS#8")?;
        let no_such = |format| Error::NoSuchFormat { key: algorithm.name(), format };
        let seed = || algorithm.oid().ok_or(no_such("a seed in PKCS#8")).and(self.seed().ok_or(Error::NoSeed));
        let octets = |bytes| OctetStringRef::new(bytes).map_err(unencodable);
        let content = match form {
            Seed if algorithm.is_composite() => Ok(whole.to_vec()),
            _ if algorithm.is_composite() => return Err(no_such("a form other than the seed")),
            Seed => ContextSpecificRef { tag_number: SEED_TAG, tag_mode: TagMode::Implicit, value: &octets(seed()?)? }
                .to_der(),
            Expanded => octets(whole)?.to_der(),
            Both => [octets(seed()?)?, octets(whole)?].to_der(),
            BareSeed => Ok(seed()?.to_vec()),
            BareExpanded => Ok(whole.to_vec()),
            OqsKeyPair => OctetStringRef::new(&Zeroizing::new([whole, public].concat())).and_then(|pair| pair.to_der()),
        };
        let content: Zeroizing<Vec<u8>> = Zeroizing::new(content.map_err(unencodable)?);
        let content = OctetStringRef::new(&content).map_err(unencodable)?;
        PrivateKeyInfoRef::new(identifier(oid), content).try_into().map_err(unencodable)
    }
}

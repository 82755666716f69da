//! The forms of a private key inside PKCS#8, and writing them.

use alloc::vec::Vec;

use pkcs8::der::asn1::{ContextSpecificRef, OctetStringRef};
use pkcs8::der::{Encode, TagMode, TagNumber};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef, SecretDocument};
use zeroize::Zeroizing;

use super::identifier::identifier;
use crate::Error;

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

impl PrivateKeyForm {
    /// The seed if it is known, as RFC 9881 recommends.
    pub(crate) fn preferred(seed: Option<&[u8]>) -> Self {
        if seed.is_some() { Self::Seed } else { Self::Expanded }
    }

    pub(super) fn has_seed(self) -> bool {
        matches!(self, Self::Seed | Self::Both | Self::BareSeed)
    }

    /// The content of the `privateKey` field. Each buffer is allocated once, at its
    /// full size, so none leaves a copy behind.
    pub(super) fn wrap(self, seed: Option<&[u8]>, expanded: &[u8], public: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        let seed = || seed.ok_or(Error::NoSeed);
        let octets = |bytes| OctetStringRef::new(bytes).map_err(unencodable);
        let content = match self {
            Self::Seed => {
                ContextSpecificRef { tag_number: SEED_TAG, tag_mode: TagMode::Implicit, value: &octets(seed()?)? }
                    .to_der()
            }
            Self::Expanded => octets(expanded)?.to_der(),
            Self::Both => [octets(seed()?)?, octets(expanded)?].to_der(),
            Self::BareSeed => Ok(seed()?.to_vec()),
            Self::BareExpanded => Ok(expanded.to_vec()),
            Self::OqsKeyPair => {
                OctetStringRef::new(&Zeroizing::new([expanded, public].concat())).and_then(|pair| pair.to_der())
            }
        };
        content.map(Zeroizing::new).map_err(unencodable)
    }
}

pub(super) fn encode(oid: ObjectIdentifier, content: &[u8]) -> pkcs8::Result<SecretDocument> {
    PrivateKeyInfoRef::new(identifier(oid), OctetStringRef::new(content)?).try_into()
}

/// The encoders fail only on lengths far past those of any key.
pub(crate) fn unencodable<E>(_: E) -> Error {
    Error::MalformedKeyFile("it is too long to encode")
}

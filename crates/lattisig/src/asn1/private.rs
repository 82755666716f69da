//! The forms of a private key inside PKCS#8.

use alloc::vec::Vec;

use pkcs8::der::asn1::{ContextSpecificRef, OctetStringRef};
use pkcs8::der::{self, Decode, Encode, SliceReader, Tag, TagMode, TagNumber, Tagged};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef, SecretDocument};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::identifier::identifier;
use super::public::key_bytes;
use crate::{Error, Item};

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

const SEED_LEN: usize = 32;
const SEED_TAG: TagNumber = TagNumber(0);

/// The content of a PKCS#8 key: the bytes to load it from, and the parts that must then agree with it.
pub(super) struct Stored<'a> {
    pub form: PrivateKeyForm,
    pub key: &'a [u8],
    expanded: Option<&'a [u8]>,
    /// From `oqskeypair`, and from version 2 of PKCS#8.
    public: [Option<&'a [u8]>; 2],
}

impl<'a> Stored<'a> {
    /// A composite key, whose bytes have no further wrapping.
    pub fn composite(info: &PrivateKeyInfoRef<'a>) -> Result<Self, Error> {
        let public = [None, info.public_key.as_ref().map(key_bytes).transpose()?];
        Ok(Self { form: PrivateKeyForm::Seed, key: info.private_key.as_bytes(), expanded: None, public })
    }

    /// An ML-DSA key whose expanded form has `len` bytes.
    pub fn ml_dsa(info: &PrivateKeyInfoRef<'a>, len: usize) -> Result<Self, Error> {
        let whole = Self::composite(info)?;
        let malformed = Error::MalformedKeyFile("its private key has no form or length that its algorithm allows");
        whole.unwrap_ml_dsa(len).ok_or(malformed)
    }

    fn unwrap_ml_dsa(self, len: usize) -> Option<Self> {
        use PrivateKeyForm::*;

        // No tagged form has the length of a bare one, so no secret byte is taken for a tag.
        if self.key.len() == SEED_LEN {
            return Some(Self { form: BareSeed, ..self });
        } else if self.key.len() == len {
            return Some(Self { form: BareExpanded, ..self });
        }
        let choice = der::AnyRef::from_der(self.key).ok()?;
        let value = choice.value();
        let octets = |fields: &mut SliceReader<'a>| <&OctetStringRef>::decode(fields).map(OctetStringRef::as_bytes);
        match choice.tag() {
            Tag::ContextSpecific { constructed: false, number: SEED_TAG } if value.len() == SEED_LEN => {
                Some(Self { form: Seed, key: value, ..self })
            }
            Tag::OctetString => Some(match value.split_at_checked(len)? {
                (key, []) => Self { form: Expanded, key, ..self },
                (key, public) => Self { form: OqsKeyPair, key, public: [Some(public), self.public[1]], ..self },
            }),
            Tag::Sequence => {
                let [key, expanded] =
                    choice.sequence(|fields| der::Result::Ok([octets(fields)?, octets(fields)?])).ok()?;
                (key.len() == SEED_LEN).then_some(Self { form: Both, key, expanded: Some(expanded), ..self })
            }
            _ => None,
        }
    }

    /// Checks the other parts against those of the key that was loaded from [`Self::key`].
    pub fn check(&self, expanded: &[u8], public: &[u8]) -> Result<(), Error> {
        if self.expanded.is_some_and(|stored| stored.ct_ne(expanded).into()) {
            return Err(Error::KeyPartsDisagree(Item::PrivateKey));
        }
        if self.public.iter().flatten().any(|stored| *stored != public) {
            return Err(Error::KeyPartsDisagree(Item::PublicKey));
        }
        Ok(())
    }
}

impl PrivateKeyForm {
    /// The seed if it is known, as RFC 9881 recommends.
    pub(crate) fn preferred(seed: Option<&[u8]>) -> Self {
        if seed.is_some() { Self::Seed } else { Self::Expanded }
    }

    /// The content of the `privateKey` field of an ML-DSA key. Each buffer is allocated once, at its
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

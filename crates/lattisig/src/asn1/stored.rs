//! Reading the `privateKey` field of PKCS#8.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use pkcs8::PrivateKeyInfoRef;
use pkcs8::der::asn1::BitStringRef;
use pkcs8::der::{self, AnyRef, Decode, Reader, Tag, Tagged};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::fields;
use super::private::SEED_TAG;
use super::public::key_bytes;
use crate::PrivateKeyForm::{self, *};
use crate::{Error, Item};

const SEED_LEN: usize = 32;
const NO_FORM: Error = Error::MalformedKeyFile("its private key has no form or length that its algorithm allows");

/// The bytes to load a key from, and the parts that must then agree with it.
pub(super) struct Stored<'a> {
    pub form: PrivateKeyForm,
    key: Zeroizing<Vec<u8>>,
    expanded: Option<&'a [u8]>,
    /// From `oqskeypair`, and from version 2 of PKCS#8.
    public: Vec<Vec<u8>>,
    /// From the ECPrivateKey of a composite, with the length of a coordinate.
    point: Option<(&'a [u8], usize)>,
}

impl<'a> Stored<'a> {
    fn new(form: PrivateKeyForm, pieces: &[&[u8]]) -> Self {
        Self { form, key: Zeroizing::new(pieces.concat()), expanded: None, public: Vec::new(), point: None }
    }

    fn with_public_key_of(mut self, info: &PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        self.public.extend(info.public_key.as_ref().map(key_bytes).transpose()?.map(Vec::from));
        Ok(self)
    }

    /// A composite key, whose bytes have no further wrapping.
    pub fn composite(info: &PrivateKeyInfoRef<'a>, lengths: RangeInclusive<usize>) -> Result<Self, Error> {
        let bytes = info.private_key.as_bytes();
        let with_point = if bytes.len() > *lengths.end() { Self::with_point(bytes) } else { None };
        with_point.unwrap_or_else(|| Self::new(Seed, &[bytes])).with_public_key_of(info)
    }

    /// The draft leaves the point out of an ECPrivateKey, and OpenSSL puts it in.
    #[cfg(feature = "__ecdsa")]
    fn with_point(bytes: &'a [u8]) -> Option<Self> {
        use der::Encode;

        let (seed, traditional) = bytes.split_at_checked(SEED_LEN)?;
        let mut key = sec1::EcPrivateKey::from_der(traditional).ok()?;
        let point = Some((key.public_key.take()?, key.private_key.len()));
        Some(Self { point, ..Self::new(Seed, &[seed, &Zeroizing::new(key.to_der().ok()?)]) })
    }

    #[cfg(not(feature = "__ecdsa"))]
    fn with_point(_: &[u8]) -> Option<Self> {
        None
    }

    /// An ML-DSA key whose expanded form has `len` bytes.
    pub fn ml_dsa(info: &PrivateKeyInfoRef<'a>, len: usize) -> Result<Self, Error> {
        Self::of_rfc_9881(info.private_key.as_bytes(), len).ok_or(NO_FORM)?.with_public_key_of(info)
    }

    /// A key of round 3.1, which no library stores as a seed.
    pub fn round3(info: &PrivateKeyInfoRef<'a>, len: usize) -> Result<Self, Error> {
        let bytes = info.private_key.as_bytes();
        let is_structured = bytes.len() > len && bytes[0] == 0x30;
        let stored = if is_structured { Self::structured(bytes).ok() } else { Self::of_rfc_9881(bytes, len) };
        let mut stored = stored.filter(|stored| stored.key.len() == len).ok_or(NO_FORM)?.with_public_key_of(info)?;
        // Beside a structured private key, the public key is a SEQUENCE of ρ and t1.
        for public in stored.public.iter_mut().filter(|_| is_structured) {
            if let Some(parts) = fields::<2>(public) {
                *public = parts.map(AnyRef::value).concat();
            }
        }
        Ok(stored)
    }

    /// BouncyCastle's: a version, then ρ, K, tr, s1, s2 and t0.
    fn structured(bytes: &[u8]) -> der::Result<Self> {
        AnyRef::from_der(bytes)?.sequence(|fields| {
            let _version: u8 = fields.decode()?;
            let mut parts = [&[][..]; 6];
            for part in &mut parts {
                *part = BitStringRef::decode(fields)?.as_bytes().unwrap_or_default();
            }
            Ok(Self::new(Expanded, &parts))
        })
    }

    /// The forms of that RFC, and the older ones.
    fn of_rfc_9881(bytes: &'a [u8], len: usize) -> Option<Self> {
        // No tagged form has the length of a bare one, so no secret byte is taken for a tag.
        if bytes.len() == SEED_LEN {
            return Some(Self::new(BareSeed, &[bytes]));
        } else if bytes.len() == len {
            return Some(Self::new(BareExpanded, &[bytes]));
        }
        let choice = AnyRef::from_der(bytes).ok()?;
        let value = choice.value();
        match choice.tag() {
            // BouncyCastle 1.79 wrote the second.
            Tag::ContextSpecific { constructed: false, number: SEED_TAG } | Tag::OctetString
                if value.len() == SEED_LEN =>
            {
                Some(Self::new(Seed, &[value]))
            }
            Tag::OctetString => Some(match value.split_at_checked(len)? {
                (key, []) => Self::new(Expanded, &[key]),
                (key, public) => Self { public: [public.into()].into(), ..Self::new(OqsKeyPair, &[key]) },
            }),
            Tag::Sequence => {
                let [seed, expanded] =
                    fields(bytes)?.map(|field| (field.tag() == Tag::OctetString).then(|| field.value()));
                let (seed, expanded) = (seed?, expanded?);
                (seed.len() == SEED_LEN).then(|| Self { expanded: Some(expanded), ..Self::new(Both, &[seed]) })
            }
            _ => None,
        }
    }

    pub fn key(&self) -> &[u8] {
        &self.key
    }

    /// Checks the other parts against those of the key that was loaded from [`Self::key`].
    pub fn check(&self, expanded: &[u8], public: &[u8]) -> Result<(), Error> {
        if self.expanded.is_some_and(|stored| stored.ct_ne(expanded).into()) {
            return Err(Error::KeyPartsDisagree(Item::PrivateKey));
        }
        let has_point = self.point.is_none_or(|(point, len)| ends_with_point(public, point, len));
        if !has_point || self.public.iter().any(|stored| stored != public) {
            return Err(Error::KeyPartsDisagree(Item::PublicKey));
        }
        Ok(())
    }
}

/// SEC 1, section 2.3.3. `public` ends in an uncompressed point, and `point` may be compressed.
fn ends_with_point(public: &[u8], point: &[u8], coordinate_len: usize) -> bool {
    let Some(whole @ [_, .., last]) = public.rchunks_exact(1 + 2 * coordinate_len).next() else { return false };
    point == whole || point.split_first() == Some((&(2 | last & 1), &whole[1..=coordinate_len]))
}

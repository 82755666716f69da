//! Reading the `privateKey` field of PKCS#8.

use alloc::vec::Vec;

use pkcs8::PrivateKeyInfoRef;
use pkcs8::der::asn1::BitStringRef;
use pkcs8::der::{self, AnyRef, Decode, Reader, Tag, Tagged};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::parsing::fields;
use super::private::PrivateKeyForm::{self, *};
use super::private::SEED_TAG;
use super::public::key_bytes;
use crate::{Algorithm, AnySigningKey, Error, Item, KeyProblem};

const SEED_LEN: usize = 32;

/// The key, once every other part that was stored is known to agree with it.
pub(super) fn load(
    info: &PrivateKeyInfoRef<'_>,
    algorithm: Algorithm,
) -> Result<(AnySigningKey, PrivateKeyForm), Error> {
    let (bytes, len) = (info.private_key.as_bytes(), *algorithm.private_key_len().end());
    let is_before_standard = algorithm.oid().is_none();
    let is_structured = is_before_standard && bytes.len() > len && bytes[0] == 0x30;
    let stored = match algorithm.is_composite() {
        #[cfg(feature = "__ecdsa")]
        true if bytes.len() > len => Stored::with_point(bytes).or_else(|| Some(Stored::new(Seed, &[bytes]))),
        true => Some(Stored::new(Seed, &[bytes])),
        false if is_structured => Stored::structured(bytes).ok(),
        false => Stored::of_rfc_9881(bytes, len, *algorithm.public_key_len().end()),
    };
    // No library stores a key of round 3.1 or of the 2023 draft as its seed.
    let stored = stored.filter(|stored| !is_before_standard || stored.key.len() == len);
    let stored = stored.ok_or(Error::UnusableKey(KeyProblem::OtherLayout))?;

    let key = AnySigningKey::from_bytes(algorithm, &stored.key)?;
    if stored.expanded.is_some_and(|expanded| expanded.ct_ne(key.whole()).into()) {
        return Err(Error::KeyPartsDisagree(Item::PrivateKey));
    }
    // Version 2 of PKCS#8 has the public key too. Beside a structured private key, it is a SEQUENCE of ρ and t1.
    let (public, beside) = (key.public.as_bytes(), info.public_key.as_ref().map(key_bytes).transpose()?);
    let parts = beside.filter(|_| is_structured).and_then(fields::<2>).map(|parts| parts.map(AnyRef::value).concat());
    let has_point = stored.point.is_none_or(|(point, len)| ends_with_point(public, point, len));
    if !has_point || [stored.public, parts.as_deref().or(beside)].iter().flatten().any(|stored| *stored != public) {
        return Err(Error::KeyPartsDisagree(Item::PublicKey));
    }
    Ok((key, stored.form))
}

/// The bytes to load a key from, and the parts that must then agree with it.
struct Stored<'a> {
    form: PrivateKeyForm,
    key: Zeroizing<Vec<u8>>,
    expanded: Option<&'a [u8]>,
    public: Option<&'a [u8]>,
    /// From the ECPrivateKey of a composite, with the length of a coordinate.
    point: Option<(&'a [u8], usize)>,
}

impl<'a> Stored<'a> {
    fn new(form: PrivateKeyForm, pieces: &[&[u8]]) -> Self {
        Self { form, key: Zeroizing::new(pieces.concat()), expanded: None, public: None, point: None }
    }

    /// RFC 10073 leaves the point out of an ECPrivateKey, and OpenSSL puts it in.
    #[cfg(feature = "__ecdsa")]
    fn with_point(bytes: &'a [u8]) -> Option<Self> {
        use der::Encode;

        let (seed, traditional) = bytes.split_at_checked(SEED_LEN)?;
        let mut key = sec1::EcPrivateKey::from_der(traditional).ok()?;
        let point = Some((key.public_key.take()?, key.private_key.len()));
        Some(Self { point, ..Self::new(Seed, &[seed, &Zeroizing::new(key.to_der().ok()?)]) })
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
    fn of_rfc_9881(bytes: &'a [u8], len: usize, public_len: usize) -> Option<Self> {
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
            Tag::OctetString if value.len() == len => Some(Self::new(Expanded, &[value])),
            Tag::OctetString if value.len() == len + public_len => {
                Some(Self { public: Some(&value[len..]), ..Self::new(OqsKeyPair, &[&value[..len]]) })
            }
            Tag::Sequence => {
                let [seed, expanded] =
                    fields(bytes)?.map(|field| (field.tag() == Tag::OctetString).then(|| field.value()));
                let (seed, expanded) = (seed?, expanded?);
                (seed.len() == SEED_LEN).then(|| Self { expanded: Some(expanded), ..Self::new(Both, &[seed]) })
            }
            _ => None,
        }
    }
}

/// SEC 1, section 2.3.3. `public` ends in an uncompressed point, and `point` may be compressed.
fn ends_with_point(public: &[u8], point: &[u8], coordinate_len: usize) -> bool {
    let Some(whole @ [_, .., last]) = public.rchunks_exact(1 + 2 * coordinate_len).next() else { return false };
    point == whole || point.split_first() == Some((&(2 | last & 1), &whole[1..=coordinate_len]))
}

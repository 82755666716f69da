//! COSE_Key (RFC 9052) and its thumbprints (RFC 9679).

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use minicbor::data::Type;
use minicbor::{Decoder, Encoder, decode};
use sha2::{Digest, Sha256};

use super::attributes::KeyAttributes;
use super::encoding::{is_akp, not_a_key};
use super::file::Key;
use super::key_pair;
use super::set::Found;
use crate::any::Accepted;
use crate::asn1::parsing::unencodable;
use crate::{AnyVerifyingKey, Error, KeyProblem};

const KTY: i64 = 1;
const KID: i64 = 2;
const ALG: i64 = 3;
const KEY_OPS: i64 = 4;
const PUB: i64 = -1;
const PRIV: i64 = -2;
const AKP: i64 = 7;

/// The names in JWK of the operations 1 to 8.
const OPERATIONS: [&str; 8] =
    ["sign", "verify", "encrypt", "decrypt", "wrapKey", "unwrapKey", "deriveKey", "deriveBits"];

const MALFORMED: Error = Error::MalformedKeyFile("a COSE_Key is one valid CBOR map");
const OTHER: Error = Error::UnusableKey(KeyProblem::OtherAlgorithm("COSE_Key"));

/// A label, or a member of `key_ops`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Number(i128),
    Text(String),
}

pub(super) fn read(bytes: &[u8], is_named: bool, found: &mut Found) -> Result<(), Error> {
    let accepted = found.accepted;
    // One file in four starts as CBOR does, so that alone does not make it a damaged key.
    let outer = items(bytes)
        .map_err(|error| if is_named || is_akp(bytes) { error } else { not_a_key(bytes.len(), accepted.only) })?;
    let is_priv = |name: &&[u8]| label(name) == Ok(Label::Number(PRIV.into()));
    let mut add = |entries: Result<Vec<&[u8]>, Error>| {
        let has_priv = entries.as_ref().is_ok_and(|entries| entries.iter().step_by(2).any(is_priv));
        found.add_entry(entries.and_then(|entries| key(&entries, accepted)), has_priv)
    };
    if !is_array(bytes) {
        return add(Ok(outer));
    }
    outer.into_iter().try_for_each(|map| add(if is_array(map) { Err(MALFORMED) } else { items(map) }))
}

fn key(entries: &[&[u8]], accepted: Accepted) -> Result<(Key, KeyAttributes), Error> {
    let mut values = BTreeMap::new();
    for entry in entries.chunks(2) {
        let &[name, value] = entry else { return Err(MALFORMED) };
        if values.insert(label(name)?, value).is_some() {
            return Err(Error::MalformedKeyFile("a label of the COSE_Key is repeated"));
        }
    }
    let [kty, kid, alg, key_ops, public, seed] =
        [KTY, KID, ALG, KEY_OPS, PUB, PRIV].map(|label| values.get(&Label::Number(label.into())).copied());

    let number = |value: Option<&[u8]>, missing| {
        value.map(|value| Decoder::new(value).i64().ok()).ok_or(Error::MalformedKeyFile(missing))
    };
    match number(kty, "the COSE_Key has no kty")? {
        Some(AKP) => {}
        Some(1) => return Err(Error::ForeignKey(Some("EdDSA, X25519 or X448"))),
        Some(2) => return Err(Error::ForeignKey(Some("ECDSA or ECDH"))),
        Some(3) => return Err(Error::ForeignKey(Some("RSA"))),
        _ => return Err(OTHER),
    }
    let alg = number(alg, "the COSE_Key has no alg")?;
    let algorithm = key_pair::algorithm(accepted, |_, number| Some(number) == alg).ok_or(OTHER)??;
    let [public, seed] = [public, seed].map(|value| {
        let bytes = value.map(|value| Decoder::new(value).bytes()).transpose();
        bytes.map_err(|_| Error::MalformedKeyFile("\"pub\" or \"priv\" is not a byte string"))
    });
    let key = key_pair::key(algorithm, public?, seed?)?;
    // It should be bytes, but some programs write text.
    let kid =
        kid.and_then(|kid| Decoder::new(kid).bytes().or_else(|_| Decoder::new(kid).str().map(str::as_bytes)).ok());
    let key_ops = key_ops.map(operations).transpose()?;
    Ok((key, KeyAttributes { kid: kid.map(Vec::from), key_use: None, key_ops }))
}

fn operations(array: &[u8]) -> Result<Vec<String>, Error> {
    if !is_array(array) {
        return Err(Error::MalformedKeyFile("its key_ops is not an array"));
    }
    let name = |item| match label(item)? {
        Label::Number(number @ 1..=8) => Ok(OPERATIONS[number as usize - 1].into()),
        Label::Number(number) => Ok(number.to_string()),
        Label::Text(text) => Ok(text),
    };
    items(array)?.into_iter().map(name).collect()
}

fn label(item: &[u8]) -> Result<Label, Error> {
    let text = |_| Decoder::new(item).str_iter()?.collect::<Result<_, _>>().map(Label::Text);
    let label = Decoder::new(item).int().map(|number| Label::Number(number.into())).or_else(text);
    label.map_err(|_| Error::MalformedKeyFile("a label or operation of the COSE_Key is not an integer or text"))
}

fn is_array(bytes: &[u8]) -> bool {
    matches!(Decoder::new(bytes).datatype(), Ok(Type::Array | Type::ArrayIndef))
}

/// The items of an array, or the labels and values of a map, still encoded. `skip` loops, so nesting takes no stack.
fn items(bytes: &[u8]) -> Result<Vec<&[u8]>, Error> {
    let fault = |error: decode::Error| if error.is_end_of_input() { Error::TruncatedKeyFile } else { MALFORMED };
    let mut decoder = Decoder::new(bytes);
    let (len, each) = if is_array(bytes) { (decoder.array(), 1) } else { (decoder.map(), 2) };
    let len = len.map_err(fault)?;
    let mut items = Vec::new();
    for _ in 0..len.unwrap_or(u64::MAX).saturating_mul(each) {
        let start = decoder.position();
        if len.is_none() && decoder.datatype().map_err(fault)? == Type::Break {
            decoder.set_position(start + 1);
            break;
        }
        decoder.skip().map_err(fault)?;
        items.push(bytes.get(start..decoder.position()).ok_or(MALFORMED)?);
    }
    if decoder.position() == bytes.len() { Ok(items) } else { Err(MALFORMED) }
}

/// Deterministic CBOR, so that the public form is what the thumbprint hashes.
pub(super) fn write(key: &AnyVerifyingKey, seed: Option<&[u8]>, attributes: &KeyAttributes) -> Result<Vec<u8>, Error> {
    let alg = key_pair::registered(key, "a COSE_Key")?;
    let for_encryption = ["encrypt".into(), "decrypt".into()];
    // COSE has no `use`, and no empty `key_ops` (RFC 9052, section 7). These allow a signing key nothing either.
    let allows_nothing = !attributes.is_for_signatures() || attributes.key_ops.as_ref().is_some_and(Vec::is_empty);
    let operations = if allows_nothing { Some(&for_encryption[..]) } else { attributes.key_ops.as_deref() };
    let optional = [attributes.kid.is_some(), operations.is_some(), seed.is_some()];

    let mut encoder = Encoder::new(Vec::new());
    let mut entries = || {
        encoder.map(3 + optional.into_iter().map(u64::from).sum::<u64>())?.i64(KTY)?.i64(AKP)?;
        if let Some(kid) = &attributes.kid {
            encoder.i64(KID)?.bytes(kid)?;
        }
        encoder.i64(ALG)?.i64(alg)?;
        if let Some(operations) = operations {
            encoder.i64(KEY_OPS)?.array(operations.len() as u64)?;
            for name in operations {
                let named = (1..).zip(OPERATIONS).find(|(_, known)| known == name).map(|(number, _)| number);
                // A name such as "1" must not become the right to sign.
                match named.or(name.parse().ok().filter(|number| !(1..=8).contains(number))) {
                    Some(number) => encoder.i64(number)?,
                    None => encoder.str(name)?,
                };
            }
        }
        encoder.i64(PUB)?.bytes(key.as_bytes())?;
        // The buffer does not grow once the seed is in it, so it leaves no copy.
        encoder.writer_mut().reserve(64);
        seed.into_iter().try_for_each(|seed| encoder.i64(PRIV)?.bytes(seed).map(drop))
    };
    entries().map_err(unencodable)?;
    Ok(encoder.into_writer())
}

impl AnyVerifyingKey {
    /// The SHA-256 COSE_Key thumbprint (RFC 9679), as used for `kid`.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`] for anything but ML-DSA.
    pub fn cose_thumbprint(&self) -> Result<[u8; 32], Error> {
        Ok(Sha256::digest(write(self, None, &KeyAttributes::default())?).into())
    }
}

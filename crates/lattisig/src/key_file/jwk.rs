//! JSON Web Keys (RFC 7517) and their thumbprints (RFC 7638).

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use base64ct::{Base64UrlUnpadded, Encoding};
use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::attributes::KeyAttributes;
use super::encoding::has;
use super::file::Key;
use super::key_pair;
use super::set::Found;
use crate::any::Accepted;
use crate::asn1::parsing::unencodable;
use crate::{AnyVerifyingKey, Error, KeyProblem};

const OTHER: Error = Error::UnusableKey(KeyProblem::OtherAlgorithm("JWK"));

/// What tells a set from a key, and our keys from others. No type here contains itself, and `serde_json` passes
/// over other values in a loop, so nesting takes no stack.
#[derive(Deserialize)]
struct Kind<'a> {
    kty: Option<String>,
    #[serde(borrow)]
    alg: Option<&'a RawValue>,
    #[serde(borrow)]
    keys: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
struct Members<'a> {
    #[serde(rename = "pub")]
    public: Option<String>,
    #[serde(rename = "priv")]
    seed: Option<Zeroizing<String>>,
    #[serde(borrow)]
    kid: Option<&'a RawValue>,
    #[serde(borrow, rename = "use")]
    key_use: Option<&'a RawValue>,
    #[serde(borrow)]
    key_ops: Option<&'a RawValue>,
}

pub(super) fn read(text: &str, found: &mut Found) -> Result<(), Error> {
    let keys = match from_json(text)? {
        Kind { kty: None, keys: Some(keys), .. } => keys.into_iter().map(RawValue::get).collect(),
        Kind { keys: Some(keys), .. } if !keys.is_empty() => return Err(Error::SeveralKeys("JSON Web Keys")),
        _ => vec![text],
    };
    keys.into_iter().try_for_each(|json| found.add_entry(key(json, found.accepted), has(json.as_bytes(), b"\"priv\"")))
}

fn key(json: &str, accepted: Accepted) -> Result<(Key, KeyAttributes), Error> {
    let kind: Kind<'_> = from_json(json)?;
    match kind.kty.as_deref().ok_or(Error::MalformedKeyFile("its JSON has no \"kty\" member, so it is not a JWK"))? {
        "AKP" => {}
        "OKP" => return Err(Error::ForeignKey(Some("EdDSA, X25519 or X448"))),
        "EC" => return Err(Error::ForeignKey(Some("ECDSA or ECDH"))),
        "RSA" => return Err(Error::ForeignKey(Some("RSA"))),
        _ => return Err(OTHER),
    }
    let alg = &kind.alg.map(text).ok_or(Error::MalformedKeyFile("the JWK has no \"alg\" member"))?;
    let algorithm = key_pair::algorithm(accepted, |name, _| name == alg).ok_or(OTHER)??;

    let Members { public, seed, kid, key_use, key_ops } = from_json(json)?;
    let public = public.as_deref().map(decode).transpose()?;
    let seed = seed.as_ref().map(|seed| decode(seed)).transpose()?;
    let key = key_pair::key(algorithm, public.as_ref().map(|bytes| &bytes[..]), seed.as_ref().map(|bytes| &bytes[..]))?;
    let attributes = KeyAttributes {
        kid: kid.map(|kid| text(kid).into_bytes()),
        key_use: key_use.map(text).filter(|key_use| !key_use.is_empty()),
        key_ops: key_ops.map(|list| from_json(list.get()).unwrap_or_else(|_| vec![text(list)])),
    };
    Ok((key, attributes))
}

/// A string, or any other value as it is written. Some programs write a number for a name.
fn text(value: &RawValue) -> String {
    from_json(value.get()).unwrap_or_else(|_| value.get().into())
}

fn from_json<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => Error::TruncatedKeyFile,
        serde_json::error::Category::Data => {
            Error::MalformedKeyFile("a member of the JWK is repeated or has the wrong type")
        }
        _ => Error::MalformedKeyFile("a JWK is one valid JSON value, with no comments, fences or trailing commas"),
    })
}

fn decode(base64: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(vec![0; base64.len()]);
    let decoded = Base64UrlUnpadded::decode(base64, &mut bytes);
    let len =
        decoded.map_err(|_| Error::MalformedKeyFile("\"pub\" or \"priv\" is not base64url without padding"))?.len();
    bytes.truncate(len);
    Ok(bytes)
}

/// The key's members in the order and spacing of RFC 7638, then `end`. None needs escaping, and a
/// serializer would leave copies of the seed behind as its buffer grew.
fn members(key: &AnyVerifyingKey, seed: Option<&[u8]>, end: &str) -> Result<String, Error> {
    key_pair::registered(key, "a JWK")?;
    let public = Base64UrlUnpadded::encode_string(key.as_bytes());
    let private = Zeroizing::new(Base64UrlUnpadded::encode_string(seed.unwrap_or_default()));
    let (alg, to_private) = (key.algorithm().name(), seed.map_or("", |_| r#"","priv":""#));
    Ok([r#"{"alg":""#, alg, r#"","kty":"AKP"#, to_private, &private, r#"","pub":""#, &public, "\"", end].concat())
}

pub(super) fn write(key: &AnyVerifyingKey, seed: Option<&[u8]>, attributes: &KeyAttributes) -> Result<Vec<u8>, Error> {
    let text = |kid: &[u8]| str::from_utf8(kid).map_or_else(|_| Base64UrlUnpadded::encode_string(kid), String::from);
    let values = [
        ("kid", attributes.kid.as_ref().map(|kid| serde_json::to_string(&text(kid)))),
        ("use", attributes.key_use.as_ref().map(serde_json::to_string)),
        ("key_ops", attributes.key_ops.as_ref().map(serde_json::to_string)),
    ];
    let mut end = String::new();
    for (name, value) in values {
        if let Some(value) = value {
            end.extend([",\"", name, "\":", &value.map_err(unencodable)?]);
        }
    }
    members(key, seed, &(end + "}\n")).map(String::into_bytes)
}

impl AnyVerifyingKey {
    /// The SHA-256 JWK thumbprint (RFC 7638) in base64url, as used for `kid`.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`] for anything but ML-DSA.
    pub fn jwk_thumbprint(&self) -> Result<String, Error> {
        Ok(Base64UrlUnpadded::encode_string(&Sha256::digest(members(self, None, "}")?)))
    }
}

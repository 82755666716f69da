//! JSON Web Keys (RFC 7517) and their thumbprints (RFC 7638).

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use base64ct::{Base64UrlUnpadded, Encoding};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::{Key, key_pair};
use crate::{AnyVerifyingKey, Error};

/// One key, or a set of them in `keys`.
#[derive(Deserialize)]
struct Jwk {
    kty: Option<String>,
    alg: Option<String>,
    crv: Option<String>,
    #[serde(rename = "pub")]
    public: Option<String>,
    #[serde(rename = "priv")]
    seed: Option<Zeroizing<String>>,
    #[serde(default)]
    keys: Vec<Jwk>,
}

pub(super) fn read(text: &str) -> Result<Key, Error> {
    let file: Jwk = serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => Error::TruncatedKeyFile,
        serde_json::error::Category::Data => {
            Error::MalformedKeyFile("a member of the JWK is repeated or has the wrong type")
        }
        _ => Error::MalformedKeyFile("a JWK is one valid JSON value, with no comments, fences or trailing commas"),
    })?;
    let jwk = match (&file.kty, &file.keys[..]) {
        (_, []) => &file,
        (None, [only]) => only,
        _ => return Err(Error::SeveralKeys("JSON Web Keys")),
    };

    match jwk.kty.as_deref().ok_or(Error::MalformedKeyFile("its JSON has no \"kty\" member, so it is not a JWK"))? {
        "AKP" => {}
        kty => return Err(foreign(jwk.crv.as_deref().unwrap_or(kty), "its \"kty\" is not exactly \"AKP\"")),
    }
    let alg = jwk.alg.as_deref().ok_or(Error::MalformedKeyFile("the JWK has no \"alg\" member"))?;
    let (algorithm, _) = key_pair::ALGORITHMS
        .into_iter()
        .find(|(known, _)| known.name() == alg)
        .ok_or(foreign(alg, "its \"alg\" is not exactly ML-DSA-44, ML-DSA-65 or ML-DSA-87"))?;
    let public = jwk.public.as_deref().map(decode).transpose()?;
    let seed = jwk.seed.as_ref().map(|seed| decode(seed)).transpose()?;
    key_pair::key(algorithm, public.as_ref().map(|bytes| &bytes[..]), seed.as_ref().map(|bytes| &bytes[..]))
}

/// Names the algorithm in our own words, never in the file's. Any other name may be a misspelling.
fn foreign(name: &str, otherwise: &'static str) -> Error {
    if name == "oct" {
        return Error::ForeignKey(Some("a symmetric algorithm"));
    }
    let known =
        ["RSA", "P-256", "P-384", "P-521", "secp256k1", "Ed25519", "Ed448", "X25519", "X448", "ML-KEM", "SLH-DSA"];
    let known = known.into_iter().find(|known| name.starts_with(known));
    known.map_or(Error::MalformedKeyFile(otherwise), |known| Error::ForeignKey(Some(known)))
}

fn decode(base64: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(vec![0; base64.len()]);
    let decoded = Base64UrlUnpadded::decode(base64, &mut bytes);
    let len =
        decoded.map_err(|_| Error::MalformedKeyFile("\"pub\" or \"priv\" is not base64url without padding"))?.len();
    bytes.truncate(len);
    Ok(bytes)
}

/// The members in the order and spacing of RFC 7638, then `end`. No value needs escaping, and a
/// serializer would leave copies of the seed behind as its buffer grew.
fn members(key: &AnyVerifyingKey, seed: Option<&[u8]>, end: &str) -> Result<String, Error> {
    key_pair::registered(key.algorithm(), "a JWK")?;
    let public = Base64UrlUnpadded::encode_string(key.as_bytes());
    let private = Zeroizing::new(Base64UrlUnpadded::encode_string(seed.unwrap_or_default()));
    let (alg, to_private) = (key.algorithm().name(), seed.map_or("", |_| r#"","priv":""#));
    Ok([r#"{"alg":""#, alg, r#"","kty":"AKP"#, to_private, &private, r#"","pub":""#, &public, r#""}"#, end].concat())
}

pub(super) fn write(key: &AnyVerifyingKey, seed: Option<&[u8]>) -> Result<Vec<u8>, Error> {
    members(key, seed, "\n").map(String::into_bytes)
}

impl AnyVerifyingKey {
    /// The SHA-256 JWK thumbprint (RFC 7638) in base64url, as used for `kid`.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchFormat`] for anything but ML-DSA.
    pub fn jwk_thumbprint(&self) -> Result<String, Error> {
        Ok(Base64UrlUnpadded::encode_string(&Sha256::digest(members(self, None, "")?)))
    }
}

//! Issues a compact JWS (RFC 7515), and verifies it against a JWK Set while the issuer rotates its key.
//!
//! `cargo run --release --example jws`
//!
//! This checks the signature only. If the payload is a JWT, check its `exp`, `aud` and `iss` next.

use anyhow::{Context, Result, bail, ensure};
use base64ct::{Base64UrlUnpadded as Base64, Encoding as _};
use lattisig::{Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, Encoding, KeySet};
use serde_json::{Map, Value, json};

/// A token that carries `payload`. Its `kid` is the key's thumbprint.
pub fn issue(key: &AnySigningKey, payload: &[u8]) -> Result<String> {
    let header = json!({ "alg": key.algorithm().name(), "kid": key.verifying_key().jwk_thumbprint()? });
    let signed = [header.to_string().as_bytes(), payload].map(Base64::encode_string).join(".");
    let signature = key.sign_with_context(signed.as_bytes(), b"")?;
    Ok(format!("{signed}.{}", Base64::encode_string(signature.as_bytes())))
}

/// The JWK Set that an issuer publishes.
pub fn publish(keys: &[&AnyVerifyingKey]) -> Result<String> {
    let mut jwks = Vec::new();
    for key in keys {
        let mut jwk: Value = serde_json::from_slice(&key.encode(Encoding::Jwk)?)?;
        jwk["kid"] = key.jwk_thumbprint()?.into();
        jwks.push(jwk);
    }
    Ok(json!({ "keys": jwks }).to_string())
}

/// The payload of `token`, if the key that it names in `keys` signed it with the `expected` algorithm.
pub fn verify(keys: &KeySet, expected: Algorithm, token: &str) -> Result<Vec<u8>> {
    let [header, payload, signature] = token.splitn(4, '.').collect::<Vec<_>>()[..] else {
        bail!("the token does not have three parts")
    };
    let signed = &token.as_bytes()[..header.len() + 1 + payload.len()];
    let decode = |part, name| Base64::decode_vec(part).with_context(|| format!("the {name} is not base64url"));

    let header: Map<String, Value> =
        serde_json::from_slice(&decode(header, "header")?).context("the header is not a JSON object")?;
    // The verifier decides the algorithm. The token and the key only have to agree.
    ensure!(header.get("alg") == Some(&expected.name().into()), "the header does not name {expected}");
    ensure!(!header.contains_key("crit"), "the token has critical headers, and this program knows none");
    let kid = header.get("kid").and_then(Value::as_str).context("the header has no kid")?;

    let key = keys.by_kid(kid.as_bytes())?.verifying_key()?;
    ensure!(key.algorithm() == expected, "the key is not for {expected}");
    key.verify_with_context(signed, b"", &AnySignature::from_bytes(&decode(signature, "signature")?))?;
    decode(payload, "payload")
}

/// The issuer publishes a new key before it signs with it, and withdraws the old one when its tokens have expired.
pub fn main() -> Result<()> {
    let algorithm = Algorithm::ML_DSA_65;
    let (old, new) = (AnySigningKey::generate(algorithm)?, AnySigningKey::generate(algorithm)?);
    let tokens = [issue(&old, b"from the old key")?, issue(&new, b"from the new key")?];

    let (old, new) = (old.verifying_key(), new.verifying_key());
    for (stage, published) in [("before", &[old][..]), ("during", &[old, new]), ("after", &[new])] {
        let keys = KeySet::parse(publish(published)?.as_bytes())?;
        for token in &tokens {
            match verify(&keys, algorithm, token) {
                Ok(payload) => println!("{stage} the rotation, verified: {}", payload.escape_ascii()),
                Err(error) => println!("{stage} the rotation, refused: {error:#}"),
            }
        }
    }
    Ok(())
}

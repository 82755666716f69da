//! Signs and verifies a COSE_Sign1 message (RFC 9052) with `coset`.
//!
//! `cargo run --release --example cose`

use anyhow::{Context, Result, bail, ensure};
use coset::{CoseSign1, CoseSign1Builder, HeaderBuilder, TaggedCborSerializable, iana};
use lattisig::{Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, Encoding, KeyFile};

fn cose_algorithm(key: &AnyVerifyingKey) -> Result<iana::Algorithm> {
    Ok(match key.algorithm().name() {
        "ML-DSA-44" => iana::Algorithm::ML_DSA_44,
        "ML-DSA-65" => iana::Algorithm::ML_DSA_65,
        "ML-DSA-87" => iana::Algorithm::ML_DSA_87,
        other => bail!("COSE has no number for {other}"),
    })
}

/// A tagged COSE_Sign1 that carries `payload`. Its `kid` is the key's thumbprint.
pub fn sign(key: &AnySigningKey, payload: &[u8]) -> Result<Vec<u8>> {
    let public = key.verifying_key();
    let protected = HeaderBuilder::new().algorithm(cose_algorithm(public)?).key_id(public.cose_thumbprint()?.to_vec());
    let message = CoseSign1Builder::new()
        .protected(protected.build())
        .payload(payload.to_vec())
        .try_create_signature(b"", |signed| key.sign_with_context(signed, b"").map(|s| s.as_bytes().to_vec()))?;
    Ok(message.build().to_tagged_vec()?)
}

/// The payload of `message`, if `key` signed it.
pub fn verify(key: &AnyVerifyingKey, message: &[u8]) -> Result<Vec<u8>> {
    let message = CoseSign1::from_tagged_slice(message)?;
    let protected = &message.protected.header;
    // The key decides the algorithm. The message only has to agree, where the signature covers it.
    let expected = coset::Algorithm::Assigned(cose_algorithm(key)?);
    ensure!(protected.alg == Some(expected), "the protected header does not name {}", key.algorithm());
    ensure!(protected.crit.is_empty(), "the message has critical headers, and this program knows none");
    message.verify_signature(b"", |signature, signed| {
        key.verify_with_context(signed, b"", &AnySignature::from_bytes(signature))
    })?;
    message.payload.context("the payload is detached")
}

/// A sensor signs a reading, and a gateway that holds its COSE_Key verifies it.
pub fn main() -> Result<()> {
    let sensor = AnySigningKey::generate(Algorithm::ML_DSA_44)?;
    let cose_key = sensor.verifying_key().encode(Encoding::Cose)?;
    let message = sign(&sensor, b"21.5 C")?;

    let payload = verify(KeyFile::parse(&cose_key)?.verifying_key()?, &message)?;
    println!("verified a message of {} bytes: {}", message.len(), payload.escape_ascii());
    Ok(())
}

//! COSE_Key (RFC 9052) and its thumbprints (RFC 9679).

use alloc::vec::Vec;

use minicbor::data::Type;
use minicbor::{Decoder, Encoder, decode};
use sha2::{Digest, Sha256};

use super::{Key, key_pair};
use crate::asn1::unencodable;
use crate::{AnyVerifyingKey, Error};

const KTY: i64 = 1;
const ALG: i64 = 3;
const PUB: i64 = -1;
const PRIV: i64 = -2;
const AKP: i64 = 7;

const MALFORMED: Error = Error::MalformedKeyFile("it starts like a COSE_Key but is not one valid CBOR map");

pub(super) fn read(bytes: &[u8]) -> Result<Key, Error> {
    let [kty, alg, public, seed] = values(bytes, [KTY, ALG, PUB, PRIV])?;
    let number = |value: Option<&[u8]>, missing| {
        value.map(|value| Decoder::new(value).i64().ok()).ok_or(Error::MalformedKeyFile(missing))
    };
    match number(kty, "the COSE_Key has no kty")? {
        Some(AKP) => {}
        Some(1) => return Err(Error::ForeignKey(Some("EdDSA, X25519 or X448"))),
        Some(2) => return Err(Error::ForeignKey(Some("ECDSA or ECDH"))),
        Some(3) => return Err(Error::ForeignKey(Some("RSA"))),
        Some(4) => return Err(Error::ForeignKey(Some("a symmetric algorithm"))),
        _ => return Err(Error::ForeignKey(None)),
    }
    let alg = number(alg, "the COSE_Key has no alg")?;
    let algorithm = key_pair::ALGORITHMS.into_iter().find(|(_, known)| Some(*known) == alg);
    let [public, seed] = [public, seed].map(|value| {
        let bytes = value.map(|value| Decoder::new(value).bytes()).transpose();
        bytes.map_err(|_| Error::MalformedKeyFile("\"pub\" or \"priv\" is not a byte string"))
    });
    key_pair::key(algorithm.ok_or(Error::ForeignKey(None))?.0, public?, seed?)
}

/// The values of `labels` in a map, still encoded, since their types depend on the key's.
fn values<const N: usize>(map: &[u8], labels: [i64; N]) -> Result<[Option<&[u8]>; N], Error> {
    let fault = |error: decode::Error| if error.is_end_of_input() { Error::TruncatedKeyFile } else { MALFORMED };
    let mut decoder = Decoder::new(map);
    let mut values = [None; N];
    let len = decoder.map().map_err(fault)?;
    for _ in 0..len.unwrap_or(u64::MAX) {
        if len.is_none() && decoder.datatype().map_err(fault)? == Type::Break {
            decoder.set_position(decoder.position() + 1);
            break;
        }
        let label = decoder.probe().i64().ok();
        decoder.skip().map_err(fault)?;
        let value = map.get(decoder.position()..);
        decoder.skip().map_err(fault)?;
        if let Some(index) = labels.iter().position(|wanted| Some(*wanted) == label)
            && core::mem::replace(&mut values[index], value).is_some()
        {
            return Err(Error::MalformedKeyFile("a label of the COSE_Key is repeated"));
        }
    }
    if decoder.position() == map.len() { Ok(values) } else { Err(MALFORMED) }
}

/// Deterministic CBOR, so that the public form is what the thumbprint hashes.
pub(super) fn write(key: &AnyVerifyingKey, seed: Option<&[u8]>) -> Result<Vec<u8>, Error> {
    let alg = key_pair::registered(key.algorithm(), "a COSE_Key")?;
    // Room for the seed and every header, so the buffer never grows and leaves no copy.
    let mut encoder = Encoder::new(Vec::with_capacity(key.as_bytes().len() + 64));
    let mut entries = || {
        encoder.map(3 + u64::from(seed.is_some()))?.i64(KTY)?.i64(AKP)?.i64(ALG)?.i64(alg)?;
        encoder.i64(PUB)?.bytes(key.as_bytes())?;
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
        Ok(Sha256::digest(write(self, None)?).into())
    }
}

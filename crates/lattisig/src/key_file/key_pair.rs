//! The key type "AKP", Algorithm Key Pair, which JWK and COSE_Key share.

use super::Key;
use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, Item, PrivateKeyForm};

/// The algorithms that have such keys. JOSE calls them by our names, and COSE by these numbers.
pub(super) const ALGORITHMS: [(Algorithm, i64); 3] =
    [(Algorithm::ML_DSA_44, -48), (Algorithm::ML_DSA_65, -49), (Algorithm::ML_DSA_87, -50)];

/// The COSE number of a key's algorithm, if it has such keys.
pub(super) fn registered(key: &AnyVerifyingKey, format: &'static str) -> Result<i64, Error> {
    key.check_mode(None)?;
    let algorithm = key.algorithm();
    let row = ALGORITHMS.iter().find(|(known, _)| *known == algorithm);
    row.map(|(_, number)| *number).ok_or(Error::NoSuchFormat { key: algorithm.name(), format })
}

/// The key of the parameters `pub` and `priv`.
pub(super) fn key(algorithm: Algorithm, public: Option<&[u8]>, seed: Option<&[u8]>) -> Result<Key, Error> {
    let public = public.ok_or(Error::MalformedKeyFile("it has no \"pub\" parameter"))?;
    let public = AnyVerifyingKey::from_bytes(algorithm, public)?;
    let Some(seed) = seed else { return Ok(Key::Public(public)) };
    if !algorithm.fits(Item::Seed, seed.len()) {
        return Err(Error::MalformedKeyFile("its \"priv\" is not a seed of 32 bytes"));
    }
    let key = AnySigningKey::from_bytes(algorithm, seed)?;
    if *key.verifying_key() != public {
        return Err(Error::KeyPartsDisagree(Item::PublicKey));
    }
    Ok(Key::Private(key, PrivateKeyForm::Seed))
}

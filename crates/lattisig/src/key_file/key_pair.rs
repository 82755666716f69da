//! The key type "AKP", Algorithm Key Pair, which JWK and COSE_Key share.

use super::file::Key;
use crate::any::Accepted;
use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, Item, PrivateKeyForm};

/// The algorithms that have such keys. JOSE calls them by our names, and COSE by these numbers.
const ALGORITHMS: [(&str, i64); 3] = [("ML-DSA-44", -48), ("ML-DSA-65", -49), ("ML-DSA-87", -50)];

/// The algorithm whose name and number pass `test`, if there is one.
pub(super) fn algorithm(accepted: Accepted, test: impl Fn(&str, i64) -> bool) -> Option<Result<Algorithm, Error>> {
    let (name, _) = ALGORITHMS.into_iter().find(|(name, number)| test(name, *number))?;
    accepted.find(|algorithm| algorithm.name() == name)
}

/// The COSE number of a key's algorithm, if it has such keys.
pub(super) fn registered(key: &AnyVerifyingKey, format: &'static str) -> Result<i64, Error> {
    key.limits.allow_mode(None)?;
    let name = key.algorithm().name();
    let row = ALGORITHMS.iter().find(|(known, _)| *known == name);
    row.map(|(_, number)| *number).ok_or(Error::NoSuchFormat { key: name, format })
}

/// The key of the parameters `pub` and `priv`.
pub(super) fn key(algorithm: Algorithm, public: Option<&[u8]>, seed: Option<&[u8]>) -> Result<Key, Error> {
    let public = public.ok_or(Error::MalformedKeyFile("it has no \"pub\" parameter"))?;
    let public = AnyVerifyingKey::from_bytes(algorithm, public)?;
    let Some(seed) = seed else { return Ok(Key::Public(public)) };
    let key = AnySigningKey::from_seed(algorithm, seed)?;
    if *key.verifying_key() != public {
        return Err(Error::KeyPartsDisagree(Item::PublicKey));
    }
    Ok(Key::Private(key, PrivateKeyForm::Seed))
}

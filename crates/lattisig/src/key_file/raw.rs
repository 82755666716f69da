//! Keys without a container. In each algorithm, the length tells the kind.

use super::encoding::not_a_key;
use super::file::Key;
use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, Item, KeyProblem};

pub(super) fn read(bytes: &[u8], algorithm: Option<Algorithm>) -> Result<Key, Error> {
    let algorithm = algorithm.ok_or(Error::UnusableKey(KeyProblem::UnnamedAlgorithm))?;
    let fits = |item| algorithm.fits(item, bytes.len());
    if fits(Item::PublicKey) {
        AnyVerifyingKey::from_bytes(algorithm, bytes).map(Key::Public)
    } else if fits(Item::Seed) || fits(Item::PrivateKey) {
        let key = AnySigningKey::from_bytes(algorithm, bytes)?;
        let form = key.shortest_form();
        Ok(Key::Private(key, form))
    } else {
        Err(not_a_key(bytes.len(), Some(algorithm)))
    }
}

//! Keys without a container.

use super::Key;
use crate::{Algorithm, AnySigningKey, AnyVerifyingKey, Error, Item, KeyProblem};

const KEYS: [Item; 3] = [Item::Seed, Item::PublicKey, Item::PrivateKey];
const LINE_ENDING: Error = Error::UnusableKey(KeyProblem::LineEnding);

pub(super) fn read(bytes: &[u8], algorithm: Option<Algorithm>) -> Result<Key, Error> {
    let len = bytes.len();
    let Some(algorithm) = algorithm else {
        let has_line_ending = !is_known(len) && without_line_ending(bytes).any(|len| kind(len, None).is_some());
        return Err(if has_line_ending { LINE_ENDING } else { Error::NotAKeyFile(len) });
    };
    let here = |len| kind(len, Some(algorithm));
    if here(len).is_none() && without_line_ending(bytes).any(|len| here(len).is_some()) {
        return Err(LINE_ENDING);
    }
    // For a wrong length this only chooses the error: the kind of key that it fits in another algorithm, or else
    // the kind that it is nearest to.
    let [seed, public, private] =
        [algorithm.seed_len().unwrap_or(0), *algorithm.public_key_len().end(), *algorithm.private_key_len().end()]
            .map(|right| right.abs_diff(len));
    if here(len).or(kind(len, None)).map_or(public < seed.min(private), |item| item == Item::PublicKey) {
        return AnyVerifyingKey::from_bytes(algorithm, bytes).map(Key::Public);
    }
    let key = AnySigningKey::from_bytes(algorithm, bytes)?;
    let form = key.raw_form();
    Ok(Key::Private(key, form))
}

/// Whether some algorithm has a key or a signature as long, with or without a line ending.
pub(super) fn has_known_length(bytes: &[u8]) -> bool {
    is_known(bytes.len()) || without_line_ending(bytes).any(is_known)
}

fn is_known(len: usize) -> bool {
    kind(len, None).is_some() || Algorithm::fitting(Item::Signature, len).next().is_some()
}

/// The kind of key that has `len` bytes, in one algorithm or in any.
fn kind(len: usize, algorithm: Option<Algorithm>) -> Option<Item> {
    KEYS.into_iter().find(|item| Algorithm::fitting(*item, len).any(|fits| algorithm.is_none_or(|named| named == fits)))
}

fn without_line_ending(bytes: &[u8]) -> impl Iterator<Item = usize> {
    [&b"\n"[..], b"\r\n"].into_iter().filter_map(|ending| Some(bytes.strip_suffix(ending)?.len()))
}

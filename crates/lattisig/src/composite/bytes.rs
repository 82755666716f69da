//! Keys and signatures as bytes: the ML-DSA half, whose length is fixed, then the traditional half.

use core::ops::RangeInclusive;

use super::Composite;
use super::traditional::Traditional;
use crate::{ByteArray, Error, Item, ParameterSet};

/// The length of the ML-DSA half, and the lengths of the other.
const fn halves<C: Composite>(item: Item) -> (usize, RangeInclusive<usize>) {
    match item {
        Item::PublicKey => (C::MlDsa::PUBLIC_KEY_LEN, C::Traditional::PUBLIC_KEY_LEN),
        Item::Signature => (C::MlDsa::SIGNATURE_LEN, C::Traditional::SIGNATURE_LEN),
        _ => (C::MlDsa::SEED_LEN, C::Traditional::PRIVATE_KEY_LEN),
    }
}

pub(crate) const fn lengths<C: Composite>(item: Item) -> RangeInclusive<usize> {
    let (ml_dsa, traditional) = halves::<C>(item);
    ml_dsa + *traditional.start()..=ml_dsa + *traditional.end()
}

/// Checks the length, and gives the two halves.
pub(super) fn split<C: Composite>(item: Item, bytes: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    if !lengths::<C>(item).contains(&bytes.len()) {
        return Err(Error::CompositeLength { item, composite: C::NAME, actual: bytes.len() });
    }
    Ok(bytes.split_at(halves::<C>(item).0))
}

/// Bytes in place, up to the length of `A`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Bytes<A> {
    array: A,
    len: usize,
}

impl<A: ByteArray> Bytes<A> {
    pub const EMPTY: Self = Self { array: A::ZERO, len: 0 };

    /// The caller sizes `A` for all that it appends.
    pub fn append(&mut self, bytes: &[u8]) {
        self.array.as_mut()[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    pub fn of(pieces: &[&[u8]]) -> Self {
        let mut bytes = Self::EMPTY;
        pieces.iter().for_each(|piece| bytes.append(piece));
        bytes
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.array.as_ref()[..self.len]
    }
}

impl<A: ByteArray> zeroize::Zeroize for Bytes<A> {
    fn zeroize(&mut self) {
        self.array.as_mut().zeroize();
    }
}

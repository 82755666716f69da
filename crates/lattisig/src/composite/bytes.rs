//! Keys, signatures and messages whose length varies, without a heap.

use crate::ByteArray;

/// Bytes in place, up to the length of `A`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bytes<A> {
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
}

impl<A: ByteArray> From<&[u8]> for Bytes<A> {
    fn from(bytes: &[u8]) -> Self {
        Self::of(&[bytes])
    }
}

impl<A: ByteArray> AsRef<[u8]> for Bytes<A> {
    fn as_ref(&self) -> &[u8] {
        &self.array.as_ref()[..self.len]
    }
}

impl<A: ByteArray> zeroize::Zeroize for Bytes<A> {
    fn zeroize(&mut self) {
        self.array.as_mut().zeroize();
    }
}

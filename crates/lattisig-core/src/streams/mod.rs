//! Hashing, and the byte streams that samplers read: SHAKE in one and four lanes, and AES-CTR.

mod aes;
mod shake;
mod sponge;

pub use self::aes::Aes;
pub use shake::Shake;
pub use sponge::{Beside, Permute, SHAKE128, SHAKE256, Sponge};

use crate::backend::Backend;

/// The most that a stream is read at a time: five blocks of SHAKE-128.
pub const MAX_CHUNK: usize = 5 * SHAKE128;

/// How a scheme makes streams from a seed.
#[derive(Clone, Copy, Debug)]
pub struct StreamKind {
    /// The rate of the SHAKE to use, unless AES stands in for it.
    pub rate: usize,
    /// The bytes of the nonce that follow the seed: 1 or 2.
    pub nonce_len: usize,
    /// Whole candidates, and nearly always enough for a polynomial. At most [`MAX_CHUNK`].
    pub chunk: usize,
    pub secret: bool,
}

/// The nonces of a matrix of streams, row by row.
#[derive(Clone, Copy, Debug)]
pub struct Nonces {
    pub rows: u16,
    pub columns: u16,
    pub row_step: u16,
    pub column_step: u16,
}

impl Nonces {
    /// 0, 1, … up to `count`.
    pub const fn counting(count: usize) -> Self {
        Self { rows: 1, columns: count as u16, row_step: 0, column_step: 1 }
    }

    #[inline]
    pub const fn at(&self, row: usize, column: usize) -> u16 {
        row as u16 * self.row_step + column as u16 * self.column_step
    }

    #[inline]
    fn iter(self) -> NonceIter {
        NonceIter { nonces: self, row: 0, column: 0 }
    }
}

struct NonceIter {
    nonces: Nonces,
    row: usize,
    column: usize,
}

impl Iterator for NonceIter {
    type Item = u16;

    #[inline]
    fn next(&mut self) -> Option<u16> {
        if self.column == usize::from(self.nonces.columns) {
            (self.row, self.column) = (self.row + 1, 0);
        }
        self.column += 1;
        (self.row < self.nonces.rows.into()).then(|| self.nonces.at(self.row, self.column - 1))
    }
}

/// One stream, read through a buffer.
pub struct Reader<'a> {
    source: &'a mut dyn FnMut(&mut [u8]),
    buffer: &'a mut [u8],
    position: usize,
    end: usize,
}

impl<'a> Reader<'a> {
    /// `buffer` already holds the start of the stream, and `source` writes what follows.
    #[inline]
    pub fn new(buffer: &'a mut [u8], source: &'a mut dyn FnMut(&mut [u8])) -> Self {
        Self { source, position: 0, end: buffer.len(), buffer }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        self.buffer.get(self.position..self.end).unwrap_or_default()
    }

    #[inline]
    pub fn consume(&mut self, len: usize) {
        self.position += len;
    }

    /// Moves on to the next chunk of the stream.
    #[inline]
    pub fn refill(&mut self) {
        (self.source)(self.buffer);
        self.position = 0;
    }

    /// Reads again what `rewrite` makes of the current chunk: as many bytes as it returns.
    pub fn reread(&mut self, rewrite: impl FnOnce(&mut [u8]) -> usize) {
        self.end = rewrite(self.buffer.get_mut(..self.end).unwrap_or_default());
        self.position = 0;
    }
}

/// The function that turns a seed and a nonce into a stream.
pub trait Xof {
    /// `DEPTH` is the number of streams that may be begun ahead of their turn: a power of two.
    type Queue<'a, const DEPTH: usize>: Queue<'a>;

    /// More stack than the steps and kernels use below the frame that holds a queue.
    type Stack;

    /// Lets `read` have one stream, through a buffer of whole candidates. Uses little memory.
    fn read_one<R>(
        kind: &StreamKind,
        seed: &[u8],
        nonce: u16,
        buffer: &mut [u8],
        read: impl FnOnce(&mut Reader<'_>) -> R,
    ) -> R;
}

/// The streams of one seed, in order. A hash that permutes through the queue advances the coming
/// streams in the lanes that it would leave idle.
pub trait Queue<'a>: Permute {
    fn new(backend: Backend, kind: &'a StreamKind, seed: &'a [u8], nonces: Nonces) -> Self;

    /// Lets `read` have the next stream. There must be one.
    fn next<R>(&mut self, read: impl FnOnce(&mut Reader<'_>) -> R) -> R;
}

/// The depth for a queue that could use `streams` at a time. Without lanes, one is enough.
pub const fn depth(streams: usize) -> usize {
    if crate::backend::HAS_KECCAK_LANES { streams } else { 1 }
}

//! SHAKE, and the byte streams that samplers read: from SHAKE or from AES-CTR.

mod aes;
mod queue;
mod shake;
mod sponge;
mod together;

pub use self::aes::Aes;
pub use queue::{Plan, Queue, room};
pub use shake::Shake;
pub use sponge::{Permute, SHAKE128, SHAKE256, Sponge};
pub use together::Input;

use crate::backend::States;

/// The most that a stream is read at a time: five blocks of SHAKE-128.
pub const MAX_CHUNK: usize = 5 * SHAKE128;

/// How a scheme makes streams from a seed.
#[derive(Clone, Copy, Debug)]
pub struct StreamKind {
    /// The rate of the SHAKE to use, unless AES stands in for it.
    pub rate: usize,
    /// The bytes of the nonce that follow the seed: 1 or 2.
    pub nonce_len: usize,
    /// Whole candidates, and nearly always enough for a polynomial. At most [`MAX_CHUNK`], and six blocks.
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

/// The function that turns a seed and a nonce into a stream. A value is its work in progress for a [`Queue`].
pub trait Xof {
    const IDLE: Self;

    /// More stack than the steps and kernels use below the frame that holds a queue.
    type Stack;

    /// Lets `read` have one stream, through a buffer of whole candidates. Uses little memory.
    /// Given an empty buffer, a stream of the matrix brings its own.
    fn read_one<R>(
        keccak: &mut impl Permute,
        kind: &StreamKind,
        seed: &[u8],
        nonce: u16,
        buffer: &mut [u8],
        read: impl FnOnce(&mut Reader<'_>) -> R,
    ) -> R;

    /// Completes the first chunk of the oldest stream of the plan, and returns where it starts in `chunks`.
    fn complete_oldest(&mut self, plan: &mut Plan, chunks: &mut [u8]) -> usize;

    /// Whether [`Self::permute_beside`] has streams to advance.
    #[inline]
    fn fills_lanes(&self, _plan: &Plan) -> bool {
        false
    }

    /// Permutes `states`, and advances the plan's streams in the lanes that those leave idle.
    #[inline]
    fn permute_beside<'a>(&mut self, plan: &mut Plan, _chunks: &'a mut [u8], states: &mut States<'a>) {
        states.permute(plan.backend);
    }

    /// Wipes itself, and is idle again.
    fn clear(&mut self);
}

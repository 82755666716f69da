//! SHAKE (FIPS 202, sections 4 and 6.2).

use bytemuck::Zeroable;

use crate::backend::{Backend, State};

/// The rate of SHAKE-128, in bytes.
pub const SHAKE128: usize = 168;
/// The rate of SHAKE-256, in bytes.
pub const SHAKE256: usize = 136;

/// What runs a sponge's permutations: a backend, or a queue that has a lane to spare.
pub trait Permute {
    fn permute(&mut self, state: &mut State);
}

impl Permute for Backend {
    #[inline]
    fn permute(&mut self, state: &mut State) {
        self.keccak(state);
    }
}

/// Used in the order `absorb`, `pad`, `squeeze`.
#[derive(Clone, Copy)]
pub struct Sponge {
    pub(super) state: State,
    /// The rate less that of SHAKE-256. So H starts as zeros, which need no copy in flash.
    extra_rate: u8,
    /// How much of the block is used up. At the rate, a permutation is due.
    position: u8,
}

#[allow(unsafe_code)]
// SAFETY: every field is made of bytes.
unsafe impl Zeroable for Sponge {}

impl Sponge {
    /// The function H of FIPS 204, with nothing absorbed.
    pub const H: Self = bytemuck::zeroed();

    #[inline]
    pub fn reset(&mut self, rate: usize) {
        *self = Self { extra_rate: (rate - SHAKE256) as u8, ..Self::H };
    }

    #[inline]
    fn rate(&self) -> u8 {
        SHAKE256 as u8 + self.extra_rate
    }

    /// The first bytes of the input, until a block is full.
    #[inline]
    pub fn first_absorbed<const N: usize>(&self) -> [u8; N] {
        core::array::from_fn(|n| self.state.0[n])
    }

    /// The first bytes of the output, once the last permutation of the input has run.
    #[inline]
    pub fn digest(&self, len: usize) -> &[u8] {
        debug_assert!(self.position == 0 && len <= self.room());
        &self.state.0[..len]
    }

    /// How many more bytes make a permutation due.
    #[inline]
    pub fn room(&self) -> usize {
        (self.rate() - self.position).into()
    }

    /// The part of the block that is not used up.
    #[inline]
    fn rest(&mut self) -> &mut [u8] {
        let rest = self.position.into()..self.rate().into();
        self.state.0.get_mut(rest).unwrap_or_default()
    }

    /// Absorbs what fits the current block, and returns what does not.
    #[inline]
    pub fn absorb_block<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let rest = self.rest();
        let len = rest.len().min(bytes.len());
        for (state, byte) in rest.iter_mut().zip(bytes) {
            *state ^= byte;
        }
        self.position += len as u8;
        bytes.get(len..).unwrap_or_default()
    }

    /// Takes H at the start of a block.
    #[inline]
    pub(super) fn absorb_whole_block(&mut self, block: &[u8; SHAKE256]) {
        for (state, bytes) in self.state.0.as_chunks_mut().0.iter_mut().zip(block.as_chunks().0) {
            *state = (u64::from_ne_bytes(*state) ^ u64::from_ne_bytes(*bytes)).to_ne_bytes();
        }
        self.position = SHAKE256 as u8;
    }

    /// Squeezes what the current block still has, and returns how much that was.
    #[inline]
    fn squeeze_block(&mut self, out: &mut [u8]) -> usize {
        let rest = self.rest();
        let len = rest.len().min(out.len());
        for (out, state) in out.iter_mut().zip(rest) {
            *out = *state;
        }
        self.position += len as u8;
        len
    }

    /// The state, if a permutation is due. The caller must run it.
    #[inline]
    pub(super) fn due(&mut self) -> Option<&mut State> {
        (self.position == self.rate()).then(|| {
            self.position = 0;
            &mut self.state
        })
    }

    pub fn absorb(&mut self, engine: &mut impl Permute, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            bytes = self.absorb_block(bytes);
            if let Some(state) = self.due() {
                engine.permute(state);
            }
        }
    }

    /// [`Self::absorb`], a few percent faster for long inputs to H.
    pub fn absorb_long(&mut self, mut backend: Backend, bytes: &[u8]) {
        let (first, mut rest) = bytes.split_at(bytes.len().min(self.room()));
        self.absorb(&mut backend, first);
        if usize::from(self.rate()) == SHAKE256 {
            rest = rest.get(backend.absorb_blocks(&mut self.state, rest)..).unwrap_or_default();
        }
        self.absorb(&mut backend, rest);
    }

    #[inline]
    pub fn pad(&mut self) {
        if let Some(first) = self.state.0.get_mut(usize::from(self.position)) {
            *first ^= 0x1f;
        }
        if let Some(last) = self.state.0.get_mut(SHAKE256 - 1 + usize::from(self.extra_rate)) {
            *last ^= 0x80;
        }
        self.position = self.rate();
    }

    pub fn squeeze(&mut self, engine: &mut impl Permute, mut out: &mut [u8]) {
        while !out.is_empty() {
            if let Some(state) = self.due() {
                engine.permute(state);
            }
            let len = self.squeeze_block(out);
            out = out.get_mut(len..).unwrap_or_default();
        }
    }

    /// Squeezes the rest of the current block, or else the whole of the next.
    #[inline]
    pub fn squeeze_some(&mut self, engine: &mut impl Permute) -> &[u8] {
        if let Some(state) = self.due() {
            engine.permute(state);
        }
        let rest = self.position.into()..self.rate().into();
        self.position = self.rate();
        self.state.0.get(rest).unwrap_or_default()
    }

    /// Absorbs `parts` and pads.
    pub fn absorb_last(&mut self, engine: &mut impl Permute, parts: &[&[u8]]) {
        for part in parts {
            self.absorb(engine, part);
        }
        self.pad();
    }
}

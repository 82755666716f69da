//! Several Keccak states side by side, and the kernels on them that are written once.
//!
//! A *lane* here is the place of one state in a vector. FIPS 202 uses that name for what we call a word.

use core::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable, must_cast, must_cast_mut};

use super::keccak::{self, State, Word};
use super::{Backend, MAX_LANES};

/// The longest block, rounded up to whole vectors.
pub const BLOCK_ROOM: usize = 192;

/// Row `i` holds word `i` of each state, little-endian. A backend uses the first of the lanes.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
pub struct Interleaved(pub(super) [[u64; MAX_LANES]; 25]);

// SAFETY: it is made of integers.
unsafe impl Zeroable for Interleaved {}

/// Some of the lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LaneSet(u8);

impl LaneSet {
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub const fn with(self, lane: usize) -> Self {
        Self(self.0 | 1 << lane)
    }

    #[inline(always)]
    pub const fn without(self, lane: usize) -> Self {
        Self(self.0 & !(1 << lane))
    }

    #[inline(always)]
    pub const fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Whether these are among the first `count` lanes.
    #[inline(always)]
    pub const fn is_within(self, count: usize) -> bool {
        self.0 as u32 >> count == 0
    }

    /// The lowest lane that is not among these.
    #[inline(always)]
    pub const fn first_absent(self) -> usize {
        self.0.trailing_ones() as usize
    }

    #[inline(always)]
    pub const fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        core::iter::from_fn(move || {
            let lane = (self != Self::EMPTY).then(|| self.0.trailing_zeros() as usize % MAX_LANES);
            self.0 &= self.0.wrapping_sub(1);
            lane
        })
    }
}

impl Interleaved {
    pub const ZERO: Self = bytemuck::zeroed();

    /// XORs whole words into one state, from word `first` on.
    #[inline]
    pub fn absorb(&mut self, lane: usize, first: usize, words: &[[u8; 8]]) {
        for (row, &word) in self.0[first..].iter_mut().zip(words) {
            row[lane % MAX_LANES] ^= u64::from_ne_bytes(word);
        }
    }

    #[inline]
    pub fn copy_out(&self, lane: usize, state: &mut State) {
        for (word, row) in state.0.as_chunks_mut().0.iter_mut().zip(&self.0) {
            *word = row[lane % MAX_LANES].to_ne_bytes();
        }
    }

    #[inline]
    pub fn copy_in(&mut self, lane: usize, state: &State) {
        for (&word, row) in state.0.as_chunks().0.iter().zip(&mut self.0) {
            row[lane % MAX_LANES] = u64::from_ne_bytes(word);
        }
    }

    #[inline]
    pub fn swap(&mut self, lane: usize, state: &mut State) {
        for (word, row) in state.0.as_chunks_mut().0.iter_mut().zip(&mut self.0) {
            *word = core::mem::replace(&mut row[lane % MAX_LANES], u64::from_ne_bytes(*word)).to_ne_bytes();
        }
    }

    /// Permutes `lanes`, as cheaply as their number allows. The other lanes are lost.
    #[inline]
    pub fn permute(&mut self, backend: Backend, lanes: LaneSet) {
        if backend.lanes_pay_for(lanes.count()) {
            backend.permute_lanes(self, lanes);
        } else {
            self.permute_one_by_one(backend, lanes);
        }
    }

    #[inline(never)]
    fn permute_one_by_one(&mut self, backend: Backend, lanes: LaneSet) {
        let mut state = State::zeroed();
        for lane in lanes.iter() {
            self.copy_out(lane, &mut state);
            backend.keccak(&mut state);
            self.copy_in(lane, &state);
        }
    }
}

// The kernels, for a vector `W` of `LANES` words. Their contracts are in `kernels.rs`.

#[inline(always)]
fn load<W: Pod, const LANES: usize>(row: &[u64; MAX_LANES]) -> W {
    must_cast(row.as_chunks::<LANES>().0[0])
}

#[inline(always)]
fn store<W: Pod, const LANES: usize>(row: &mut [u64; MAX_LANES], words: W) {
    row.as_chunks_mut::<LANES>().0[0] = must_cast(words);
}

/// One state in the first lane, and zeros in the others.
#[inline(always)]
#[allow(dead_code, reason = "not every target has a vector backend")]
pub fn load_lane<W: Pod, const LANES: usize>(state: &State) -> [W; 25] {
    let mut words = [W::zeroed(); 25];
    for (word, bytes) in words.iter_mut().zip(state.0.as_chunks::<8>().0) {
        must_cast_mut::<W, [[u8; 8]; LANES]>(word)[0] = *bytes;
    }
    words
}

#[inline(always)]
#[allow(dead_code, reason = "not every target has a vector backend")]
pub fn store_lane<W: Pod, const LANES: usize>(words: &[W; 25], state: &mut State) {
    for (&word, bytes) in words.iter().zip(state.0.as_chunks_mut::<8>().0) {
        *bytes = must_cast::<W, [[u8; 8]; LANES]>(word)[0];
    }
}

#[inline(always)]
#[allow(dead_code, reason = "not every target has a vector backend")]
pub fn permute_lanes<W: Word + Pod, const LANES: usize>(states: &mut Interleaved) {
    let mut words = [W::zeroed(); 25];
    for (word, row) in words.iter_mut().zip(&states.0) {
        *word = load::<W, LANES>(row);
    }
    keccak::permute(&mut words);
    for (&word, row) in words.iter().zip(&mut states.0) {
        store::<W, LANES>(row, word);
    }
}

#[inline(always)]
#[allow(dead_code, reason = "not every target has a vector backend")]
pub fn fill_lanes<W: Word + Pod, const LANES: usize>(states: &mut Interleaved, lanes: LaneSet, state: &State) {
    let mut kept = [0u64; LANES];
    for (lane, kept) in kept.iter_mut().enumerate() {
        *kept = u64::from(lanes.contains(lane)).wrapping_sub(1);
    }
    // A compiler that sees a mask uses AVX2's masked stores, which are slow on AMD's CPUs.
    let kept: W = core::hint::black_box(must_cast(kept));
    for (row, &word) in states.0.iter_mut().zip(state.0.as_chunks().0) {
        let old = load::<W, LANES>(row);
        store::<W, LANES>(row, old ^ kept.and_not(old ^ W::splat(u64::from_le_bytes(word))));
    }
}

/// `transpose` turns `LANES` rows into that many words of each state.
#[inline(always)]
#[allow(dead_code, reason = "not every target has a vector backend")]
pub fn copy_blocks<W: Pod, const LANES: usize>(
    states: &Interleaved,
    lanes: LaneSet,
    rate: usize,
    out: &mut [u8],
    starts: &[usize; MAX_LANES],
    transpose: impl Fn([W; LANES]) -> [W; LANES],
) {
    // An idle lane writes to a spare block, so that the loop has no branch.
    let mut spare = MaybeUninit::<[u8; BLOCK_ROOM]>::uninit();
    let (len, base) = (out.len(), out.as_mut_ptr());
    let mut blocks = [spare.as_mut_ptr().cast::<u8>(); LANES];
    for (lane, block) in blocks.iter_mut().enumerate() {
        if lanes.contains(lane) {
            assert!(len >= BLOCK_ROOM && starts[lane] <= len - BLOCK_ROOM);
            *block = base.wrapping_add(starts[lane]);
        }
    }
    for (n, rows) in states.0[..BLOCK_ROOM / 8].as_chunks::<LANES>().0.iter().enumerate() {
        if n * size_of::<W>() >= rate {
            break;
        }
        let mut square = [W::zeroed(); LANES];
        for (words, row) in square.iter_mut().zip(rows) {
            *words = load::<W, LANES>(row);
        }
        for (block, words) in blocks.iter().zip(transpose(square)) {
            // SAFETY: each block has `BLOCK_ROOM` bytes, which is the most that the loop takes of a state.
            unsafe { block.cast::<W>().add(n).write_unaligned(words) };
        }
    }
}

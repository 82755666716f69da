//! Several Keccak states that are permuted at once, and the kernel for that, written once.
//!
//! A *lane* here is the place of one state in a vector. FIPS 202 uses that name for what we call a word. A state is
//! in its lane for one permutation only, so any hash can have any lane each time.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ptr;

use bytemuck::{Pod, must_cast, must_cast_mut};

use super::keccak::{self, State, Word};
use super::kernels::note_keccak;
use super::{Backend, MAX_LANES};

/// The states of the next permutation, which it borrows.
pub struct States<'a> {
    /// The first `len` of each are aligned, and valid for reads and writes until `'a` ends. So are the
    /// places that `times` − 1 steps lead to from `to`.
    from: [*mut State; MAX_LANES],
    to: [*mut State; MAX_LANES],
    len: usize,
    times: usize,
    /// In words.
    step: usize,
    borrowed: PhantomData<&'a mut State>,
}

impl<'a> States<'a> {
    pub const NONE: Self = Self::repeated(1, 0);

    /// No states yet. Each will be permuted that many `times`, and written `step` words further on each time.
    #[inline(always)]
    pub const fn repeated(times: u8, step: u8) -> Self {
        assert!(times > 0);
        let nowhere = [ptr::null_mut(); MAX_LANES];
        Self { from: nowhere, to: nowhere, len: 0, times: times as usize, step: step as usize, borrowed: PhantomData }
    }

    #[inline(always)]
    pub fn times(&self) -> usize {
        self.times
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a state, to be permuted in place. There must be a lane for it.
    #[inline(always)]
    pub fn push(&mut self, state: &'a mut State) {
        assert!(self.step == 0);
        let state = ptr::from_mut(state);
        (self.from[self.len], self.to[self.len]) = (state, state);
        self.len += 1;
    }

    /// Adds the state at byte `from` of `bytes`, to be first written at byte `to`. Both must be aligned.
    #[inline(always)]
    pub fn push_moving(&mut self, bytes: &'a [Cell<u8>], from: usize, to: usize) {
        let written = &bytes[to..][..8 * self.step * (self.times - 1) + size_of::<State>()];
        let [from, to] = [&bytes[from..][..size_of::<State>()], written];
        let (from, to) = (from.as_ptr().cast::<State>().cast_mut(), to.as_ptr().cast::<State>().cast_mut());
        assert!(from.is_aligned() && to.is_aligned());
        (self.from[self.len], self.to[self.len]) = (from, to);
        self.len += 1;
    }

    /// Keccak-f\[1600\] on each, as cheaply as their number allows. It must not be above the backend's lanes.
    #[inline]
    pub fn permute(&mut self, backend: Backend) {
        if backend.lanes_pay_for(self.len) {
            // The kernel notes one call.
            (1..self.times).for_each(|_| note_keccak());
            return backend.permute_lanes(self);
        }
        for (&(mut from), &(mut to)) in self.from.iter().zip(&self.to).take(self.len) {
            for _ in 0..self.times {
                // SAFETY: both are valid, and nothing else uses them meanwhile.
                unsafe {
                    if from != to {
                        ptr::copy(from, to, 1);
                    }
                    backend.keccak(&mut *to);
                }
                (from, to) = (to, to.wrapping_byte_add(8 * self.step));
            }
        }
    }

    /// Word by word, for the `LANES` states from `first` on. `transpose` turns that many words of each
    /// state into as many vectors, and back. All are read first, and written after each `permute`.
    #[inline(always)]
    pub(super) fn as_words<W: Pod, const LANES: usize>(
        &mut self,
        first: usize,
        transpose: impl Fn([W; LANES]) -> [W; LANES],
        mut permute: impl FnMut(&mut [W; 25]),
    ) {
        assert!(size_of::<W>() == 8 * LANES && 24 % LANES == 0 && first < self.len);
        // An idle lane repeats the first one, so that no loop has a branch.
        let (mut from, mut to) = ([self.from[first]; LANES], [self.to[first]; LANES]);
        for lane in 1..LANES {
            if first + lane < self.len {
                (from[lane], to[lane]) = (self.from[first + lane], self.to[first + lane]);
            }
        }

        let mut words = [W::zeroed(); 25];
        for (n, square) in words.as_chunks_mut::<LANES>().0.iter_mut().take(24 / LANES).enumerate() {
            for (row, state) in square.iter_mut().zip(from) {
                // SAFETY: the state is valid, and these are among its first 24 words.
                *row = unsafe { state.cast::<W>().add(n).read_unaligned() };
            }
            *square = transpose(*square);
        }
        let mut last = [0u64; LANES];
        for (word, state) in last.iter_mut().zip(from) {
            // SAFETY: the state is valid and aligned, and this is its last word.
            *word = unsafe { state.cast::<u64>().add(24).read() };
        }
        words[24] = must_cast(last);

        for time in 0..self.times {
            permute(&mut words);
            let offset = time * self.step;
            for (n, square) in words.as_chunks::<LANES>().0.iter().take(24 / LANES).enumerate() {
                for (&row, state) in transpose(*square).iter().zip(to) {
                    // SAFETY: as for the reads.
                    unsafe { state.cast::<u64>().add(offset).cast::<W>().add(n).write_unaligned(row) };
                }
            }
            for (&word, state) in must_cast::<W, [u64; LANES]>(words[24]).iter().zip(to) {
                // SAFETY: as for the reads.
                unsafe { state.cast::<u64>().add(offset + 24).write(word) };
            }
        }
    }
}

// The kernels, for a vector `W` of `LANES` words. Their contracts are in `kernels.rs`.

#[inline(always)]
#[allow(dead_code, reason = "not every target has a vector backend")]
pub fn permute_lanes<W: Word + Pod, const LANES: usize>(
    states: &mut States<'_>,
    transpose: impl Fn([W; LANES]) -> [W; LANES],
) {
    states.as_words(
        0,
        transpose,
        #[inline(always)]
        |words| keccak::permute(words),
    );
}

/// For vectors that the compiler shuffles well by itself.
#[inline(always)]
pub fn transpose<W: Pod, const LANES: usize>(rows: [W; LANES]) -> [W; LANES] {
    let (rows, mut columns): ([[u64; LANES]; LANES], _) = (must_cast(rows), [[0u64; LANES]; LANES]);
    for (i, column) in columns.iter_mut().enumerate() {
        for (word, row) in column.iter_mut().zip(&rows) {
            *word = row[i];
        }
    }
    must_cast(columns)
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

//! Several Keccak states that are permuted at once, and the kernel for that, written once.
//!
//! A *lane* here is the place of one state in a vector. FIPS 202 uses that name for what we call a word. A state is
//! in its lane for one permutation only, so any hash can have any lane each time.

use core::marker::PhantomData;
use core::ptr;

use bytemuck::{Pod, must_cast, must_cast_mut};

use super::keccak::{self, State, Word};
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

    /// Takes as many of `states` as there are lanes, in place of any so far. Each is permuted once, where it is.
    // Returning a new value would copy the pointers before their stores have left the CPU's queue, which stalls it.
    #[inline(always)]
    pub fn set(&mut self, states: impl IntoIterator<Item = &'a mut State>) -> &mut Self {
        let mut len = 0;
        for ((from, to), state) in self.from.iter_mut().zip(&mut self.to).zip(states) {
            let state = ptr::from_mut(state);
            (*from, *to, len) = (state, state, len + 1);
        }
        (self.len, self.times, self.step) = (len, 1, 0);
        self
    }

    /// Adds states that lie in `bytes`, which must be aligned, until there are `len` in all. `next` gives the word at
    /// which each starts, and that at which it is first written.
    #[inline(always)]
    pub fn fill(&mut self, len: usize, bytes: &'a mut [u8], mut next: impl FnMut() -> (usize, usize)) {
        let (start, span) = (bytes.as_mut_ptr().cast::<State>(), self.step * (self.times - 1) + 25);
        let last = (bytes.len() / 8).checked_sub(span).filter(|_| start.is_aligned()).expect("a state fits");
        for lane in self.len..len.min(MAX_LANES) {
            let (from, to) = next();
            assert!(from <= to && to <= last);
            (self.from[lane], self.to[lane]) = (start.wrapping_byte_add(8 * from), start.wrapping_byte_add(8 * to));
        }
        self.len = self.len.max(len.min(MAX_LANES));
    }

    /// Keccak-f\[1600\] on each, as cheaply as their number allows. It must not be above the backend's lanes.
    #[inline]
    pub fn permute(&mut self, backend: Backend) {
        for time in 0..self.times {
            if time > 0 {
                self.from = self.to;
                self.to.iter_mut().for_each(|to| *to = to.wrapping_byte_add(8 * self.step));
            }
            if backend.lanes_pay_for(self.len) {
                backend.permute_lanes(self);
                continue;
            }
            for (&from, &to) in self.from.iter().zip(&self.to).take(self.len) {
                // SAFETY: both are valid, and nothing else uses them meanwhile.
                unsafe {
                    if from != to {
                        ptr::copy(from, to, 1);
                    }
                    backend.keccak(&mut *to);
                }
            }
        }
        // `to` has no more steps to go.
        self.len = 0;
    }

    /// Word by word, for the `LANES` states from `first` on. `transpose` turns that many words of each
    /// state into as many vectors, and back. All are read first, and written after `permute`.
    #[inline(always)]
    pub(super) fn as_words<W: Pod, const LANES: usize>(
        &mut self,
        first: usize,
        transpose: impl Fn([W; LANES]) -> [W; LANES],
        permute: impl FnOnce(&mut [W; 25]),
    ) {
        assert!(size_of::<W>() == 8 * LANES && 24 % LANES == 0 && first < self.len);
        // An idle lane repeats the first one, so that no loop has a branch.
        for lane in self.len..first + LANES {
            (self.from[lane], self.to[lane]) = (self.from[first], self.to[first]);
        }

        let (from, mut words) = (&self.from[first..][..LANES], [W::zeroed(); 25]);
        for (n, square) in words.as_chunks_mut::<LANES>().0.iter_mut().take(24 / LANES).enumerate() {
            let mut rows = [W::zeroed(); LANES];
            for (row, state) in rows.iter_mut().zip(from) {
                // SAFETY: the state is valid, and these are among its first 24 words.
                *row = unsafe { state.cast::<W>().add(n).read_unaligned() };
            }
            *square = transpose(rows);
        }
        let mut last = [0u64; LANES];
        for (word, state) in last.iter_mut().zip(from) {
            // SAFETY: the state is valid and aligned, and this is its last word.
            *word = unsafe { state.cast::<u64>().add(24).read() };
        }
        words[24] = must_cast(last);

        permute(&mut words);

        let to = &self.to[first..][..LANES];
        for (n, square) in words.as_chunks::<LANES>().0.iter().take(24 / LANES).enumerate() {
            for (&row, state) in transpose(*square).iter().zip(to) {
                // SAFETY: as for the reads.
                unsafe { state.cast::<W>().add(n).write_unaligned(row) };
            }
        }
        for (&word, state) in must_cast::<W, [u64; LANES]>(words[24]).iter().zip(to) {
            // SAFETY: as for the reads.
            unsafe { state.cast::<u64>().add(24).write(word) };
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

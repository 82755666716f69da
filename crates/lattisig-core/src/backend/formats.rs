//! The shapes of data that kernels read and write.

use bytemuck::Zeroable;

/// The degree of the ring.
pub const N: usize = 256;

pub type Coefficients = [i32; N];

/// How coefficients are packed: `bits` each, lowest bit first, as `(value ^ flip) + offset`.
/// Widths are 1 to 6, 8 to 14, or even up to 24.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub bits: u32,
    pub(super) flip: i32,
    pub(super) offset: i32,
}

impl Code {
    /// Stores the value itself.
    pub const fn plain(bits: u32) -> Self {
        Self { bits, flip: 0, offset: 0 }
    }

    /// Stores `top` − value.
    pub const fn below(top: i32, bits: u32) -> Self {
        assert!(0 <= top && top < 1 << bits);
        Self { bits, flip: -1, offset: top + 1 }
    }

    /// The bytes of `count` packed coefficients.
    #[inline]
    pub const fn len(self, count: usize) -> usize {
        self.bits as usize * count / 8
    }

    #[inline]
    pub const fn poly_len(self) -> usize {
        self.len(N)
    }

    /// From a value to what is stored, and back: the map is its own inverse.
    #[inline(always)]
    pub(super) fn convert<V: super::lanewise::Lanes>(self, value: V) -> V {
        (value ^ V::splat(self.flip)) + V::splat(self.offset)
    }
}

/// How a rejection sampler cuts its stream into candidates.
#[derive(Clone, Copy, Debug)]
pub struct Candidates {
    /// Bits from one candidate to the next: 4, 20 or 24.
    pub stride: u32,
    /// Bits kept of each.
    pub bits: u32,
    /// Bits skipped at the start of every second candidate.
    pub odd_skip: u32,
    /// A candidate is accepted if it is below this.
    pub limit: i32,
}

impl Candidates {
    pub const fn new(stride: u32, bits: u32, limit: i32) -> Self {
        Self { stride, bits, odd_skip: 0, limit }
    }

    /// Only then is it worth a branch to take a whole run of candidates as it is.
    #[inline(always)]
    #[allow(dead_code, reason = "not every target has a vector backend")]
    pub(super) fn drops_are_rare(&self) -> bool {
        (1 << self.bits) - self.limit < self.limit >> 8
    }
}

/// How far a rejection sampler got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub bits_read: usize,
    pub accepted: usize,
}

/// A polynomial s with |s\[i\]| ≤ η, laid out so that every Xᵉ·s is 128 consecutive bytes.
///
/// Take the sequence η + s, η − s, η + s and so on. Byte i has its entry i in the low four bits, and its entry i + 128 in
/// the high four. No entry is negative, so sums of up to `run` of them never carry from one byte to the next.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rotations {
    bytes: [[u8; N / 2]; 5],
    eta: u8,
    run: u8,
}

// SAFETY: every field is made of bytes.
unsafe impl Zeroable for Rotations {}

impl Rotations {
    /// The longest run for each η: 255 / 2η.
    const RUNS: [u8; 8] = [255, 127, 63, 42, 31, 25, 21, 18];

    /// Takes |s\[i\]| ≤ η ≤ 7. Like every kernel it has its own frame, so that what it spills is wiped.
    #[inline(never)]
    pub fn fill(&mut self, s: &Coefficients, eta: i32) {
        let [first, second, third, fourth, last] = &mut self.bytes;
        for (first, (&low, &high)) in first.iter_mut().zip(s.iter().zip(&s[N / 2..])) {
            *first = ((eta + low) | (eta + high) << 4) as u8;
        }
        // Narrowing is the slow part, so it is done once. η − s is 2η − (η + s).
        let twice_eta = 2 * eta as u8;
        for (i, &first) in first.iter().enumerate() {
            second[i] = first >> 4 | twice_eta.wrapping_sub(first) << 4;
            third[i] = twice_eta.wrapping_mul(0x11).wrapping_sub(first);
            fourth[i] = twice_eta.wrapping_mul(0x11).wrapping_sub(second[i]);
        }
        *last = *first;
        self.eta = eta as u8;
        self.run = Self::RUNS[eta as usize % 8];
    }

    /// Xᵉ·s, with η added to each coefficient.
    #[inline(always)]
    pub(super) fn rotated(&self, exponent: u16) -> &[u8; N / 2] {
        let start = 2 * N - usize::from(exponent) % (2 * N);
        self.bytes.as_flattened()[start..].first_chunk().unwrap_or(&self.bytes[0])
    }

    /// `terms`, in runs whose sums fit a byte.
    #[inline(always)]
    pub(super) fn runs<'a>(&self, terms: &'a [u16]) -> core::slice::Chunks<'a, u16> {
        terms.chunks(usize::from(self.run).max(1))
    }

    /// Whether the sum of three entries fits four bits.
    #[inline(always)]
    pub(super) fn three_fit_a_nibble(&self) -> bool {
        self.eta <= 2
    }

    /// What the added η contribute to a sum over `terms`.
    #[inline(always)]
    pub(super) fn bias(&self, terms: &[u16]) -> i32 {
        i32::from(self.eta) * terms.len() as i32
    }
}

/// The positions of the ones of `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        position
    })
}

//! Keccak-f\[1600\] (FIPS 202, section 3), written once for words of any number of lanes.

use core::ops::BitXor;

use bytemuck::Zeroable;

/// The 25 words of a state, each little-endian, so that a sponge sees plain bytes on every CPU.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct State(pub [u8; 200]);

// SAFETY: it is made of bytes.
unsafe impl Zeroable for State {}
// SAFETY: its 200 bytes need no padding.
unsafe impl bytemuck::Pod for State {}

/// The same 64-bit word of one or more states.
pub trait Word: Copy + BitXor<Output = Self> {
    /// Whether to apply θ to all words before the next step, and with [`Self::xor_both`]. That suits a CPU
    /// with three-input logic, whose registers hold the whole state.
    const THETA_FIRST: bool = false;

    fn splat(value: u64) -> Self;

    fn rotate(self, left: u32) -> Self;

    /// `!self & other`.
    fn and_not(self, other: Self) -> Self;

    /// `self ^ b ^ c`. Some CPUs have one instruction for that.
    #[inline(always)]
    fn xor_both(self, b: Self, c: Self) -> Self {
        self ^ b ^ c
    }

    /// `self ^ d`, rotated right. Some CPUs have one instruction for that.
    /// Forced inline without optimisation, it would add 13 KiB to the frame of eight lanes.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn xor_and_rotate<const RIGHT: i32>(self, d: Self) -> Self {
        (self ^ d).rotate((64 - RIGHT as u32) % 64)
    }
}

/// The constants of ι, in pairs of rounds (FIPS 202, Algorithms 5 and 6).
pub static ROUND_CONSTANTS: [[u64; 2]; 12] = {
    let mut constants = [[0; 2]; 12];
    let mut register = 1u8;
    let mut t = 0;
    while t < 24 * 7 {
        constants[t / 14][t / 7 % 2] |= (register as u64 & 1) << ((1 << (t % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        t += 1;
    }
    constants
};

/// The parities of the columns: C in Algorithm 1. Word (x, y) of the state is `a(x + 5y)`.
#[inline(always)]
pub fn parities<W: Word>(a: impl Fn(usize) -> W) -> [W; 5] {
    macro_rules! parity {
        ($($x:literal)*) => { [$(a($x).xor_both(a($x + 5), a($x + 10)).xor_both(a($x + 15), a($x + 20))),*] };
    }
    parity!(0 1 2 3 4)
}

/// One round, from `a` and its [`parities`]. Gives `out` each new word, with its index.
#[inline(always)]
pub fn round<W: Word>(a: impl Fn(usize) -> W, c: [W; 5], constant: u64, out: impl FnMut(usize, W)) {
    if W::THETA_FIRST {
        macro_rules! columns {
            ($($x:literal)*) => { [$({
                let (left, right) = (c[($x + 4) % 5], c[($x + 1) % 5].rotate(1));
                columns!($x, left, right: 0 5 10 15 20)
            }),*] };
            ($x:literal, $left:ident, $right:ident: $($y:literal)*) => { [$(a($x + $y).xor_both($left, $right)),*] };
        }
        let columns = columns!(0 1 2 3 4);
        after_theta(|i| columns[i % 5][i / 5], [W::splat(0); 5], constant, out);
    } else {
        macro_rules! d {
            ($($x:literal)*) => { [$(c[($x + 4) % 5] ^ c[($x + 1) % 5].rotate(1)),*] };
        }
        after_theta(a, d!(0 1 2 3 4), constant, out);
    }
}

/// The rest of a round, where θ leaves `a(x + 5y) ^ d[x]`.
#[inline(always)]
fn after_theta<W: Word>(a: impl Fn(usize) -> W, d: [W; 5], constant: u64, mut out: impl FnMut(usize, W)) {
    // One plane of the output: ρ on the five words that π brings there, then χ and ι.
    macro_rules! plane {
        ($y:literal: $($from:literal by $rho:literal),* $(; $iota:expr)?) => {
            let b = [$(a($from).xor_and_rotate::<{ (64 - $rho) % 64 }>(d[$from % 5])),*];
            out($y, b[0] ^ b[1].and_not(b[2]) $(^ $iota)?);
            out($y + 1, b[1] ^ b[2].and_not(b[3]));
            out($y + 2, b[2] ^ b[3].and_not(b[4]));
            out($y + 3, b[3] ^ b[4].and_not(b[0]));
            out($y + 4, b[4] ^ b[0].and_not(b[1]));
        };
    }
    plane!(0: 0 by 0, 6 by 44, 12 by 43, 18 by 21, 24 by 14; W::splat(constant));
    plane!(5: 3 by 28, 9 by 20, 10 by 3, 16 by 45, 22 by 61);
    plane!(10: 1 by 1, 7 by 6, 13 by 25, 19 by 8, 20 by 18);
    plane!(15: 4 by 27, 5 by 36, 11 by 10, 17 by 15, 23 by 56);
    plane!(20: 2 by 62, 8 by 55, 14 by 39, 15 by 41, 21 by 2);
}

/// All 24 rounds.
#[inline(always)]
pub fn permute<W: Word>(state: &mut [W; 25]) {
    let mut other = [W::splat(0); 25];
    for &[first, second] in &ROUND_CONSTANTS {
        round(|i| state[i], parities(|i| state[i]), first, |i, word| other[i] = word);
        round(|i| other[i], parities(|i| other[i]), second, |i, word| state[i] = word);
    }
}

/// One word of one state, little-endian.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Single(pub u64);

/// The five little-endian words with the same y.
pub type Plane = [u64; 5];

impl State {
    /// Lets `change` have the words as numbers. Word (x, y) is at x + 5y.
    #[inline]
    pub fn as_numbers(&mut self, change: impl FnOnce(&mut [u64; 25])) {
        let words: &mut [u64; 25] = bytemuck::must_cast_mut(self.planes());
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
        change(words);
        words.iter_mut().for_each(|word| *word = word.to_le());
    }

    #[inline(always)]
    pub(super) fn planes(&mut self) -> &mut [Plane; 5] {
        // SAFETY: both types are 200 bytes, aligned to at most 8, in which every pattern is valid.
        unsafe { &mut *core::ptr::from_mut(self).cast() }
    }

    #[inline(always)]
    pub(super) fn words(&mut self) -> &mut [Single; 25] {
        // SAFETY: both types are 200 bytes, aligned to at most 8, in which every pattern is valid.
        unsafe { &mut *core::ptr::from_mut(self).cast() }
    }
}

impl BitXor for Single {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Word for Single {
    #[inline(always)]
    fn splat(value: u64) -> Self {
        Self(value.to_le())
    }

    #[inline(always)]
    fn rotate(self, left: u32) -> Self {
        Self(u64::from_le(self.0).rotate_left(left).to_le())
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(!self.0 & other.0)
    }
}

//! Keccak-f\[1600\] (FIPS 202, section 3) for CPUs with 32-bit registers.
//!
//! A word is held as two halves, its even bits and its odd bits (Bertoni et al., "Keccak implementation
//! overview", section 2.1). Rotating it rotates each half alone, so a round works on five registers at a time.

use core::hint::black_box;

use bytemuck::{must_cast, must_cast_mut, must_cast_ref};

use super::THUMB2;
use crate::backend::keccak::{ROUND_CONSTANTS, State};

/// Word (x, y) is at x + 5y. Its first four bytes hold the even bits, and its last four the odd ones.
type Words = [u64; 25];

/// Which half of which word ρ and π bring to a place, and how far left they rotate it.
#[derive(Clone, Copy)]
struct Source {
    word: usize,
    half: usize,
    left: u32,
}

/// Algorithms 2 and 3: π moves each word to the one that ρ visits next.
const SOURCES: [[Source; 2]; 25] = {
    let mut sources = [[Source { word: 0, half: 0, left: 0 }, Source { word: 0, half: 1, left: 0 }]; 25];
    let (mut x, mut y, mut t) = (1, 0, 0u32);
    while t < 24 {
        let (word, offset) = (x + 5 * y, (t + 1) * (t + 2) / 2 % 64);
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
        // An odd offset makes the halves change places.
        let half = offset as usize % 2;
        sources[x + 5 * y] =
            [Source { word, half, left: offset.div_ceil(2) }, Source { word, half: 1 - half, left: offset / 2 }];
    }
    sources
};

/// The rotation to the left that each stored half still owes. Thumb-2 rotates one operand of any
/// instruction for free, so χ leaves its result turned like its other operand, and ρ costs nothing.
const OWED: [[u8; 2]; 25] = {
    let mut owed = [[0; 2]; 25];
    let mut i = 0;
    while THUMB2 && i < 25 {
        let [even, odd] = SOURCES[i - i % 5 + (i + 2) % 5];
        owed[i] = [even.left as u8, odd.left as u8];
        i += 1;
    }
    owed
};

/// The constants of ι, in the form of word 0.
static CONSTANTS: [u64; 24] = {
    let mut constants = [0; 24];
    let mut i = 0;
    while i < 24 {
        let constant = ROUND_CONSTANTS.as_flattened()[i];
        constants[i] = must_cast(split([constant as u32, (constant >> 32) as u32], OWED[0], &MASKS));
        i += 1;
    }
    constants
};

/// Exchanges the upper half of every 2·`distance` bits of the first with the lower half in the second.
#[inline(always)]
const fn exchange([a, b]: [u32; 2], distance: u32, lower: u32) -> [u32; 2] {
    let moved = (a >> distance ^ b) & lower;
    [a ^ moved << distance, b ^ moved]
}

/// [`exchange`] at a distance of 16. Thumb-2 can do it in two instructions.
#[inline(always)]
const fn exchange_16([a, b]: [u32; 2]) -> [u32; 2] {
    if THUMB2 { [a & 0xffff | b << 16, a >> 16 | b & 0xffff_0000] } else { exchange([a, b], 16, 0xffff) }
}

/// For the distances 1, 2, 4 and 8.
type Masks = [u32; 4];
const MASKS: Masks = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff];

/// From the low and high bits of a word to its halves.
#[inline(always)]
const fn split(word: [u32; 2], owed: [u8; 2], masks: &Masks) -> [u32; 2] {
    let word = exchange(exchange(exchange_16(word), 8, masks[3]), 4, masks[2]);
    let [even, odd] = exchange(exchange(word, 2, masks[1]), 1, masks[0]);
    if THUMB2 { [even.rotate_right(owed[0] as u32), odd.rotate_right(owed[1] as u32)] } else { [even, odd] }
}

/// The inverse of [`split`].
#[inline(always)]
fn join([even, odd]: [u32; 2], owed: [u8; 2], masks: &Masks) -> [u32; 2] {
    let word = if THUMB2 { [even.rotate_left(owed[0].into()), odd.rotate_left(owed[1].into())] } else { [even, odd] };
    let word = exchange(exchange(word, 1, masks[0]), 2, masks[1]);
    exchange_16(exchange(exchange(word, 4, masks[2]), 8, masks[3]))
}

#[inline(always)]
pub fn permute(state: &mut State) {
    // Thumb-2 has the masks within its instructions. A Cortex-M23 would take two to build each, but one to load it.
    let (masks, constants) = &if THUMB2 { (MASKS, &CONSTANTS) } else { black_box((MASKS, &CONSTANTS)) };
    let state: &mut Words = must_cast_mut(state.planes());
    for (word, &owed) in state.iter_mut().zip(&OWED) {
        *word = must_cast(split(must_cast::<_, [u32; 2]>(*word).map(u32::from_le), owed, masks));
    }
    let (mut from, mut to) = (&mut *state, &mut [0; 25]);
    for &constant in *constants {
        round(from, must_cast_mut(to));
        to[0] ^= constant;
        (from, to) = (to, from);
    }
    for (word, &owed) in state.iter_mut().zip(&OWED) {
        *word = must_cast(join(must_cast(*word), owed, masks).map(u32::to_le));
    }
}

/// A load that stays where it is written. Left alone, the compiler loads the whole state first, and spills it.
#[inline(always)]
fn load<T: Copy>(place: &T) -> T {
    // SAFETY: a reference is valid for reading.
    unsafe { core::ptr::read_volatile(place) }
}

/// The halves of word `I`, owing nothing.
#[inline(always)]
fn read<const I: usize>(a: &Words) -> [u32; 2] {
    let [even, odd]: [u32; 2] = must_cast(load(&a[I]));
    [even.rotate_left(const { OWED[I][0] as u32 }), odd.rotate_left(const { OWED[I][1] as u32 })]
}

/// a ⊕ b, computed before the next [`load`].
#[inline(always)]
fn add(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
    let sum = [a[0] ^ b[0], a[1] ^ b[1]];
    #[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
    // SAFETY: the template is a comment, so no instruction runs.
    unsafe {
        core::arch::asm!("/* {} {} */", in(reg) sum[0], in(reg) sum[1], options(nostack, preserves_flags));
    }
    sum
}

/// θ, ρ, π and χ. The macros make every index and rotation a constant, whatever the opt-level.
#[inline(always)]
fn round(a: &Words, out: &mut [[u32; 2]; 25]) {
    macro_rules! theta {
        ($($x:literal)*) => {{
            let c = [$({
                let mut sum = read::<$x>(a);
                sum = add(sum, read::<{ $x + 5 }>(a));
                sum = add(sum, read::<{ $x + 10 }>(a));
                sum = add(sum, read::<{ $x + 15 }>(a));
                add(sum, read::<{ $x + 20 }>(a))
            }),*];
            [$(add(c[($x + 4) % 5], [c[($x + 1) % 5][1].rotate_left(1), c[($x + 1) % 5][0]])),*]
        }};
    }
    let d = theta!(0 1 2 3 4);

    let a: &[[u32; 2]; 25] = must_cast_ref(a);
    // One half of the five words from `$row` on.
    macro_rules! half_plane {
        ($row:literal, $half:literal: $($x:literal)*) => {
            let b = [$({
                const FROM: Source = SOURCES[$row + $x][$half];
                let half = load(&a[FROM.word][FROM.half]).rotate_left(const { OWED[FROM.word][FROM.half] as u32 });
                (half ^ d[FROM.word % 5][FROM.half], FROM.left)
            }),*];
            $(
                let owed = const { OWED[$row + $x][$half] as u32 };
                out[$row + $x][$half] = chi(b[$x], b[($x + 1) % 5], b[($x + 2) % 5], owed);
            )*
        };
    }
    macro_rules! planes {
        ($($row:literal $half:literal),*) => { $(half_plane!($row, $half: 0 1 2 3 4);)* };
    }
    // Each takes five of the ten halves of d. In this order it shares at least three with the one before.
    planes!(20 0, 5 1, 0 0, 15 0, 10 1, 0 1, 15 1, 10 0, 20 1, 5 0);
}

/// Takes halves with the rotations that they owe, and returns one that owes `owed`.
#[inline(always)]
fn chi(a: (u32, u32), b: (u32, u32), c: (u32, u32), owed: u32) -> u32 {
    a.0.rotate_left(32 + a.1 - owed) ^ (!b.0.rotate_left(32 + b.1 - owed) & c.0.rotate_left(32 + c.1 - owed))
}

#[test]
fn same_states_as_with_whole_words() {
    let mut state = State(core::array::from_fn(|i| i as u8));
    for _ in 0..8 {
        let mut expected = state;
        crate::backend::keccak::permute(expected.words());
        permute(&mut state);
        assert_eq!(state.0, expected.0);
    }
}

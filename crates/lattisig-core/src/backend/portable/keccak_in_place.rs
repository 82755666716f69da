//! Keccak-f\[1600\] (FIPS 202, section 3) for CPUs with 32-bit registers.
//!
//! There a whole round does not fit the registers, and compilers spill more than the state itself.
//! Step by step and in place, it takes fewer instructions, less flash and a quarter of the stack.

use core::sync::atomic::{Ordering, compiler_fence};

use crate::backend::keccak::{Plane, ROUND_CONSTANTS, State};

#[inline(always)]
pub fn permute(state: &mut State) {
    let a = state.planes();
    let mut parities = [0; 5];
    for &constant in ROUND_CONSTANTS.as_flattened() {
        sum_columns(a, &mut parities);
        theta_rho_pi(a, &parities);
        chi(a);
        a[0][0] ^= constant.to_le();
    }
}

/// Emits no instruction, but keeps the compiler from loading more words than there are registers.
#[inline(always)]
fn no_loads_ahead() {
    compiler_fence(Ordering::SeqCst);
}

#[inline(never)]
fn sum_columns(a: &[Plane; 5], parities: &mut Plane) {
    for (x, parity) in parities.iter_mut().enumerate() {
        *parity = u64::from_le(a[0][x] ^ a[1][x] ^ a[2][x] ^ a[3][x] ^ a[4][x]);
        no_loads_ahead();
    }
}

/// The (x, y) that ρ visits at each step t (Algorithm 2). π moves each word to the next of them.
const WALK: [(usize, usize); 25] = {
    let mut walk = [(1, 0); 25];
    let mut t = 0;
    while t < 24 {
        let (x, y) = walk[t];
        walk[t + 1] = (y, (2 * x + 3 * y) % 5);
        t += 1;
    }
    walk
};

#[inline(never)]
fn theta_rho_pi(a: &mut [Plane; 5], c: &Plane) {
    let d = [
        c[4] ^ c[1].rotate_left(1),
        c[0] ^ c[2].rotate_left(1),
        c[1] ^ c[3].rotate_left(1),
        c[2] ^ c[4].rotate_left(1),
        c[3] ^ c[0].rotate_left(1),
    ];
    a[0][0] ^= d[0].to_le();
    let mut _moving = a[0][1];
    macro_rules! walk {
        ($($t:literal)*) => {$(
            let ((column, _), (x, y)) = const { (WALK[$t], WALK[$t + 1]) };
            let word = (u64::from_le(_moving) ^ d[column]).rotate_left(($t + 1) * ($t + 2) / 2);
            _moving = core::mem::replace(&mut a[y][x], word.to_le());
            no_loads_ahead();
        )*};
    }
    walk!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
}

#[inline(never)]
fn chi(a: &mut [Plane; 5]) {
    for plane in a {
        let [a, b, c, d, e] = *plane;
        *plane = [a ^ (!b & c), b ^ (!c & d), c ^ (!d & e), d ^ (!e & a), e ^ (!a & b)];
        no_loads_ahead();
    }
}

#[test]
fn same_states_as_the_whole_round() {
    let mut state = State(core::array::from_fn(|i| i as u8));
    for _ in 0..8 {
        let mut expected = state;
        crate::backend::keccak::permute(expected.words());
        permute(&mut state);
        assert_eq!(state.0, expected.0);
    }
}

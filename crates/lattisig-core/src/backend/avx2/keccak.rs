//! Keccak on one state with BMI, and on four with AVX2.

use core::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_mut};

use super::vector::U64x4;
use crate::backend::keccak::{State, Word, permute, round};

#[target_feature(enable = "bmi1,bmi2")]
pub fn keccak(state: &mut State) {
    permute(state.words(), round);
}

#[target_feature(enable = "avx2")]
pub fn keccak_x4(states: [&mut State; 4]) {
    let mut states: [&mut [[u8; 8]; 25]; 4] = states.map(|state| must_cast_mut(&mut state.0));
    let mut words = [U64x4::splat(0); 25];

    for i in 0..6 {
        let rows = [0, 1, 2, 3].map(|lane| must_cast(states[lane].as_chunks::<4>().0[i]));
        words.as_chunks_mut().0[i] = transpose(rows).map(U64x4);
    }
    words[24] = U64x4(must_cast([0, 1, 2, 3].map(|lane| states[lane][24])));

    permute(&mut words, round);

    for i in 0..6 {
        let rows = transpose(words.as_chunks::<4>().0[i].map(|word| word.0));
        for (state, row) in states.iter_mut().zip(rows) {
            state.as_chunks_mut::<4>().0[i] = must_cast(row);
        }
    }
    for (state, word) in states.iter_mut().zip(must_cast::<_, [[u8; 8]; 4]>(words[24].0)) {
        state[24] = word;
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transpose([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
    [
        _mm256_permute2x128_si256::<0x20>(ab_even, cd_even),
        _mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd),
        _mm256_permute2x128_si256::<0x31>(ab_even, cd_even),
        _mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd),
    ]
}

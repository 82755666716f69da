//! Values of a few bits, to and from bytes.

use core::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::vector::I32x8;
use crate::backend::lanewise::Lanes;
use crate::backend::{Candidates, Code, Progress, portable};
use crate::secret::declassify;

/// Spreads 8 fields over the 8 lanes. They take as many bytes as one takes bits.
struct Gather {
    /// The byte in which the fifth field starts, from which the high half is loaded.
    half: usize,
    shuffle: __m256i,
    shifts: __m256i,
    mask: I32x8,
}

impl Gather {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(stride: u32, bits: u32, odd_skip: u32) -> Self {
        let starts = I32x8([0, 1, 2, 3, 0, 1, 2, 3]) * I32x8::splat(stride as i32)
            + (I32x8([0, 0, 0, 0, 4, 4, 4, 4]) & I32x8::splat(4 * stride as i32))
            + (I32x8([0, -1, 0, -1, 0, -1, 0, -1]) & I32x8::splat(odd_skip as i32));
        Self {
            half: stride as usize / 2,
            shuffle: ((starts >> 3) * I32x8::splat(0x0101_0101) + I32x8::splat(0x0302_0100)).get(),
            shifts: (starts & I32x8::splat(7)).get(),
            mask: I32x8::splat((1 << bits) - 1),
        }
    }

    /// The fields from byte `start` on. Takes at least 16 bytes.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn at(&self, bytes: &[u8], start: usize) -> I32x8 {
        let (mut low, mut high, mut shuffle) = (start, start + self.half, self.shuffle);
        let last = bytes.len() - 16;
        if high > last {
            // Near the end, load the last 16 bytes and look further into them.
            let (low_by, high_by) = (low.saturating_sub(last), high - last);
            let further = _mm256_set_m128i(_mm_set1_epi8(high_by as i8), _mm_set1_epi8(low_by as i8));
            (low, high, shuffle) = (low - low_by, last, _mm256_add_epi8(shuffle, further));
        }
        let load = |at: usize| must_cast(bytes[at..at + 16].as_chunks::<16>().0[0]);
        let spread = _mm256_shuffle_epi8(_mm256_set_m128i(load(high), load(low)), shuffle);
        I32x8::new(_mm256_srlv_epi32(spread, self.shifts)) & self.mask
    }
}

#[target_feature(enable = "avx2")]
pub fn unpack(code: Code, bytes: &[u8], values: &mut [i32]) {
    if bytes.len() < 16 {
        return portable::unpack(code, bytes, values);
    }
    let gather = Gather::new(code.bits, code.bits, 0);
    let values: &mut [I32x8] = must_cast_slice_mut(values.as_chunks_mut::<8>().0);
    for (i, values) in values.iter_mut().enumerate() {
        *values = code.convert(gather.at(bytes, i * code.bits as usize));
    }
}

/// For each set of lanes, their indices in order.
static COMPACT: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut i = 0;
    while i < 256 * 8 {
        let (set, lane) = (i / 8, i % 8);
        if set >> lane & 1 == 1 {
            table[set][(set & ((1 << lane) - 1)).count_ones() as usize] = lane as u8;
        }
        i += 1;
    }
    table
};

#[target_feature(enable = "avx2,popcnt")]
pub fn accept(rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    let gather = Gather::new(rule.stride, rule.bits, rule.odd_skip);
    let (stride, limit) = (rule.stride as usize, I32x8::splat(rule.limit));
    let (mut start, mut accepted) = (0, 0);
    while start + gather.half + 16 <= bytes.len() {
        let Some(slots) = out.get_mut(accepted..).and_then(<[i32]>::first_chunk_mut::<8>) else { break };
        let candidates = gather.at(bytes, start);
        // Public: which candidates are dropped says nothing about those that are kept.
        let kept = declassify(_mm256_movemask_ps(must_cast(candidates - limit)) as u8);
        let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(must_cast(COMPACT[usize::from(kept)])));
        *slots = must_cast(_mm256_permutevar8x32_epi32(candidates.get(), order));
        accepted += kept.count_ones() as usize;
        start += stride;
    }
    portable::accept_from(Progress { bits_read: 8 * start, accepted }, rule, bytes, out)
}

/// Packs by merging neighbours, doubling the width each time, until each half of the vector is one
/// run of whole bytes. Narrow fields start out narrower, with more of them to a vector.
#[target_feature(enable = "avx2")]
pub fn pack(code: Code, values: &[i32], bytes: &mut [u8]) {
    let values: &[I32x8] = must_cast_slice(values.as_chunks::<8>().0);
    let field = |values: I32x8| code.convert(values).get();
    let bits = code.bits as i32;
    let len = code.bits as usize;
    match bits {
        ..=6 => {
            for (i, &[a, b, c, d]) in values.as_chunks().0.iter().enumerate() {
                let (ab, cd) = (_mm256_packus_epi32(field(a), field(b)), _mm256_packus_epi32(field(c), field(d)));
                let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
                let fields = _mm256_permutevar8x32_epi32(_mm256_packus_epi16(ab, cd), order);
                let merged = merge_32(merge_16(merge_8(fields, bits), 2 * bits), 4 * bits);
                store_halves(merge_64(merged, 8 * bits), bytes, 4 * len * i, 2 * len);
            }
        }
        7..=14 => {
            for (i, &[a, b]) in values.as_chunks().0.iter().enumerate() {
                let fields = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(field(a), field(b)));
                let merged = merge_32(merge_16(fields, bits), 2 * bits);
                store_halves(merge_64(merged, 4 * bits), bytes, 2 * len * i, len);
            }
        }
        _ => {
            for (i, &a) in values.iter().enumerate() {
                store_halves(merge_64(merge_32(field(a), bits), 2 * bits), bytes, len * i, len / 2);
            }
        }
    }
}

// Each `merge_n` joins pairs of n-bit lanes that hold `bits` bits each.

#[inline]
#[target_feature(enable = "avx2")]
fn merge_8(fields: __m256i, bits: i32) -> __m256i {
    _mm256_maddubs_epi16(fields, _mm256_set1_epi16(1 | 1 << (8 + bits)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn merge_16(fields: __m256i, bits: i32) -> __m256i {
    _mm256_madd_epi16(fields, _mm256_set1_epi32(1 | 1 << (16 + bits)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn merge_32(fields: __m256i, bits: i32) -> __m256i {
    let gap = _mm256_set1_epi64x((32 - bits).into());
    _mm256_srlv_epi64(_mm256_sllv_epi32(fields, gap), gap)
}

#[inline]
#[target_feature(enable = "avx2")]
fn merge_64(fields: __m256i, bits: i32) -> __m256i {
    let bits = i64::from(bits);
    let low = _mm256_sllv_epi64(_mm256_bsrli_epi128::<8>(fields), _mm256_set1_epi64x(bits));
    _mm256_or_si256(low, _mm256_srlv_epi64(fields, _mm256_setr_epi64x(0, 64 - bits, 0, 64 - bits)))
}

/// Writes `len` bytes of each half from `start` on. Later calls overwrite the excess.
#[inline]
#[target_feature(enable = "avx2")]
fn store_halves(halves: __m256i, bytes: &mut [u8], start: usize, len: usize) {
    for (i, half) in must_cast::<_, [[u8; 16]; 2]>(halves).into_iter().enumerate() {
        let rest = &mut bytes[start + i * len..];
        match rest.first_chunk_mut() {
            Some(room) => *room = half,
            None => rest[..len].copy_from_slice(&half[..len]),
        }
    }
}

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

    /// The fields at the start of `window`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn first(&self, window: &[u8; 32]) -> I32x8 {
        self.spread(load(window, 0), load(window, self.half % 16), self.shuffle)
    }

    /// The fields from byte `start` on, for the end of `bytes`: no load goes past its last 16.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn near_end(&self, bytes: &[u8], start: usize) -> I32x8 {
        let (low, high) = (start.min(bytes.len() - 16), (start + self.half).min(bytes.len() - 16));
        let further =
            _mm256_set_m128i(_mm_set1_epi8((start + self.half - high) as i8), _mm_set1_epi8((start - low) as i8));
        self.spread(load(bytes, low), load(bytes, high), _mm256_add_epi8(self.shuffle, further))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn spread(&self, low: __m128i, high: __m128i, shuffle: __m256i) -> I32x8 {
        let spread = _mm256_shuffle_epi8(_mm256_set_m128i(high, low), shuffle);
        I32x8::new(_mm256_srlv_epi32(spread, self.shifts)) & self.mask
    }
}

#[inline(always)]
fn load(bytes: &[u8], start: usize) -> __m128i {
    must_cast(bytes[start..start + 16].as_chunks::<16>().0[0])
}

#[target_feature(enable = "avx2")]
pub fn unpack(code: Code, bytes: &[u8], values: &mut [i32]) {
    if bytes.len() < 16 {
        return portable::unpack(code, bytes, values);
    }
    let (gather, stride) = (Gather::new(code.bits, code.bits, 0), code.bits as usize % 32);
    let mut values = must_cast_slice_mut::<_, I32x8>(values.as_chunks_mut::<8>().0).iter_mut();
    let mut rest = bytes;
    while let Some(window) = rest.first_chunk() {
        let Some(values) = values.next() else { return };
        *values = code.convert(gather.first(window));
        rest = &rest[stride..];
    }
    for (i, values) in values.enumerate() {
        *values = code.convert(gather.near_end(bytes, bytes.len() - rest.len() + i * stride));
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
    let (stride, limit) = (rule.stride as usize % 32, I32x8::splat(rule.limit));
    // Public: which candidates are dropped says nothing about those that are kept.
    let kept = |candidates| declassify(_mm256_movemask_ps(must_cast(candidates - limit)) as u8);
    let (mut rest, mut accepted) = (bytes, 0);

    // Most polynomials of the matrix drop no candidate at all.
    for slots in out.as_chunks_mut::<8>().0 {
        let Some(window) = rest.first_chunk() else { break };
        let candidates = gather.first(window);
        if kept(candidates) != 0xff {
            break;
        }
        (*slots, accepted, rest) = (candidates.0, accepted + 8, &rest[stride..]);
    }

    while let (Some(window), Some(slots)) = (rest.first_chunk(), out.get_mut(accepted..accepted + 8)) {
        let candidates = gather.first(window);
        let kept = kept(candidates);
        let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(must_cast(COMPACT[usize::from(kept)])));
        slots.copy_from_slice(&I32x8::new(_mm256_permutevar8x32_epi32(candidates.get(), order)).0);
        (accepted, rest) = (accepted + kept.count_ones() as usize, &rest[stride..]);
    }
    portable::accept_from(Progress { bits_read: 8 * (bytes.len() - rest.len()), accepted }, rule, bytes, out)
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

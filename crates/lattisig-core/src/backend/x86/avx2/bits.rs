//! Values of a few bits, to and from bytes.

use core::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::vector::I32x8;
use crate::backend::lanewise::Lanes;
use crate::backend::{Candidates, Code, Coefficients, N, Progress, ones, portable};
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

/// Takes at least 16 bytes, which every whole polynomial has.
#[target_feature(enable = "avx2")]
pub fn unpack(code: Code, bytes: &[u8], values: &mut [i32]) {
    let (gather, stride) = (Gather::new(code.bits, code.bits, 0), code.bits as usize % 32);
    let values = must_cast_slice_mut::<_, I32x8>(values.as_chunks_mut::<8>().0);
    let (mut rest, mut done) = (bytes, 0);
    for four in values.as_chunks_mut::<4>().0 {
        let Some(windows) = rest.get(..3 * stride + 32) else { break };
        for (i, values) in four.iter_mut().enumerate() {
            *values = code.convert(gather.first(&windows[i * stride..].as_chunks().0[0]));
        }
        (rest, done) = (&rest[4 * stride..], done + 4);
    }
    let mut values = values[done..].iter_mut();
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
    let quickly = match (rule.stride, rule.bits, rule.odd_skip) {
        (24, _, 0) => Some(accept_with::<true>(rule, bytes, out)),
        (4, 4, 0) => accept_nibbles(rule.limit, bytes, out),
        _ => None,
    };
    quickly.unwrap_or_else(|| accept_with::<false>(rule, bytes, out))
}

/// A whole polynomial from 32 candidates at a time, which stay bytes until the end. Gives up if `bytes` runs short.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn accept_nibbles(limit: i32, bytes: &[u8], out: &mut [i32]) -> Option<Progress> {
    let out = <&mut Coefficients>::try_from(out).ok()?;
    let (mut values, mut accepted) = ([0u8; N + 64], 0);
    for (n, &window) in bytes.as_chunks::<16>().0.iter().enumerate() {
        let pairs = _mm256_cvtepu8_epi16(must_cast(window));
        let candidates = _mm256_and_si256(_mm256_or_si256(pairs, _mm256_slli_epi16::<4>(pairs)), _mm256_set1_epi8(0xf));
        // Public: which candidates are dropped says nothing about those that are kept.
        let kept =
            declassify(_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(limit as i8), candidates)) as u32);
        let sets = kept.to_le_bytes();
        // The shuffle works within halves of 16 bytes, so every second order points 8 further on.
        let orders = must_cast([0, 1, 2, 3].map(|i| COMPACT[usize::from(sets[i])]));
        let orders = _mm256_add_epi8(orders, _mm256_setr_epi64x(0, 0x0808_0808_0808_0808, 0, 0x0808_0808_0808_0808));
        let groups: [[u8; 8]; 4] = must_cast(_mm256_shuffle_epi8(candidates, orders));
        for (i, group) in groups.iter().enumerate() {
            let before = (kept & ((1 << (8 * i)) - 1)).count_ones() as usize;
            values[accepted % N + before..][..8].copy_from_slice(group);
        }
        if accepted + kept.count_ones() as usize >= N {
            out.iter_mut().zip(&values).for_each(|(out, &value)| *out = value.into());
            let last = ones(kept.into()).nth(N - 1 - accepted)? as usize;
            return Some(Progress { bits_read: 4 * (32 * n + last + 1), accepted: N });
        }
        accepted += kept.count_ones() as usize;
    }
    None
}

/// The matrix has most of the candidates, and gains from constant shuffles.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn accept_with<const IS_MATRIX: bool>(rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    let rule = &if IS_MATRIX { Candidates { stride: 24, odd_skip: 0, ..*rule } } else { *rule };
    let gather = Gather::new(rule.stride, rule.bits, rule.odd_skip);
    let (stride, limit) = (rule.stride.min(24) as usize, I32x8::splat(rule.limit));
    // Public: which candidates are dropped says nothing about those that are kept.
    let kept = |margins: I32x8| declassify(_mm256_movemask_ps(must_cast(margins)) as u8);
    // Moves the kept candidates to the front of `slots`, and counts them.
    let compact = |candidates: I32x8, slots: &mut [i32]| {
        let kept = kept(candidates - limit);
        let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(must_cast(COMPACT[usize::from(kept)])));
        slots[..8].copy_from_slice(&I32x8::new(_mm256_permutevar8x32_epi32(candidates.get(), order)).0);
        kept.count_ones() as usize
    };
    let larger = |a: I32x8, b: I32x8| I32x8::new(_mm256_max_epi32(a.get(), b.get()));
    let (mut rest, mut room) = (bytes, &mut *out);

    while let (Some(window), Some(slots)) = (rest.first_chunk::<{ 3 * 24 + 32 }>(), room.first_chunk_mut::<32>()) {
        let eight = |i: usize| gather.first(&window[i * stride..].as_chunks().0[0]);
        let [a, b, c, d] = [eight(0), eight(1), eight(2), eight(3)];
        let mut accepted = 0;
        if rule.drops_are_rare() && kept(larger(larger(a, b), larger(c, d)) - limit) == 0xff {
            (*slots, accepted) = (must_cast([a, b, c, d]), 32);
        } else {
            for candidates in [a, b, c, d] {
                accepted += compact(candidates, &mut slots[accepted..]);
            }
        }
        (rest, room) = (&rest[4 * stride..], &mut room[accepted..]);
    }
    while let (Some(window), Some(slots)) = (rest.first_chunk(), room.first_chunk_mut::<8>()) {
        let accepted = compact(gather.first(window), slots);
        (rest, room) = (&rest[stride..], &mut room[accepted..]);
    }
    let left = room.len();
    let at = Progress { bits_read: 8 * (bytes.len() - rest.len()), accepted: out.len() - left };
    portable::accept_from(at, rule, bytes, out)
}

/// Packs by merging neighbours, doubling the width each time, until each half of the vector is one
/// run of whole bytes. Narrow fields start out narrower, with more of them to a vector.
#[target_feature(enable = "avx2")]
pub fn pack(code: Code, values: &[i32], bytes: &mut [u8]) {
    let values: &[I32x8] = must_cast_slice(values.as_chunks::<8>().0);
    let field = |values: I32x8| code.convert(values).get();
    let bits = code.bits as i32;
    match bits {
        ..=6 => store_merged(code, values, bytes, |[a, b, c, d]| {
            // These values fit a byte, so they are converted as bytes.
            let (ab, cd) = (_mm256_packs_epi32(a.get(), b.get()), _mm256_packs_epi32(c.get(), d.get()));
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            let narrow = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(ab, cd), order);
            let (flip, offset) = (_mm256_set1_epi8(code.flip as i8), _mm256_set1_epi8(code.offset as i8));
            let fields = _mm256_add_epi8(_mm256_xor_si256(narrow, flip), offset);
            merge_64(merge_32(merge_16(merge_8(fields, bits), 2 * bits), 4 * bits), 8 * bits)
        }),
        7..=14 => store_merged(code, values, bytes, |[a, b]| {
            let fields = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(field(a), field(b)));
            merge_64(merge_32(merge_16(fields, bits), 2 * bits), 4 * bits)
        }),
        _ => store_merged(code, values, bytes, |[a]| merge_64(merge_32(field(a), bits), 2 * bits)),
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

/// Writes the two runs of bytes that `merge` makes of each `GROUP` vectors.
#[inline]
#[target_feature(enable = "avx2")]
fn store_merged<const GROUP: usize>(
    code: Code,
    values: &[I32x8],
    mut bytes: &mut [u8],
    merge: impl Fn([I32x8; GROUP]) -> __m256i,
) {
    let run = code.len(4 * GROUP) % 16;
    // A store is wider than its run, and the next overwrites the excess.
    let store = |group: &[I32x8; GROUP], window: &mut [u8]| {
        let [low, high]: [[u8; 16]; 2] = must_cast(merge(*group));
        window[..16].copy_from_slice(&low);
        window[run..run + 16].copy_from_slice(&high);
    };
    let mut groups = values.as_chunks().0.iter();
    while let Some(window) = bytes.first_chunk_mut::<32>() {
        let Some(group) = groups.next() else { return };
        store(group, window);
        bytes = &mut bytes[2 * run..];
    }
    let mut end = [0; 64];
    for (i, group) in groups.enumerate() {
        store(group, &mut end[2 * run * i..]);
    }
    bytes.copy_from_slice(&end[..bytes.len()]);
}

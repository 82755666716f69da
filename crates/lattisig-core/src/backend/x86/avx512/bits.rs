//! Values of a few bits, to and from bytes.

use core::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::vector::I32x16;
use crate::backend::lanewise::Lanes;
use crate::backend::{Candidates, Code, Coefficients, N, Progress};
use crate::secret::declassify;

/// Spreads 16 fields over the 16 lanes. They take twice as many bytes as one takes bits.
struct Gather {
    bytes: __m512i,
    shifts: __m512i,
    mask: I32x16,
}

impl Gather {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn new(stride: u32, bits: u32, odd_skip: u32) -> Self {
        let odd = I32x16::INDICES & I32x16::splat(1);
        let starts = I32x16::INDICES * I32x16::splat(stride as i32) + odd * I32x16::splat(odd_skip as i32);
        Self {
            bytes: ((starts >> 3) * I32x16::splat(0x0101_0101) + I32x16::splat(0x0302_0100)).get(),
            shifts: (starts & I32x16::splat(7)).get(),
            mask: I32x16::splat((1 << bits) - 1),
        }
    }

    /// The fields at the start of `bytes`, with zeros past its end.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn first(&self, bytes: &[u8]) -> I32x16 {
        let window = match bytes.first_chunk::<64>() {
            Some(&window) => must_cast(window),
            // SAFETY: only the bytes in the mask are read, and those are the slice.
            None => unsafe { _mm512_maskz_loadu_epi8((1 << bytes.len()) - 1, bytes.as_ptr().cast()) },
        };
        I32x16::new(_mm512_srlv_epi32(_mm512_permutexvar_epi8(self.bytes, window), self.shifts)) & self.mask
    }
}

/// Takes bytes for all the values.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
pub fn unpack(code: Code, mut bytes: &[u8], values: &mut [i32]) {
    let gather = Gather::new(code.bits, code.bits, 0);
    for values in must_cast_slice_mut::<_, I32x16>(values.as_chunks_mut::<16>().0) {
        *values = code.convert(gather.first(bytes));
        bytes = &bytes[code.len(16)..];
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi2,popcnt")]
pub fn accept(rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    let quickly = match (rule.stride, rule.bits, rule.odd_skip) {
        (24, _, 0) => Some(accept_with::<true>(rule, bytes, out)),
        (4, 4, 0) => accept_nibbles(rule.limit, bytes, out),
        _ => None,
    };
    quickly.unwrap_or_else(|| accept_with::<false>(rule, bytes, out))
}

/// A whole polynomial from 64 candidates at a time, which stay bytes until the end. Gives up if `bytes` runs short.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi2,popcnt")]
fn accept_nibbles(limit: i32, bytes: &[u8], out: &mut [i32]) -> Option<Progress> {
    let out = <&mut Coefficients>::try_from(out).ok()?;
    let (mut values, mut accepted) = ([0u8; N + 64], 0);
    for (n, &window) in bytes.as_chunks::<32>().0.iter().enumerate() {
        let pairs = _mm512_cvtepu8_epi16(must_cast(window));
        let candidates = _mm512_and_si512(_mm512_or_si512(pairs, _mm512_slli_epi16::<4>(pairs)), _mm512_set1_epi8(0xf));
        // Public: which candidates are dropped says nothing about those that are kept.
        let kept = declassify(_mm512_cmplt_epu8_mask(candidates, _mm512_set1_epi8(limit as i8)));
        values[accepted..][..64]
            .copy_from_slice(&must_cast::<_, [u8; 64]>(_mm512_maskz_compress_epi8(kept, candidates)));
        if accepted + kept.count_ones() as usize >= N {
            out.iter_mut().zip(&values).for_each(|(out, &value)| *out = value.into());
            let last = _pdep_u64(1 << (N - 1 - accepted), kept).trailing_zeros() as usize;
            return Some(Progress { bits_read: 4 * (64 * n + last + 1), accepted: N });
        }
        accepted += kept.count_ones() as usize;
    }
    None
}

/// The matrix has most of the candidates, and gains from constant shuffles.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,bmi2,popcnt")]
fn accept_with<const IS_MATRIX: bool>(rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    let rule = &if IS_MATRIX { Candidates { stride: 24, odd_skip: 0, ..*rule } } else { *rule };
    let gather = Gather::new(rule.stride, rule.bits, rule.odd_skip);
    let (stride, limit) = (rule.stride.min(24) as usize, _mm512_set1_epi32(rule.limit));
    // Public: which candidates are dropped says nothing about those that are kept.
    let kept = |candidates| declassify(_mm512_cmplt_epi32_mask(candidates, limit));
    // The kept candidates moved to the front, and which those were.
    let compact = |candidates| {
        let kept = kept(candidates);
        (_mm512_maskz_compress_epi32(kept, candidates), u32::from(kept))
    };
    let (mut rest, mut room) = (bytes, &mut *out);

    while rule.drops_are_rare()
        && let (Some(window), Some(slots)) = (rest.first_chunk::<{ 3 * 48 + 64 }>(), room.first_chunk_mut::<64>())
    {
        let sixteen = |i: usize| gather.first(&window[2 * i * stride..][..64]).get();
        let [a, b, c, d] = [sixteen(0), sixteen(1), sixteen(2), sixteen(3)];
        let largest = _mm512_max_epi32(_mm512_max_epi32(a, b), _mm512_max_epi32(c, d));
        let mut accepted = 0;
        if kept(largest) == 0xffff {
            (*slots, accepted) = (must_cast([a, b, c, d]), 64);
        } else {
            for (values, kept) in [compact(a), compact(b), compact(c), compact(d)] {
                slots[accepted..][..16].copy_from_slice(&I32x16::new(values).0);
                accepted += kept.count_ones() as usize;
            }
        }
        (rest, room) = (&rest[8 * stride..], &mut room[accepted..]);
    }
    while let (Some(window), Some(slots)) = (rest.first_chunk::<64>(), room.first_chunk_mut::<16>()) {
        let (values, kept) = compact(gather.first(window).get());
        *slots = must_cast(values);
        (rest, room) = (&rest[2 * stride..], &mut room[kept.count_ones() as usize..]);
    }

    let mut bits_read = 8 * (bytes.len() - rest.len());
    while !room.is_empty() && 8 * rest.len() >= stride {
        let ends = I32x16::INDICES * I32x16::splat(stride as i32) + I32x16::splat(stride as i32);
        let whole = _mm512_cmple_epi32_mask(ends.get(), _mm512_set1_epi32(8 * rest.len().min(64) as i32));
        let (values, kept) = compact(gather.first(rest).get());
        let taken = _pdep_u32((1 << room.len().min(16)) - 1, kept & u32::from(whole));
        let count = taken.count_ones() as usize;
        // SAFETY: only the lanes in the mask are written, and `room` has at least that many.
        unsafe { _mm512_mask_storeu_epi32(room.as_mut_ptr(), ((1u32 << count) - 1) as u16, values) };
        room = &mut room[count..];
        // A full `out` leaves the candidates after its last one unread.
        bits_read += stride * if room.is_empty() { taken.ilog2() + 1 } else { whole.count_ones() } as usize;
        rest = rest.get(2 * stride..).unwrap_or_default();
    }
    let left = room.len();
    Progress { bits_read, accepted: out.len() - left }
}

/// How 16 packed fields are put together from eight 64-bit lanes that hold two each.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Scatter {
    /// The bit of its first byte at which each lane's pair starts.
    shifts: [u64; 8],
    /// For each packed byte, its part in the even lanes and its part in the odd ones.
    sources: [[u8; 64]; 2],
}

/// For each width from 2 on. Below that, three lanes would meet in a byte.
static SCATTERS: [Scatter; 25] = {
    // A lane's last byte is always zero.
    let mut table = [Scatter { shifts: [0; 8], sources: [[7; 64]; 2] }; 25];
    let mut i = 0;
    while i < 25 * 64 {
        let (bits, lane, byte) = (i / 64, i / 8 % 8, i % 8);
        let start = 2 * bits * lane;
        table[bits].shifts[lane] = start as u64 % 8;
        if 8 * byte < start % 8 + 2 * bits {
            table[bits].sources[lane % 2][start / 8 + byte] = (8 * lane + byte) as u8;
        }
        i += 1;
    }
    table
};

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
pub fn pack(code: Code, values: &[i32], bytes: &mut [u8]) {
    let values: &[I32x16] = must_cast_slice(values.as_chunks::<16>().0);
    if code.bits == 1 {
        for (&values, bytes) in values.iter().zip(bytes.as_chunks_mut().0) {
            let fields = code.convert(values).get();
            *bytes = _mm512_test_epi32_mask(fields, fields).to_le_bytes();
        }
        return;
    }
    // The width of w1, which every attempt packs.
    if code.bits == 4 {
        let order = I32x16([0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]).get();
        for (&[a, b, c, d], bytes) in values.as_chunks().0.iter().zip(bytes.as_chunks_mut::<32>().0) {
            let narrow = |a, b| _mm512_packus_epi32(code.convert::<I32x16>(a).get(), code.convert::<I32x16>(b).get());
            let fields = _mm512_permutexvar_epi32(order, _mm512_packus_epi16(narrow(a, b), narrow(c, d)));
            *bytes = must_cast(_mm512_cvtepi16_epi8(_mm512_maddubs_epi16(fields, _mm512_set1_epi16(0x1001))));
        }
        return;
    }
    let Scatter { shifts, sources } = SCATTERS[code.bits as usize];
    let (shifts, [even, odd]) = (must_cast(shifts), must_cast::<_, [__m512i; 2]>(sources));
    let (gap, len) = (_mm512_set1_epi64((32 - code.bits).into()), code.len(16));
    let mut rest = bytes;
    for &values in values {
        let pairs = _mm512_srlv_epi64(_mm512_sllv_epi32(code.convert(values).get(), gap), gap);
        let pairs = _mm512_sllv_epi64(pairs, shifts);
        let packed = _mm512_or_si512(_mm512_permutexvar_epi8(even, pairs), _mm512_permutexvar_epi8(odd, pairs));
        let (bytes, later) = rest.split_at_mut(len);
        // SAFETY: only the bytes in the mask are written, and those are the slice. It has at most 48.
        unsafe { _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), (1 << len) - 1, packed) };
        rest = later;
    }
}

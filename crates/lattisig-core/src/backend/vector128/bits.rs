//! Values of a few bits, to and from bytes.
//!
//! WebAssembly cannot shift each lane by a count of its own, so products with powers of two do that.

use bytemuck::{must_cast, must_cast_slice};

use super::{I32x4, Instructions};
use crate::backend::Code;
use crate::backend::lanewise::Lanes;

/// Spreads 8 fields over two vectors. They take as many bytes as one takes bits.
pub struct Gather {
    /// The byte in which the fifth field starts, from which the second vector is loaded.
    half: usize,
    shuffles: [I32x4; 2],
    /// These move each field to the top of its lane.
    factors: [I32x4; 2],
    spare_bits: u32,
}

impl Gather {
    #[inline(always)]
    pub fn new(stride: u32, bits: u32, odd_skip: u32) -> Self {
        let (stride, spare_bits) = (stride as i32, 32 - bits);
        let first =
            I32x4([0, 1, 2, 3]) * I32x4::splat(stride) + (I32x4([0, -1, 0, -1]) & I32x4::splat(odd_skip as i32));
        let second = first + I32x4::splat((4 * stride) & 7);
        let shuffle = |starts: I32x4| (starts >> 3) * I32x4::splat(0x0101_0101) + I32x4::splat(0x0302_0100);
        let factors = |starts: I32x4| I32x4(starts.0.map(|start| 1 << (spare_bits - start as u32 % 8)));
        Self {
            half: stride as usize / 2 % 16,
            shuffles: [shuffle(first), shuffle(second)],
            factors: [factors(first), factors(second)],
            spare_bits,
        }
    }

    /// The fields from byte `start` of `bytes` on. It reads 16 bytes from the fifth one's.
    #[inline(always)]
    pub fn eight(&self, bytes: &[u8], start: usize) -> [I32x4; 2] {
        let four = |i: usize| load(bytes, start + i * self.half).shuffle_bytes(self.shuffles[i]) * self.factors[i];
        [four(0).shift_in_zeros(self.spare_bits), four(1).shift_in_zeros(self.spare_bits)]
    }
}

#[inline(always)]
pub fn load(bytes: &[u8], start: usize) -> I32x4 {
    must_cast(bytes[start..start + 16].as_chunks::<16>().0[0])
}

#[inline(never)]
pub fn unpack(code: Code, bytes: &[u8], values: &mut [i32]) {
    /// More than is read for 16 fields.
    const WINDOW: usize = 64;
    let (gather, stride) = (Gather::new(code.bits, code.bits, 0), code.bits as usize % 32);
    // Returns how many sixteens that was.
    let unpack_some = |mut bytes: &[u8], values: &mut [[i32; 16]]| {
        let mut done = 0;
        while let (Some(window), Some(values)) = (bytes.first_chunk::<WINDOW>(), values.get_mut(done)) {
            let [[a, b], [c, d]] = [gather.eight(window, 0), gather.eight(window, stride)];
            *values = must_cast([code.convert(a), code.convert(b), code.convert(c), code.convert(d)]);
            (bytes, done) = (&bytes[2 * stride..], done + 1);
        }
        done
    };
    let values = values.as_chunks_mut().0;
    let done = unpack_some(bytes, values);
    if done < values.len() {
        let (rest, mut padded) = (&bytes[2 * stride * done..], [0; 2 * WINDOW]);
        padded[..rest.len()].copy_from_slice(rest);
        unpack_some(&padded, &mut values[done..]);
    }
}

/// Joins four fields of an even width from 8 to 32 bits into one run of bytes.
#[derive(Clone, Copy)]
struct Scatter {
    /// These move each field to its place within its first byte. It still fits its lane.
    factors: I32x4,
    /// Neighbours may share a byte, so the even and the odd lanes move apart.
    shuffles: [[u8; 16]; 2],
}

/// By half of the width.
static SCATTERS: [Scatter; 17] = {
    let mut scatters = [Scatter { factors: I32x4([0; 4]), shuffles: [[0xff; 16]; 2] }; 17];
    let mut i = 0;
    while i < 17 * 16 {
        let (half, lane, byte) = (i / 16, i / 4 % 4, i % 4);
        let start = 2 * half * lane;
        scatters[half].factors.0[lane] = 1 << (start % 8);
        if 8 * byte < start % 8 + 2 * half {
            scatters[half].shuffles[lane % 2][start / 8 + byte] = (4 * lane + byte) as u8;
        }
        i += 1;
    }
    scatters
};

/// Narrow fields are first merged with their neighbours, until they are wide enough to scatter.
#[inline(never)]
pub fn pack(code: Code, values: &[i32], bytes: &mut [u8]) {
    let values: &[I32x4] = must_cast_slice(values.as_chunks::<4>().0);
    let merge = |pair, bits: u32| {
        let (even, odd) = I32x4::deinterleave(pair);
        even | odd << bits
    };
    let two = |a, b| merge((code.convert(a), code.convert(b)), code.bits);
    let four = |a, b, c, d| merge((two(a, b), two(c, d)), 2 * code.bits);
    match code.bits {
        ..=4 => store_merged(code, values, bytes, |[a, b, c, d, e, f, g, h]| {
            merge((four(a, b, c, d), four(e, f, g, h)), 4 * code.bits)
        }),
        5..=8 => store_merged(code, values, bytes, |[a, b, c, d]| four(a, b, c, d)),
        9..=14 => store_merged(code, values, bytes, |[a, b]| two(a, b)),
        _ => store_merged(code, values, bytes, |[a]| code.convert(a)),
    }
}

/// Writes the run of bytes of the fields that `merge` makes of each `GROUP` vectors.
#[inline(always)]
fn store_merged<const GROUP: usize>(
    code: Code,
    values: &[I32x4],
    mut bytes: &mut [u8],
    merge: impl Fn([I32x4; GROUP]) -> I32x4,
) {
    let run = code.len(4 * GROUP).min(16);
    let Scatter { factors, shuffles: [even, odd] } = SCATTERS[run];
    // A store is wider than its run, and the next overwrites the excess.
    let packed = |group: &[I32x4; GROUP]| -> [u8; 16] {
        let fields = merge(*group) * factors;
        must_cast(fields.shuffle_bytes(must_cast(even)) | fields.shuffle_bytes(must_cast(odd)))
    };
    let mut groups = values.as_chunks().0.iter();
    while let Some(window) = bytes.first_chunk_mut() {
        let Some(group) = groups.next() else { return };
        *window = packed(group);
        bytes = &mut bytes[run..];
    }
    let mut end = [0; 32];
    for (i, group) in groups.enumerate() {
        end[run * i..][..16].copy_from_slice(&packed(group));
    }
    bytes.copy_from_slice(&end[..bytes.len()]);
}

//! Rejection sampling. Each loop takes candidates while it has bytes and room for a whole turn, and
//! leaves the rest to a narrower one.

use bytemuck::must_cast;

use super::bits::{Gather, load};
use super::{I32x4, Instructions};
use crate::backend::lanewise::Lanes;
use crate::backend::{Candidates, Progress, portable};
use crate::secret::declassify;

/// The bytes that are not yet read, and the room that is not yet filled.
type Left<'a> = (&'a [u8], &'a mut [i32]);

#[inline(never)]
pub fn accept(rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    let (rest, room) = match rule.stride {
        4 => nibbles(rule, (bytes, out)),
        20 => {
            let gather = Gather::new(20, rule.bits, rule.odd_skip);
            wide::<20>(rule, (bytes, out), |bytes, start| gather.eight(bytes, start))
        }
        _ if rule.odd_skip == 0 => {
            let (shuffle, mask) = (I32x4([0x0302_0100, 0x0605_0403, 0x0908_0706, 0x0c0b_0a09]), (1 << rule.bits) - 1);
            let four = |bytes: &[u8], start| load(bytes, start).shuffle_bytes(shuffle) & I32x4::splat(mask);
            wide::<24>(rule, (bytes, out), |bytes, start| [four(bytes, start), four(bytes, start + 12)])
        }
        _ => (bytes, &mut *out),
    };
    let left = room.len();
    let at = Progress { bits_read: 8 * (bytes.len() - rest.len()), accepted: out.len() - left };
    if left == 0 { at } else { portable::accept_from(at, rule, bytes, out) }
}

/// For each set of lanes, the shuffle that moves them to the front, and their number.
static COMPACT: ([I32x4; 16], [u8; 16]) = {
    let (mut shuffles, mut counts) = ([I32x4([0; 4]); 16], [0; 16]);
    let mut i = 0;
    while i < 16 * 4 {
        let (set, lane) = (i / 4, i % 4);
        if set >> lane & 1 == 1 {
            shuffles[set].0[counts[set] as usize] = 0x0404_0404 * lane as i32 + 0x0302_0100;
            counts[set] += 1;
        }
        i += 1;
    }
    (shuffles, counts)
};

/// `eight` gives the candidates that start at a byte.
#[inline(always)]
fn wide<'a, const STRIDE: usize>(
    rule: &Candidates,
    (mut rest, mut room): Left<'a>,
    eight: impl Fn(&[u8], usize) -> [I32x4; 2],
) -> Left<'a> {
    // Public: which candidates are dropped says nothing about those that are kept.
    let kept = |candidates: I32x4| usize::from(declassify(candidates.lanes_below(I32x4::splat(rule.limit)))) % 16;
    loop {
        while rule.drops_are_rare()
            && let (Some(window), Some(slots)) = (rest.first_chunk::<100>(), room.first_chunk_mut::<32>())
        {
            let [[a, b], [c, d]] = [eight(window, 0), eight(window, STRIDE)];
            let [[e, f], [g, h]] = [eight(window, 2 * STRIDE), eight(window, 3 * STRIDE)];
            if kept(a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h)))) != 0b1111 {
                break;
            }
            *slots = must_cast([a, b, c, d, e, f, g, h]);
            (rest, room) = (&rest[4 * STRIDE..], &mut room[32..]);
        }
        let (Some(window), Some(slots)) = (rest.first_chunk::<28>(), room.first_chunk_mut::<8>()) else {
            return (rest, room);
        };
        let mut accepted = 0;
        for candidates in eight(window, 0) {
            let kept = kept(candidates);
            slots[accepted..][..4].copy_from_slice(&candidates.shuffle_bytes(COMPACT.0[kept]).0);
            accepted += usize::from(COMPACT.1[kept]).min(4);
        }
        (rest, room) = (&rest[STRIDE..], &mut room[accepted..]);
    }
}

/// For each set of eight bytes to drop, the places of the others, and their number.
static COMPACT_BYTES: ([[u8; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut i = 0;
    while i < 256 * 8 {
        let (set, byte) = (i / 8, i % 8);
        if set >> byte & 1 == 0 {
            places[set][counts[set] as usize] = byte as u8;
            counts[set] += 1;
        }
        i += 1;
    }
    (places, counts)
};

/// Eight candidates a turn, with a byte for each.
#[inline(always)]
fn nibbles<'a>(rule: &Candidates, (mut rest, mut room): Left<'a>) -> Left<'a> {
    const ONES: u64 = u64::MAX / 255;
    let (mask, bias) = (((1 << rule.bits) - 1) * 0x0001_0001, u64::from(128 - rule.limit as u8) * ONES);
    let twice = I32x4([0x0101_0000, 0x0303_0202, -1, -1]);
    while let (Some((&four, later)), Some(slots)) = (rest.split_first_chunk(), room.first_chunk_mut::<8>()) {
        let pairs = I32x4::splat(i32::from_le_bytes(four)).shuffle_bytes(twice);
        let candidates = pairs & I32x4::splat(mask) | pairs.shift_in_zeros(4 + rule.odd_skip) & I32x4::splat(mask << 8);
        let [bytes, _]: [u64; 2] = must_cast(candidates);
        // Public: which candidates are dropped says nothing about those that are kept.
        let top_bits = declassify((bytes + bias) & (128 * ONES));
        // The product gathers them in its top byte.
        let dropped = (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as usize;
        let [low, high, ..] = candidates.shuffle_bytes(must_cast([COMPACT_BYTES.0[dropped], [0; 8]])).widen_bytes();
        *slots = must_cast([low, high]);
        (rest, room) = (later, &mut room[usize::from(COMPACT_BYTES.1[dropped]).min(8)..]);
    }
    (rest, room)
}

//! Values of a few bits, to and from bytes.

use crate::backend::{Candidates, Code, Progress};
use crate::secret::declassify;

/// At least 25 bits of `bytes` from bit `start` on, with zeros past the end.
#[inline(always)]
fn window(bytes: &[u8], start: usize) -> u32 {
    let rest = bytes.get(start / 8..).unwrap_or_default();
    let word = match rest.first_chunk() {
        Some(&word) => u32::from_le_bytes(word),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
    };
    word >> (start % 8)
}

#[inline(never)]
pub fn unpack(code: Code, bytes: &[u8], values: &mut [i32]) {
    let mask = (1 << code.bits) - 1;
    for (i, value) in values.iter_mut().enumerate() {
        *value = code.convert((window(bytes, i * code.bits as usize) & mask) as i32);
    }
}

#[inline(never)]
pub fn pack(code: Code, values: &[i32], bytes: &mut [u8]) {
    let mut words = bytes.as_chunks_mut().0.iter_mut();
    let (mut pending, mut filled) = (0u32, 0);
    for &value in values {
        let field = code.convert(value) as u32;
        pending |= field << filled;
        filled += code.bits;
        if filled >= 32 {
            if let Some(word) = words.next() {
                *word = pending.to_le_bytes();
            }
            filled -= 32;
            pending = field >> (code.bits - filled);
        }
    }
}

#[inline(never)]
pub fn accept(rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    accept_from(Progress { bits_read: 0, accepted: 0 }, rule, bytes, out)
}

/// Goes on from `at`, which is after an even number of candidates.
#[inline(always)]
pub fn accept_from(mut at: Progress, rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
    let (stride, mask) = (rule.stride as usize, (1 << rule.bits) - 1);
    let mut skip = 0;
    while at.bits_read + stride <= 8 * bytes.len() {
        let Some(slot) = out.get_mut(at.accepted) else { break };
        *slot = ((window(bytes, at.bits_read) >> skip) & mask) as i32;
        // Public: which candidates are dropped says nothing about those that are kept.
        at.accepted += usize::from(declassify(*slot < rule.limit));
        at.bits_read += stride;
        skip ^= rule.odd_skip;
    }
    at
}

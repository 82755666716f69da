//! Telling a file's encoding from one look at its bytes.
//!
//! The bytes may be a raw private key, so no scan stops early and only a whole verdict is branched on. Each
//! verdict holds of fewer than one random key in 2³⁰, and that of text of fewer than one in 2³².

use core::hint::black_box;

use subtle::Choice;

use super::{Encoding, raw, text};
use crate::{Algorithm, Error, Item};

/// One of these is among the first 16 bytes of a key in DER: a version and the next tag, or the start of an
/// identifier.
const DER_MARKS: [&[u8]; 10] = [
    b"\x02\x01\x00\x30",
    b"\x02\x01\x01\x30",
    b"\x02\x01\x01\x04",
    b"\xa0\x03\x02\x01",
    b"\x06\x09\x60\x86",
    b"\x06\x08\x2b\x06",
    b"\x06\x0b\x2b\x06",
    b"\x06\x03\x2b\x65",
    b"\x06\x07\x2a\x86",
    b"\x06\x09\x2a\x86",
];

/// What a COSE_Key has, within so many bytes: `alg` and the header of `pub` for ML-DSA, and the parameters of the
/// Ed25519, P-256 and symmetric keys that are as short as a raw key.
const COSE_MARKS: [(usize, &[&[u8]]); 6] = [
    (usize::MAX, &[b"\x01\x07", b"\x03\x38\x2f", b"\x20\x59\x05\x20"]),
    (usize::MAX, &[b"\x01\x07", b"\x03\x38\x30", b"\x20\x59\x07\xa0"]),
    (usize::MAX, &[b"\x01\x07", b"\x03\x38\x31", b"\x20\x59\x0a\x20"]),
    (96, &[b"\x01\x01", b"\x20\x06", b"\x21\x58\x20"]),
    (96, &[b"\x01\x02", b"\x20\x01", b"\x21\x58\x20"]),
    (7, &[b"\x01\x04\x20\x58"]),
];

pub(super) fn classify(bytes: &[u8], algorithm: Option<Algorithm>) -> Result<Encoding, Error> {
    if algorithm.is_none() && Algorithm::fitting(Item::Seed, bytes.len()).next().is_some() {
        Ok(Encoding::Raw)
    } else if is_der(bytes).into() {
        Ok(Encoding::Der)
    } else if is_cose(bytes).into() {
        Ok(Encoding::Cose)
    } else if is_text(bytes).into() {
        text::encoding(bytes, algorithm)
    } else if raw::has_known_length(bytes) {
        Ok(Encoding::Raw)
    } else {
        // Damaged, or of another algorithm. The reader will say which.
        match bytes {
            [0x30, ..] => Ok(Encoding::Der),
            [0xa0..=0xbf, ..] | [0x80] | [0x81..=0x9f, 0xa0..=0xbf | 0xff, ..] => Ok(Encoding::Cose),
            [b'{', ..] | [0xfe, 0xff, ..] | [0xff, 0xfe, ..] | [0xef, 0xbb, 0xbf, ..] => {
                text::encoding(bytes, algorithm)
            }
            _ => Ok(Encoding::Raw),
        }
    }
}

pub(super) fn is_der(bytes: &[u8]) -> Choice {
    let [.., high, low] = bytes.len().wrapping_sub(4).to_be_bytes();
    has(head(bytes, 4), &[0x30, 0x82, high, low])
        | has(head(bytes, 1), &[0x30]) & any(DER_MARKS.map(|mark| has(head(bytes, 16), mark)))
}

fn is_cose(bytes: &[u8]) -> Choice {
    let is_array_or_map = choice(bytes.first().copied().unwrap_or(0) & 0xc0 == 0x80);
    let has_all = |(reach, marks): (usize, &[&[u8]])| !any(marks.iter().map(|mark| !has(head(bytes, reach), mark)));
    is_array_or_map & any(COSE_MARKS.map(has_all))
}

fn is_text(bytes: &[u8]) -> Choice {
    let has_pem = has(bytes, b"-----BEG") | has(bytes, b"-\0-\0-\0-\0");
    let has_jwk = has(bytes, b"\"kty\"") & has(bytes, b"\"AKP\"");
    has_pem | has_jwk | is_utf8(bytes) | is_utf16(bytes) | is_wide_latin(bytes) | is_latin1(bytes)
}

// The chances below are those of 32 random bytes, the shortest key. Their sum is below 2⁻³².

/// With no control characters. The last character may be cut short. The chance is below 2⁻³⁴.
fn is_utf8(bytes: &[u8]) -> Choice {
    let mut owed = 0_u8;
    none(bytes.iter().map(|&byte| {
        let is_allowed = is_printable(byte) | ((byte.wrapping_sub(0x80) < 0x75) & (byte & 0xfe != 0xc0));
        let is_in_place = (byte & 0xc0 == 0x80) == (owed > 0);
        let asks = u8::from(byte >= 0xc0) + u8::from(byte >= 0xe0) + u8::from(byte >= 0xf0);
        owed = owed.saturating_sub(1) | asks;
        !(is_allowed & is_in_place)
    }))
}

/// Nearly any bytes are valid UTF-16, so this asks for a byte-order mark and one family of scripts. The
/// chance is below 2⁻³³.
fn is_utf16(bytes: &[u8]) -> Choice {
    // By a unit's high byte: Latin to Cyrillic, punctuation, kana, surrogates, and variant forms.
    const COMMON: [(u8, u8); 5] = [(0x00, 0x04), (0x20, 0x27), (0x30, 0x31), (0xd8, 0xdf), (0xfe, 0xff)];
    // The other alphabets and rare Han; Han; Yi to Hangul.
    const FAMILIES: [(u8, u8); 3] = [(0x05, 0x4d), (0x4e, 0x9f), (0xa0, 0xd7)];
    let within = |byte: u8, (low, high): (u8, u8)| byte.wrapping_sub(low) <= high - low;
    let is_outside =
        |byte, family| !COMMON.iter().fold(within(byte, family), |found, range| found | within(byte, *range));
    any([(b"\xfe\xff", 2), (b"\xff\xfe", 3)].map(|(mark, start)| {
        let high_bytes = || bytes.iter().skip(start).step_by(2);
        has(bytes.get(..2).unwrap_or_default(), mark)
            & any(FAMILIES.map(|family| none(high_bytes().map(|&byte| is_outside(byte, family)))))
    }))
}

/// The Latin script in UTF-16 with no byte-order mark. The chance is below 2⁻¹²⁰.
fn is_wide_latin(bytes: &[u8]) -> Choice {
    let is_letter = |low: u8, high: u8| (high == 0) & (is_printable(low) | (low >= 0xa0));
    let units = bytes.as_chunks::<2>().0;
    let in_order = |low: usize| none(units.iter().map(|unit| !is_letter(unit[low], unit[1 - low])));
    Choice::from(u8::from(!units.is_empty())) & (in_order(0) | in_order(1))
}

/// ASCII, with up to one accented letter in 16. The chance is below 2⁻³⁵.
fn is_latin1(bytes: &[u8]) -> Choice {
    let accented = count(bytes.iter().map(|&byte| byte >= 0xc0));
    none(bytes.iter().map(|&byte| !is_printable(byte) & (byte < 0xc0))) & choice(16 * accented <= bytes.len())
}

fn is_printable(byte: u8) -> bool {
    (byte.wrapping_sub(b' ') < 95) | (byte.wrapping_sub(b'\t') < 5)
}

fn head(bytes: &[u8], len: usize) -> &[u8] {
    &bytes[..len.min(bytes.len())]
}

/// Whether `mark`, of up to 8 bytes and not led by a zero, is in `bytes`.
pub(super) fn has(bytes: &[u8], mark: &[u8]) -> Choice {
    let push = |window: u64, byte: &u8| window << 8 | u64::from(*byte);
    let (wanted, mask) = (mark.iter().fold(0, push), u64::MAX >> (64 - 8 * mark.len()));
    let mut window = 0;
    !none(bytes.iter().map(|byte| {
        window = push(window, byte);
        window & mask == wanted
    }))
}

/// Behind the barrier, the compiler cannot stop at the first test that holds.
fn count(tests: impl Iterator<Item = bool>) -> usize {
    black_box(tests.map(usize::from).sum())
}

fn none(tests: impl Iterator<Item = bool>) -> Choice {
    choice(count(tests) == 0)
}

fn any(choices: impl IntoIterator<Item = Choice>) -> Choice {
    choices.into_iter().fold(choice(false), |any, choice| any | choice)
}

fn choice(test: bool) -> Choice {
    u8::from(test).into()
}

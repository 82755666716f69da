//! The header's constants, read while compiling, so that the two languages cannot disagree.

pub const HEADER: &str = include_str!("../include/lattisig.h");

/// The number in the line `#define LATTISIG_<name> <number>`.
pub const fn define(name: &str) -> usize {
    let mut rest = HEADER.as_bytes();
    while let [_, next @ ..] = rest {
        if let Some(line) = after(rest, "#define LATTISIG_")
            && let Some([b' ', value @ ..]) = after(line, name)
        {
            return leading_number(value);
        }
        rest = next;
    }
    panic!("the header lacks this constant")
}

const fn after<'a>(mut text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let mut prefix = prefix.as_bytes();
    loop {
        match (text, prefix) {
            (_, []) => return Some(text),
            ([a, more_text @ ..], [b, more_prefix @ ..]) if *a == *b => (text, prefix) = (more_text, more_prefix),
            _ => return None,
        }
    }
}

const fn leading_number(mut text: &[u8]) -> usize {
    let mut number = 0;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (number, text) = (10 * number + (*digit - b'0') as usize, rest);
    }
    assert!(matches!(text, [b'\n' | b'\r', ..]), "this constant is not a decimal number");
    number
}

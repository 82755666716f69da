//! Files that are text.

use alloc::string::String;

use zeroize::Zeroizing;

/// UTF-8, or what a byte-order mark names, with U+FFFD for what is neither.
pub(super) fn decode(bytes: &[u8]) -> Zeroizing<String> {
    // A byte gives at most three, so the buffer never grows, and leaves no copy.
    let mut text = Zeroizing::new(String::with_capacity(3 * bytes.len()));
    if let [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] = bytes {
        let unit = if bytes[0] == 0xff { u16::from_le_bytes } else { u16::from_be_bytes };
        let letters = char::decode_utf16(rest.as_chunks().0.iter().copied().map(unit));
        text.extend(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)));
    } else {
        for chunk in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
            text.extend([chunk.valid(), if chunk.invalid().is_empty() { "" } else { "\u{fffd}" }]);
        }
    }
    text
}

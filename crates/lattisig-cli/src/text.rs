//! Signatures and keys as text. The user always names the form, since hex is valid base64 too.

use anyhow::{Context, Result};
use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};
use lattisig::Zeroizing;
use lattisig_core::wiping_stack;

/// The decoders leave pieces of a key on the stack.
type DecoderStack = [u8; 4096];

#[derive(Clone, Copy)]
pub enum Text {
    Hex,
    Base64,
    Base64Url,
}

impl Text {
    pub fn encode(self, bytes: &[u8]) -> String {
        match self {
            Self::Hex => base16ct::lower::encode_string(bytes),
            Self::Base64 => Base64::encode_string(bytes),
            Self::Base64Url => Base64UrlUnpadded::encode_string(bytes),
        }
    }

    /// White space, a byte-order mark, padding, `0x` and the case of hex make no difference. Only they steer this code,
    /// so a key's digits are read in constant time. No buffer grows, so none leaves a copy.
    pub fn decode(self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        self.decode_digits(&without_spaces(file))
    }

    /// The same, for what [`without_spaces`] gave.
    pub fn decode_digits(self, digits: &str) -> Result<Zeroizing<Vec<u8>>> {
        let mut bytes = Zeroizing::new(vec![0; digits.len()]);
        let len = wiping_stack::<DecoderStack, _>(|| self.decode_into(digits, &mut bytes).map(<[u8]>::len))?;
        bytes.truncate(len);
        Ok(bytes)
    }

    fn decode_into<'a>(self, digits: &str, bytes: &'a mut [u8]) -> Result<&'a [u8]> {
        let unpadded = digits.trim_end_matches('=');
        let or_cut =
            |form, last| format!("it is not {form}: it is cut short, or has more than letters, digits, {last}");
        match self {
            Self::Hex => {
                let after_prefix = digits.split_once(['x', 'X']).filter(|(before, _)| *before == "0");
                let decoded = base16ct::mixed::decode(after_prefix.map_or(digits, |(_, rest)| rest), bytes).ok();
                decoded.context("it is not hex: that is two hex digits, of 0 to 9 and a to f, for each byte")
            }
            Self::Base64 => Base64Unpadded::decode(unpadded, bytes).ok().with_context(|| or_cut("base64", "+ and /")),
            Self::Base64Url => {
                Base64UrlUnpadded::decode(unpadded, bytes).ok().with_context(|| or_cut("base64url", "- and _"))
            }
        }
    }
}

/// The file is UTF-8, or what its byte-order mark names.
pub fn without_spaces(file: &[u8]) -> Zeroizing<String> {
    wiping_stack::<DecoderStack, _>(|| {
        let mut decoder = encoding_rs::UTF_8.new_decoder();
        let capacity = decoder.max_utf8_buffer_length(file.len()).unwrap_or_default();
        let [mut text, mut rest] = [capacity; 2].map(String::with_capacity).map(Zeroizing::new);
        let _it_has_room_for_all = decoder.decode_to_string(file, &mut text, true);
        rest.extend(text.split_whitespace());
        rest
    })
}

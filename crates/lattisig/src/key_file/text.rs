//! Files that are text.

use alloc::string::String;

use zeroize::Zeroizing;

use super::classify::has;
use super::{Encoding, pem};
use crate::{Algorithm, Error, KeyProblem};

/// The base64 of a seed. Shorter text is no encoded key.
const SHORTEST_ENCODED_KEY: usize = 43;

/// UTF-8, or what a byte-order mark names. The buffer never grows, so it leaves no copy.
pub(super) fn decode(bytes: &[u8]) -> Zeroizing<String> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let capacity = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
    let mut text = Zeroizing::new(String::with_capacity(capacity));
    let _all_of_it = decoder.decode_to_string(bytes, &mut text, true);
    text
}

/// PEM or JWK, or else what the text is.
pub(super) fn encoding(bytes: &[u8], algorithm: Option<Algorithm>) -> Result<Encoding, Error> {
    let text = decode(bytes);
    let (text, lines) = (text.trim(), || text.split(['\r', '\n']).map(str::trim));
    let has_kty = bool::from(has(text.as_bytes(), b"\"kty\""));
    let is_all = |is_digit: fn(&u8) -> bool, others: &[u8]| {
        text.len() >= SHORTEST_ENCODED_KEY
            && lines().flat_map(str::bytes).all(|byte| is_digit(&byte) || others.contains(&byte))
    };
    // No line of JSON starts as a PEM block does.
    if lines().any(|line| line.starts_with(pem::BEGIN)) || !has_kty && pem::places(text, pem::BEGIN).next().is_some() {
        Ok(Encoding::Pem)
    } else if has_kty || text.starts_with('{') {
        Ok(Encoding::Jwk)
    } else if is_all(u8::is_ascii_hexdigit, b" :,x") {
        Err(Error::UnusableKey(KeyProblem::Hex))
    } else if is_all(u8::is_ascii_alphanumeric, b"+/=-_") {
        // Dashes, and the start of "BEGIN" after them.
        Err(Error::UnusableKey(if text.contains("LS0tLS1CRUdJT") {
            KeyProblem::PemInBase64
        } else {
            KeyProblem::Base64
        }))
    } else {
        Err(if algorithm.is_some() { Error::UnusableKey(KeyProblem::Text) } else { Error::NotAKeyFile(bytes.len()) })
    }
}

//! Whether a file that is about to be replaced holds a private key.

use lattisig::{Algorithm, AnySigningKey, Contents, Encoding, Error, Item, KeyFile, KeyProblem, KeySet};

use crate::secrets::SHORTEST_KEY;
use crate::text::{self, Text};

pub fn is_private(file: &KeyFile) -> bool {
    !matches!(file.contents(), Contents::PublicKey | Contents::Certificate)
}

/// It may be of any algorithm, and under any password. In doubt it is one, since a refusal loses nothing.
pub fn may_hold_private_key(bytes: &[u8]) -> bool {
    // An editor may have added a line ending.
    let mut cut = [&b""[..], b"\n", b"\r\n"].into_iter().filter_map(|ending| bytes.strip_suffix(ending));
    // Parsing comes before decoding as text, which would branch on the bytes of a binary key.
    cut.any(|bytes| is_raw(bytes) || is_marked(bytes).unwrap_or_else(|| parses_so(bytes) || is_digits(bytes)))
}

fn is_raw(bytes: &[u8]) -> bool {
    // The keys of composites with RSA are as long as some public keys and signatures.
    let is_key =
        |algorithm: Algorithm| !algorithm.is_composite() || AnySigningKey::from_bytes(algorithm, bytes).is_ok();
    let fits = |it: &Algorithm| it.fits(Item::Seed, bytes.len()) || it.fits(Item::PrivateKey, bytes.len());
    Algorithm::all().filter(fits).any(is_key)
}

/// What PEM, JWK and DER say of themselves, even if they are damaged or of another algorithm.
fn is_marked(bytes: &[u8]) -> Option<bool> {
    // Only dashes and quotes steer this search, and base64 has neither.
    let labels = || bytes.split(|byte| *byte == b'-').filter(|piece| piece.starts_with(b"BEGIN "));
    let has_member = |names: &[&[u8]]| bytes.split(|byte| *byte == b'"').any(|name| names.contains(&name));
    let is_jwk = has_member(&[b"kty"]);
    if is_jwk || labels().next().is_some() {
        let is_private_pem = labels().any(|label| label.windows(11).any(|words| words == b"PRIVATE KEY"));
        return Some(is_private_pem || is_jwk && has_member(&[b"priv", b"d", b"k"]));
    }
    // PKCS#8, PKCS#12 and the older forms start with a version, and no public key does.
    let ([0x30, 0x82, _, _, rest @ ..] | [0x30, 0x81, _, rest @ ..] | [0x30, 0..=0x80, rest @ ..]) = bytes else {
        return None;
    };
    matches!(rest, [2, 1, 0..=3, 2 | 4 | 0x30, ..]).then_some(true)
}

/// Hex or base64, as long as a seed or longer, and not a signature.
fn is_digits(bytes: &[u8]) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() | b"+/-_".contains(byte);
    let text = text::without_spaces(bytes);
    let digits = text.bytes().filter(is_digit).count();
    let between = text.bytes().filter(|byte| b"=:,\0\xef\xbb\xbf".contains(byte)).count();
    digits >= SHORTEST_KEY && digits + between == text.len() && !is_signature_text(&text)
}

fn is_signature_text(digits: &str) -> bool {
    // Hex comes first, since it is valid base64 too.
    let decoded =
        [Text::Hex, Text::Base64, Text::Base64Url].into_iter().find_map(|text| text.decode_digits(digits).ok());
    decoded
        .is_some_and(|it| Algorithm::all().any(|of| of.fits(Item::Signature, it.len())) && !may_hold_private_key(&it))
}

fn parses_so(bytes: &[u8]) -> bool {
    use KeyProblem::{Ber, Encryption, OtherAlgorithm};

    match KeySet::parse(bytes) {
        // A set may have more keys than those of ours. It is an array, and a lone COSE_Key a map.
        Ok(set) => set.keys().iter().any(|key| is_private(key) || key.encoding() == Encoding::Cose && bytes[0] < 0xa0),
        Err(error) => matches!(
            error,
            Error::ForeignKey(_)
                | Error::FeatureDisabled(_)
                | Error::KeyPartsDisagree(_)
                | Error::UnsupportedEncryption
                | Error::PasswordHashTooCostly(_)
                | Error::UnusableKey(Encryption(_) | Ber | OtherAlgorithm(_))
        ),
    }
}

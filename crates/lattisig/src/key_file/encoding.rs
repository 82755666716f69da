//! The encodings, and choosing the one that a file is read in.

use core::fmt;
use core::hint::black_box;

use crate::any::Accepted;
use crate::{Algorithm, Error, Item, KeyProblem};

/// How a key is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// [`Self::Der`] in base64, between `-----BEGIN` and `-----END` lines.
    Pem,
    /// PKCS#8, SubjectPublicKeyInfo or an X.509 certificate.
    Der,
    /// A JSON Web Key. It needs the `jwk` feature.
    Jwk,
    /// A COSE_Key. It needs the `cose` feature.
    Cose,
    /// The bytes of the key alone, which do not name their algorithm.
    Raw,
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pem => "PEM",
            Self::Der => "DER",
            Self::Jwk => "JWK",
            Self::Cose => "COSE_Key",
            Self::Raw => "raw",
        })
    }
}

/// The encoding of a file whose caller named none. Its reader's answer is final.
pub(super) fn choose(bytes: &[u8], accepted: Accepted) -> Result<Encoding, Error> {
    // Each in UTF-8 or in UTF-16.
    let has_pem_line = has(bytes, b"-----BEG") | has(bytes, b"-\0-\0-\0-\0");
    let has_kty = has(bytes, b"\"kty\"") | has(bytes, b"\"\0k\0t\0y\0");
    let (is_long_der, is_akp) = (bytes.starts_with(&[0x30, 0x82]) && starts_as_der(bytes), is_akp(bytes));

    // A raw key may start with any byte, so its length comes before its first byte does.
    if !(has_pem_line | has_kty | is_long_der | is_akp) {
        let fits = |algorithm: Algorithm, item| algorithm.fits(item, bytes.len());
        let has_no_check = |it: Algorithm| fits(it, Item::Seed) || it.is_composite() && fits(it, Item::PrivateKey);
        if accepted.only.map_or_else(|| accepted.find(|it| fits(it, Item::Seed)).is_some(), has_no_check) {
            return Err(Error::UnusableKey(KeyProblem::UnnamedEncoding));
        } else if accepted.only.is_some_and(|it| fits(it, Item::PublicKey) || fits(it, Item::PrivateKey)) {
            return Ok(Encoding::Raw);
        }
    }
    // Past white space, byte-order marks and the zeros of UTF-16.
    let mut letters = bytes.iter().filter(|byte| !b" \t\r\n\0\xef\xbb\xbf\xfe\xff".contains(byte)).take(16);
    let has_brace = letters.next() == Some(&b'{');
    // Text before a PEM line may start as CBOR or JSON does, and a `kid` may hold such a line.
    match bytes {
        _ if starts_as_der(bytes) => Ok(Encoding::Der),
        [0x80..=0xbf, ..] if is_akp || cfg!(feature = "cose") && !has_pem_line => Ok(Encoding::Cose),
        _ if has_pem_line && !(has_brace && has_kty) => Ok(Encoding::Pem),
        _ if has_kty || has_brace && letters.all(u8::is_ascii_graphic) => Ok(Encoding::Jwk),
        _ => Err(not_a_key(bytes.len(), accepted.only)),
    }
}

/// CBOR with the `kty`, the `alg` and the header of `pub` that ML-DSA has. One raw key in 2²⁸ passes for it.
pub(super) fn is_akp(bytes: &[u8]) -> bool {
    let has_pub = has(bytes, b"\x20\x59\x05\x20") | has(bytes, b"\x20\x59\x07\xa0") | has(bytes, b"\x20\x59\x0a\x20");
    has_pub & has(bytes, b"\x01\x07") & has(bytes, b"\x03\x38") && bytes[0] & 0xc0 == 0x80
}

/// A SEQUENCE that starts with a version, an identifier or another SEQUENCE. No text starts so.
pub(super) fn starts_as_der(bytes: &[u8]) -> bool {
    let [0x30, len @ ..=0x84, rest @ ..] = bytes else { return false };
    let inside = rest.get(len.saturating_sub(0x80).into()..).unwrap_or_default();
    matches!(inside, [0x02, 0x01, ..] | [0x06, 0x09, ..] | [0x30, _, 0x06, ..] | [0x30, 0x80..=0x83, ..])
}

pub(super) fn not_a_key(len: usize, algorithm: Option<Algorithm>) -> Error {
    // A file has at most 1 MiB, and a key less than 5,000 bytes.
    algorithm.map_or(Error::NotAKeyFile(len), |algorithm| Error::NotARawKey {
        algorithm: algorithm.name(),
        actual: len as u32,
        expected: [algorithm.public_key_len(), algorithm.private_key_len()].map(|lengths| *lengths.end() as u16),
        seed: algorithm.seed_len().unwrap_or(0) as u8,
    })
}

/// Whether `mark`, of up to 8 bytes and not led by a zero, is in `bytes`. They may be a private key, so the scan
/// never stops early, and the barrier keeps it so.
pub(super) fn has(bytes: &[u8], mark: &[u8]) -> bool {
    let push = |window: u64, byte: &u8| window << 8 | u64::from(*byte);
    let (wanted, mask) = (mark.iter().fold(0, push), u64::MAX >> (64 - 8 * mark.len()));
    let (_, count) = bytes.iter().fold((0, 0), |(window, count), byte| {
        (push(window, byte), count + usize::from(push(window, byte) & mask == wanted))
    });
    black_box(count) > 0
}

//! Whether a file that is about to be replaced holds a private key.

use lattisig::{Algorithm, AnySigningKey, Contents, Error, Item, KeyFile, KeyProblem, KeySet};

pub fn is_private(file: &KeyFile) -> bool {
    !matches!(file.contents(), Contents::PublicKey | Contents::Certificate)
}

/// It may be of any algorithm, and damaged or under any password. In doubt it is one, since a refusal loses nothing.
pub fn may_hold_private_key(bytes: &[u8]) -> bool {
    let mut raw = Algorithm::fitting(Item::Seed, bytes.len()).chain(Algorithm::fitting(Item::PrivateKey, bytes.len()));
    if raw.any(|algorithm| AnySigningKey::from_bytes(algorithm, bytes).is_ok()) {
        return true;
    }
    // Only dashes and quotes steer this search, and base64 has neither.
    let pieces = |separator| bytes.split(move |byte| *byte == separator);
    let mut labels = pieces(b'-').filter(|piece| piece.starts_with(b"BEGIN ")).peekable();
    if labels.peek().is_some() {
        return labels.any(|label| label.windows(11).any(|words| words == b"PRIVATE KEY"));
    }
    if pieces(b'"').any(|name| name == b"kty") {
        return pieces(b'"').any(|name| matches!(name, b"priv" | b"d" | b"k"));
    }
    // PKCS#8, PKCS#12 and the older forms of DER start with a version, and no public key does.
    if let [0x30, 0x82, _, _, rest @ ..] | [0x30, 0x81, _, rest @ ..] | [0x30, 0..=0x80, rest @ ..] = bytes
        && let [2, 1, 0..=3, 2 | 4 | 0x30, ..] = rest
    {
        return true;
    }
    match KeySet::parse(bytes) {
        Ok(set) => set.keys().iter().any(is_private),
        Err(error) => matches!(
            error,
            Error::ForeignKey(_)
                | Error::FeatureDisabled(_)
                | Error::KeyPartsDisagree(_)
                | Error::UnsupportedEncryption
                | Error::PasswordHashTooCostly(_)
                | Error::UnusableKey(KeyProblem::Encryption(_) | KeyProblem::Ber | KeyProblem::PemInBase64)
        ),
    }
}

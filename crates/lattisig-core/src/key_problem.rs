//! The causes inside [`Error::UnusableKey`](crate::Error::UnusableKey).

use core::fmt;

/// Why a key or key file that is not damaged cannot serve as it is. Each message ends with the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyProblem {
    /// Text where a raw key is expected.
    Text,
    /// A key in hex.
    Hex,
    /// A key in base64, with no PEM lines around it.
    Base64,
    /// PEM that is wrapped in base64 again.
    PemInBase64,
    /// PEM inside a string of JSON or the like.
    QuotedPem,
    /// A raw key with a line ending after it.
    LineEnding,
    /// BER where DER is needed.
    Ber,
    /// A certificate request.
    CertificateRequest,
    /// A round 3.1 public key in the structured "QSC" encoding.
    StructuredPublicKey,
    /// Encryption with AES in this variant, which is not read.
    Encryption(&'static str),
    /// A key set with no keys.
    EmptySet,
    /// A key set of more than 1,000 keys.
    TooManyKeys,
    /// A key set in which no key has the `kid` asked for.
    NoSuchKid,
    /// A key whose `use` is not `sig`.
    NotForSignatures,
    /// A key whose `key_ops` lacks this operation.
    NotForOperation(&'static str),
    /// A key that is stored for HashML-DSA, where another mode is asked for.
    OnlyForPreHash,
    /// A key other than ML-DSA, with a digest or an external μ.
    NotMlDsa,
}

impl fmt::Display for KeyProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "it is text, and a raw key is binary; if it is one, name its encoding",
            Self::Hex => "it is text in hex; decode it first, as with `xxd -r -p`",
            Self::Base64 => "it is text in base64, with no BEGIN and END lines; decode it first, as with `base64 -d`",
            Self::PemInBase64 => "it is PEM wrapped in base64 again; decode it once, as with `base64 -d`",
            Self::QuotedPem => {
                "its PEM is quoted inside JSON or other text, with a written `\\n` or marks around its lines; \
                 take it out first, as with `jq -r`"
            }
            Self::LineEnding => "it is a raw key with a newline after it; remove the line ending",
            Self::Ber => "the key is in BER, and only DER is read; write it again with `openssl pkey` or `openssl x509`",
            Self::CertificateRequest => {
                "it is a certificate request; give the certificate, or take the key out with `openssl req -pubkey -noout`"
            }
            Self::StructuredPublicKey => {
                "the public key is in the structured \"QSC\" encoding; \
                 export it again with a later version of its library, or from its private key"
            }
            Self::Encryption(variant) => {
                return write!(f, "{variant}; encrypt it again, as with `openssl pkcs8 -topk8 -v2 aes-256-cbc`");
            }
            Self::EmptySet => "the key set is empty; get one that holds a key",
            Self::TooManyKeys => "the file has more than 1,000 keys; split it",
            Self::NoSuchKid => "no key in the file has this kid; check the kid, and that its entry is a whole key",
            Self::NotForSignatures => "the key's \"use\" is not \"sig\"; use another key",
            Self::NotForOperation(name) => {
                return write!(f, "the key's \"key_ops\" does not have \"{name}\"; use another key");
            }
            Self::OnlyForPreHash => "the key is for HashML-DSA with SHA-512 alone; use it in that mode, in PEM or DER",
            Self::NotMlDsa => "only ML-DSA has pre-hashing and external mu; give the message itself, or use an ML-DSA key",
        })
    }
}

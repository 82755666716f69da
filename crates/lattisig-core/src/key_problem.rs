//! The details inside the errors of key files.

use core::fmt;

/// Why a key or key file that is not damaged cannot serve as it is. Each message ends with the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyProblem {
    /// Bytes as long as a seed or as the raw private key of a composite, whose encoding was not named. Any such bytes
    /// would pass for a key, a password too.
    UnnamedEncoding,
    /// A raw key whose algorithm was not named.
    UnnamedAlgorithm,
    /// BER where DER is needed.
    Ber,
    /// DER that is not PKCS#8, a SubjectPublicKeyInfo or a certificate.
    OtherDer,
    /// PKCS#8 whose private key is in none of the forms that are read.
    OtherLayout,
    /// A key in this format, JWK or COSE_Key, of a type or an algorithm that is not supported there.
    OtherAlgorithm(&'static str),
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
            Self::UnnamedEncoding => {
                "it is as long as a raw private key, and any such bytes would pass for one, even a password; \
                 if it is a key, name its encoding as raw, and its algorithm"
            }
            Self::UnnamedAlgorithm => "a raw key does not say what it is for; name its algorithm",
            Self::Ber => {
                "the key is in BER, and only DER is read; write it again with `openssl pkey` or `openssl x509`"
            }
            Self::OtherDer => {
                "its DER is not a kind of file that is read; give PKCS#8, a SubjectPublicKeyInfo or a certificate"
            }
            Self::OtherLayout => {
                "its private key has a layout or length that is not supported for its algorithm; \
                 export it again with a later version of its library"
            }
            Self::OtherAlgorithm(format) => {
                write!(f, "it is a {format} of a type or algorithm that is not supported; ")?;
                return f
                    .write_str("use one whose kty is exactly AKP, and whose alg is ML-DSA-44, ML-DSA-65 or ML-DSA-87");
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
            Self::NotMlDsa => {
                "only ML-DSA has pre-hashing and external mu; give the message itself, or use an ML-DSA key"
            }
        })
    }
}

/// The label of a PEM block, safe to print: its first 32 bytes (16 on a 32-bit CPU), with `?` for any that is not
/// printable ASCII.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PemLabel([u8; 4 * size_of::<usize>()]);

impl From<&str> for PemLabel {
    fn from(label: &str) -> Self {
        let mut printable = label.bytes().map(|byte| if (b' '..=b'~').contains(&byte) { byte } else { b'?' });
        Self(core::array::from_fn(|_| printable.next().unwrap_or(0)))
    }
}

impl PemLabel {
    fn text(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl fmt::Display for PemLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for PemLabel {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=str}", self.text());
    }
}

impl fmt::Debug for PemLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

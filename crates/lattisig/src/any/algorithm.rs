//! An algorithm as a value.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::RangeInclusive;
use core::str::FromStr;

use digest::const_oid::ObjectIdentifier;

#[cfg(feature = "__composite")]
use super::composite::COMPOSITES;
use super::erased::Row;
use super::plain;
use crate::{Error, Item, MlDsa44, MlDsa65, MlDsa87};

/// A parameter set or a composite, chosen at run time. It prints as its name and parses from it,
/// ignoring case, `-` and `_`. The default is ML-DSA-65.
///
/// ```
/// use lattisig::Algorithm;
///
/// let algorithm: Algorithm = "dilithium3-aes-r2".parse()?;
/// assert_eq!(algorithm.name(), "Dilithium3-AES-R2");
/// assert_eq!(algorithm.signature_len(), 2701..=2701);
/// assert!("dilithium3".parse::<Algorithm>().is_err());
/// # Ok::<(), lattisig::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Algorithm(pub(super) &'static Row);

#[cfg(not(feature = "__composite"))]
static COMPOSITES: &[Algorithm] = &[];

impl Algorithm {
    /// ML-DSA-44.
    pub const ML_DSA_44: Self = Self(&plain::row::<MlDsa44>());
    /// ML-DSA-65.
    pub const ML_DSA_65: Self = Self(&plain::row::<MlDsa65>());
    /// ML-DSA-87.
    pub const ML_DSA_87: Self = Self(&plain::row::<MlDsa87>());

    /// The 18 parameter sets, then the composites whose features are on.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        plain::SETS.iter().chain(COMPOSITES).copied()
    }

    /// The algorithms in which `item` can have `len` bytes.
    pub fn fitting(item: Item, len: usize) -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(move |algorithm| algorithm.fits(item, len))
    }

    /// For example `"ML-DSA-65"`, `"Dilithium3-AES-R2"` or `"MLDSA65-Ed25519-SHA512"`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The object identifier. No standard gives Dilithium or SKCN one, so they have none here, though round 3.1
    /// is read and written in PEM and DER under the identifiers that other libraries use.
    pub fn oid(self) -> Option<ObjectIdentifier> {
        self.0.oid
    }

    /// Whether this is one of the three sets of FIPS 204. A service that takes keys from outside can ask this, and
    /// perhaps [`Self::is_composite`], to refuse the research sets, of which the weakest has 58 bits of security.
    pub fn is_ml_dsa(self) -> bool {
        self.oid().is_some() && !self.is_composite()
    }

    /// Whether this is ML-DSA together with a traditional signature.
    pub fn is_composite(self) -> bool {
        self.0.seed_len.is_none()
    }

    /// The bytes of a seed. A composite key does not come from one seed.
    pub fn seed_len(self) -> Option<usize> {
        self.0.seed_len
    }

    /// The bytes of a public key. Only with RSA does the range hold more than one length.
    pub fn public_key_len(self) -> RangeInclusive<usize> {
        self.0.public_key_len.clone()
    }

    /// The bytes of [`AnySigningKey::as_bytes`](crate::AnySigningKey::as_bytes). Only with RSA does the
    /// range hold more than one length.
    pub fn private_key_len(self) -> RangeInclusive<usize> {
        self.0.private_key_len.clone()
    }

    /// The bytes of a signature. Only with ECDSA does the range hold more than one length.
    pub fn signature_len(self) -> RangeInclusive<usize> {
        self.0.signature_len.clone()
    }

    pub(crate) fn fits(self, item: Item, len: usize) -> bool {
        match item {
            Item::Seed => self.seed_len() == Some(len),
            Item::PublicKey => self.public_key_len().contains(&len),
            Item::PrivateKey => self.private_key_len().contains(&len),
            Item::Signature => self.signature_len().contains(&len),
            _ => false,
        }
    }
}

/// The part of a name that counts.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

/// Whether more follows the name of an ML-DSA set.
fn looks_composite(name: &str) -> bool {
    let mut letters = letters(name);
    letters.by_ref().take(5).eq(*b"mldsa") && matches!(letters.nth(2), Some(b'e' | b'r'))
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let with = |suffix| Self::all().find(|known| letters(known.name()).eq(letters(name).chain(letters(suffix))));
        with("").ok_or_else(|| match (with("R3").map(Self::name), with("R2").map(Self::name)) {
            (None, None) if !cfg!(feature = "composite") && looks_composite(name) => {
                Error::FeatureDisabled("composite")
            }
            (None, None) => Error::UnknownAlgorithm,
            (round3, round2) => Error::AmbiguousAlgorithm { round3, round2 },
        })
    }
}

impl Default for Algorithm {
    fn default() -> Self {
        Self::ML_DSA_65
    }
}

impl PartialEq for Algorithm {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Algorithm {}

impl Hash for Algorithm {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! An algorithm as a value.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::RangeInclusive;
use core::str::FromStr;

use digest::const_oid::ObjectIdentifier;

use super::erased::Row;
use crate::facts::Facts;
use crate::{Error, Item, MlDsa44, MlDsa65, MlDsa87, Suite};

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

macro_rules! sets {
    ($($_:ident = $set:ty,)*) => { &[$(Algorithm::of::<$set>()),*] };
}

#[cfg(feature = "__composite")]
macro_rules! composites {
    ($($type:ident $feature:literal $_:tt)*) => {
        &[$(#[cfg(feature = $feature)] Algorithm::of::<crate::composite::$type>()),*]
    };
}

impl Algorithm {
    /// ML-DSA-44.
    pub const ML_DSA_44: Self = Self::of::<MlDsa44>();
    /// ML-DSA-65.
    pub const ML_DSA_65: Self = Self::of::<MlDsa65>();
    /// ML-DSA-87.
    pub const ML_DSA_87: Self = Self::of::<MlDsa87>();

    // Every function that names an algorithm is generic or `#[inline]`. Only a program that calls it then compiles
    // that algorithm's code. `cargo xtask package` checks that this crate compiles none.
    const ALL: &[&[Self]] = &[
        lattisig_core::with_all_sets!(sets),
        #[cfg(feature = "__composite")]
        crate::composite::with_all_composites!(composites),
    ];

    pub(crate) const fn of<A: Suite>() -> Self {
        Self(const { &Row::of::<A>() })
    }

    /// The parameter sets, then the composites whose features are on.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().flatten().copied()
    }

    /// For example `"ML-DSA-65"`, `"Dilithium3-AES-R2"` or `"MLDSA65-Ed25519-SHA512"`.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The object identifier. Only ML-DSA and the composites have one from a standard. Round 3.1 and the 2023 draft
    /// have none here, though they are read and written in PEM and DER under those that other libraries use.
    pub fn oid(self) -> Option<ObjectIdentifier> {
        self.facts().oid
    }

    /// Whether this is one of the three sets of FIPS 204. A service that takes keys from outside can ask this, and
    /// perhaps [`Self::is_composite`], to refuse the research sets, of which the weakest has 58 bits of security.
    pub fn is_ml_dsa(self) -> bool {
        self.oid().is_some() && !self.is_composite()
    }

    /// Whether this is ML-DSA together with a traditional signature.
    pub fn is_composite(self) -> bool {
        self.facts().is_composite()
    }

    /// The bytes of a seed. A composite key does not come from one seed.
    pub fn seed_len(self) -> Option<usize> {
        self.facts().seed_len
    }

    /// The bytes of a public key. Only with RSA does the range hold more than one length.
    pub fn public_key_len(self) -> RangeInclusive<usize> {
        self.facts().public_key.whole.clone()
    }

    /// The bytes of an expanded key, or of both halves of a composite's private key. Only with RSA does the range
    /// hold more than one length.
    pub fn private_key_len(self) -> RangeInclusive<usize> {
        self.facts().private_key.whole.clone()
    }

    /// The bytes of a signature. Only with ECDSA does the range hold more than one length.
    pub fn signature_len(self) -> RangeInclusive<usize> {
        self.facts().signature.whole.clone()
    }

    /// Whether `item` can have `len` bytes.
    pub fn fits(self, item: Item, len: usize) -> bool {
        self.facts().check(item, len).is_ok()
    }

    pub(crate) fn facts(self) -> &'static Facts {
        self.0.facts
    }
}

/// The algorithms that a reader of keys knows, and the one that its caller asked for. Readers take this as a value,
/// so that they name no algorithm themselves.
#[cfg(feature = "pkcs8")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Accepted {
    known: &'static [&'static [Algorithm]],
    pub only: Option<Algorithm>,
}

#[cfg(feature = "pkcs8")]
impl Accepted {
    #[inline]
    pub fn new(only: Option<Algorithm>) -> Self {
        Self { known: Algorithm::ALL, only }
    }

    /// The known algorithm that passes `test`, if there is one. It must be the one that was asked for.
    pub fn find(self, test: impl Fn(Algorithm) -> bool) -> Option<Result<Algorithm, Error>> {
        let actual = self.known.iter().copied().flatten().copied().find(|algorithm| test(*algorithm))?;
        let wrong = |only: Algorithm| Error::WrongAlgorithm { expected: only.name(), actual: actual.name() };
        Some(self.only.filter(|only| *only != actual).map(wrong).map_or(Ok(actual), Err))
    }
}

/// The part of a name that counts.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

impl FromStr for Algorithm {
    type Err = Error;

    #[inline]
    fn from_str(name: &str) -> Result<Self, Error> {
        let with = |suffix| Self::all().find(|known| letters(known.name()).eq(letters(name).chain(letters(suffix))));
        with("").ok_or_else(|| match (with("R3").map(Self::name), with("R2").map(Self::name)) {
            (None, None) => Error::UnknownAlgorithm,
            (round3, round2) => Error::AmbiguousAlgorithm { round3, round2 },
        })
    }
}

impl Default for Algorithm {
    #[inline]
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

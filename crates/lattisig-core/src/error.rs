//! The one error type.

use core::fmt;

use crate::{ParameterSet, PreHash};

/// Why an operation failed.
///
/// ```
/// use lattisig_core::{MlDsa44, PublicKey};
///
/// let error = PublicKey::<MlDsa44>::from_bytes(&[0; 1952]).unwrap_err();
/// assert!(error.to_string().starts_with("public key has 1952 bytes; ML-DSA-44 needs 1312"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Bytes, or a buffer for them, of the wrong length. The message names the sets that they fit.
    #[non_exhaustive]
    Length {
        /// What the bytes were meant to be.
        item: Item,
        /// The name of the parameter set.
        set: &'static str,
        /// The length that the set needs.
        expected: usize,
        /// The length given.
        actual: usize,
    },
    /// A context of this many bytes. The limit is 255.
    ContextTooLong(usize),
    /// A digest that the named hash cannot have made.
    #[non_exhaustive]
    DigestLength {
        /// The hash.
        hash: PreHash,
        /// The length given.
        actual: usize,
    },
    /// A hash that HashML-DSA does not name.
    UnsupportedHash,
    /// An expanded private key in which this field is out of range or disagrees with the others.
    CorruptPrivateKey(KeyField),
    /// An SKCN key whose matrix cannot be sampled. About one seed in 2³³ gives such a key.
    UnusableMatrixSeed,
    /// A signature in which this field is not one that a signer writes.
    MalformedSignature(SignatureField),
    /// A well-formed signature that is not of this message and context under this key.
    InvalidSignature,
    /// Signing was rejected 1,024 times in a row, which has a probability below 2⁻²⁰⁰.
    TooManyAttempts,
    /// The random generator failed.
    Randomness,
    /// Tables that were not filled from this key.
    NotPrepared,
}

/// What a string of bytes is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// The seed of a key.
    Seed,
    /// A public key.
    PublicKey,
    /// An expanded private key.
    PrivateKey,
    /// A signature.
    Signature,
    /// The seed of a signature's masks.
    MaskSeed,
}

/// A field of an expanded private key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyField {
    /// The secret vector s1.
    S1,
    /// The secret vector s2.
    S2,
    /// The low bits of t.
    T0,
    /// The hash of the public key.
    Tr,
}

/// A field of a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureField {
    /// The challenge c of round 2 and SKCN.
    Challenge,
    /// The response z.
    Z,
    /// The hint h.
    Hint,
}

impl Item {
    fn name(self) -> &'static str {
        match self {
            Self::Seed => "seed",
            Self::PublicKey => "public key",
            Self::PrivateKey => "private key",
            Self::Signature => "signature",
            Self::MaskSeed => "mask seed",
        }
    }

    #[inline]
    const fn len<P: ParameterSet>(self) -> usize {
        match self {
            Self::Seed => P::SEED_LEN,
            Self::PublicKey => P::PUBLIC_KEY_LEN,
            Self::PrivateKey => P::PRIVATE_KEY_LEN,
            Self::Signature => P::SIGNATURE_LEN,
            Self::MaskSeed => P::PARAMS.mask_seed_len,
        }
    }

    /// Checks that `bytes` has the length of this item in the set `P`.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] if not.
    #[inline(always)]
    pub fn check<P: ParameterSet>(self, bytes: &[u8]) -> Result<(), Error> {
        let (expected, actual) = (self.len::<P>(), bytes.len());
        if actual == expected { Ok(()) } else { Err(Error::Length { item: self, set: P::NAME, expected, actual }) }
    }

    /// Names the sets in which this item has `len` bytes.
    fn write_sets_that_fit(self, len: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! lengths {
            ($($_:ident = $set:ty,)*) => {
                [$((<$set>::NAME, [<$set>::PUBLIC_KEY_LEN, <$set>::PRIVATE_KEY_LEN, <$set>::SIGNATURE_LEN])),*]
            };
        }
        const LENGTHS: &[(&str, [usize; 3])] = &crate::with_all_sets!(lengths);

        let column = match self {
            Self::PublicKey => 0,
            Self::PrivateKey => 1,
            Self::Signature => 2,
            Self::Seed | Self::MaskSeed => return Ok(()),
        };
        let mut fitting = LENGTHS.iter().filter(|(_, lengths)| lengths[column] == len);
        let Some((first, _)) = fitting.next() else { return Ok(()) };
        write!(f, " (that length fits {first}")?;
        fitting.try_for_each(|(name, _)| write!(f, ", {name}"))?;
        f.write_str(")")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Length { item, set, expected, actual } => {
                write!(f, "{} has {actual} bytes; {set} needs {expected}", item.name())?;
                return item.write_sets_that_fit(actual, f);
            }
            Self::ContextTooLong(len) => return write!(f, "context has {len} bytes; the limit is 255"),
            Self::DigestLength { hash, actual } => {
                return write!(f, "digest has {actual} bytes; {hash} gives {}", hash.digest_len());
            }
            Self::UnsupportedHash => "the hash is not one of the 12 that HashML-DSA names",
            Self::CorruptPrivateKey(KeyField::S1) => "private key is corrupt: s1 is out of range",
            Self::CorruptPrivateKey(KeyField::S2) => "private key is corrupt: s2 is out of range",
            Self::CorruptPrivateKey(KeyField::T0) => "private key is corrupt: t0 does not follow from rho, s1 and s2",
            Self::CorruptPrivateKey(KeyField::Tr) => "private key is corrupt: tr is not the hash of its public key",
            Self::UnusableMatrixSeed => "SKCN key is unusable: its matrix sampler runs short; make another key",
            Self::MalformedSignature(SignatureField::Challenge) => {
                "signature is malformed: the challenge is badly encoded"
            }
            Self::MalformedSignature(SignatureField::Z) => "signature is malformed: z is out of range",
            Self::MalformedSignature(SignatureField::Hint) => "signature is malformed: the hint is badly encoded",
            Self::InvalidSignature => "signature does not match this key, message and context",
            Self::TooManyAttempts => "signing was rejected 1024 times in a row",
            Self::Randomness => "the random generator failed",
            Self::NotPrepared => "the tables were not prepared from this key",
        })
    }
}

impl core::error::Error for Error {}

/// With `alloc`, the cause is kept as the source.
#[cfg(feature = "signature")]
impl From<Error> for signature::Error {
    fn from(_cause: Error) -> Self {
        #[cfg(feature = "alloc")]
        return Self::from_source(_cause);
        #[cfg(not(feature = "alloc"))]
        Self::new()
    }
}

/// Gives the cause back if it was kept, and [`Error::InvalidSignature`] otherwise.
#[cfg(feature = "signature")]
impl From<signature::Error> for Error {
    fn from(error: signature::Error) -> Self {
        let cause = core::error::Error::source(&error).and_then(|source| source.downcast_ref());
        cause.copied().unwrap_or(Self::InvalidSignature)
    }
}

//! The one error type.

use core::fmt;

use crate::{KeyProblem, ParameterSet, PemLabel, PreHash};

/// Why an operation failed.
///
/// ```
/// use lattisig_core::{MlDsa44, PublicKey};
///
/// let error = PublicKey::<MlDsa44>::from_bytes(&[0; 1952]).unwrap_err();
/// assert_eq!(error.to_string(), "public key has 1952 bytes; ML-DSA-44 needs 1312");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// Bytes, or a buffer for them, of the wrong length.
    #[non_exhaustive]
    Length {
        /// What the bytes were meant to be.
        item: Item,
        /// The name of the parameter set or the composite.
        set: &'static str,
        /// The length that it needs.
        expected: u16,
        /// How many bytes fewer will do too. Only ECDSA and RSA have any.
        leeway: u8,
        /// How many of the bytes are the ML-DSA half of a composite, or else 0.
        ml_dsa_half: u16,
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
    /// A digest to sign that is shorter than the set needs to keep its strength.
    #[non_exhaustive]
    WeakPreHash {
        /// The hash.
        hash: PreHash,
        /// The name of the parameter set.
        set: &'static str,
        /// The bits of the shortest digest that the set signs.
        bits: usize,
    },
    /// A public key whose t1 has only the bytes 0x00 and 0xFF, as zeroed or erased memory does. Anyone can sign
    /// for such a key.
    BlankKey,
    /// The caller's function failed to read a pinned key at this offset.
    KeyNotRead(usize),
    /// A public key whose hash is not the pin.
    NotThePinnedKey,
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
    /// A self-test failed, or a fresh signature did not verify: the device is faulty, or the public key
    /// is not that of the private key.
    FaultDetected,
    /// Signing in steps was resumed after it had given its signature.
    AlreadySigned,
    /// The random generator failed, or is stuck on one value.
    Randomness,
    /// Tables that were not filled from this key.
    NotPrepared,
    /// A message to sign that came from the hasher of another key.
    HasherOfAnotherKey,
    /// A failure that came through `signature::Error` without one of these causes. That type keeps a
    /// cause only with the `alloc` feature.
    Unspecified,

    // The rest come from the run-time types, key formats and composites of `lattisig`. They hold no
    // text from a file but a `PemLabel`, so they are safe to print.
    /// A name that no algorithm has.
    UnknownAlgorithm,
    /// The name of a Dilithium set without its round. The fields are the sets that it may mean.
    AmbiguousAlgorithm {
        /// The set of round 3.1, if there is one.
        round3: Option<&'static str>,
        /// The set of round 2, if there is one.
        round2: Option<&'static str>,
    },
    /// A key of another of our algorithms than the one asked for.
    WrongAlgorithm {
        /// The name of the algorithm asked for.
        expected: &'static str,
        /// The name of the key's algorithm.
        actual: &'static str,
    },
    /// A key of an algorithm that this library does not implement, with its name if that is known.
    ForeignKey(Option<&'static str>),
    /// Something that needs this cargo feature.
    FeatureDisabled(&'static str),
    /// A context for this algorithm, which has none.
    NoContext(&'static str),
    /// A format that no standard defines for this key.
    NoSuchFormat {
        /// The algorithm, or the kind of key.
        key: &'static str,
        /// The format asked for.
        format: &'static str,
    },
    /// A format that holds the seed, for a key that was loaded without one.
    NoSeed,
    /// A stored key in which this part does not follow from the private key.
    KeyPartsDisagree(Item),
    /// A key file of more than 1 MiB.
    KeyFileTooLarge,
    /// This many bytes in no format that is read.
    NotAKeyFile(usize),
    /// The same, where the algorithm is named and none of its raw keys has that length.
    NotARawKey {
        /// The name of the algorithm.
        algorithm: &'static str,
        /// The length given.
        actual: u32,
        /// The length of its public key and of its private key. RSA keys may be a few bytes shorter.
        expected: [u16; 2],
        /// The length of its seed, or 0 for a composite.
        seed: u8,
    },
    /// A PEM block with this label, which holds nothing that is read.
    UnknownPem(PemLabel),
    /// A key file that ends too soon.
    TruncatedKeyFile,
    /// A key file that breaks the rules of its format in this way.
    MalformedKeyFile(&'static str),
    /// A key file with more than one of these, where one is needed.
    SeveralKeys(&'static str),
    /// A public key or a certificate where a private key is needed.
    NotAPrivateKey,
    /// An encrypted key that has not been decrypted.
    PasswordNeeded,
    /// A password that does not decrypt the key.
    WrongPassword,
    /// A key that is encrypted otherwise than with AES, and scrypt or PBKDF2 over SHA-2.
    UnsupportedEncryption,
    /// An encrypted key whose password hashing is past this limit.
    PasswordHashTooCostly(&'static str),
    /// A composite key whose half of this traditional algorithm is not a valid key.
    InvalidTraditionalKey(&'static str),
    /// A key or key file that is not damaged, but cannot serve as it is.
    UnusableKey(KeyProblem),
}

// Firmware passes errors on the stack.
const _: () = assert!(size_of::<Error>() <= 5 * size_of::<usize>());

/// What a string of bytes is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Item {
    /// The seed of a key.
    Seed,
    /// A public key.
    PublicKey,
    /// An expanded private key, or that of a composite.
    PrivateKey,
    /// A signature.
    Signature,
    /// The seed of a signature's masks.
    MaskSeed,
}

/// A field of an expanded private key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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
        self.check_within(P::NAME, self.len::<P>(), 0, 0, bytes.len())
    }

    /// The same for the composites of `lattisig`. The arguments are the fields of [`Error::Length`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn check_within(
        self,
        set: &'static str,
        expected: usize,
        leeway: u8,
        ml_dsa_half: u16,
        actual: usize,
    ) -> Result<(), Error> {
        if expected.wrapping_sub(actual) <= leeway.into() {
            return Ok(());
        }
        Err(Error::Length { item: self, set, expected: expected as u16, leeway, ml_dsa_half, actual })
    }
}

const KINDS: &str = "PEM, DER, JWK or COSE_Key";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Length { item, set, expected, leeway, ml_dsa_half, actual } => {
                write!(f, "{} has {actual} bytes; {set} needs ", item.name())?;
                if leeway > 0 {
                    write!(f, "{} to ", expected.saturating_sub(leeway.into()))?;
                }
                let half = if item == Item::PrivateKey { "seed" } else { "half" };
                return match ml_dsa_half {
                    0 => write!(f, "{expected}"),
                    _ => write!(f, "{expected}: {ml_dsa_half} for the ML-DSA {half}, and the rest for the other half"),
                };
            }
            Self::ContextTooLong(len) => return write!(f, "context has {len} bytes; the limit is 255"),
            Self::DigestLength { hash, actual } => {
                return write!(f, "digest has {actual} bytes; {hash} gives {}", hash.digest_len());
            }
            Self::UnsupportedHash => "the hash is not one of the 12 that HashML-DSA names",
            Self::WeakPreHash { hash, set, bits } => {
                return write!(f, "{hash} is weaker than {set}; use a hash of {bits} bits or more, such as SHA-512");
            }
            Self::BlankKey => {
                "public key is blank, like erased or zeroed memory, so anyone can sign for it; get the real key"
            }
            Self::KeyNotRead(offset) => return write!(f, "reading the public key failed at its byte {offset}"),
            Self::NotThePinnedKey => "the public key that was read does not have this pin",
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
            Self::FaultDetected => "a check of our own result failed: the device is faulty, or the keys are not a pair",
            Self::AlreadySigned => "this signing has already given its signature",
            Self::Randomness => "the random generator failed, or is stuck",
            Self::Unspecified => "signing or verifying failed, and the `signature` traits did not keep the cause",
            Self::NotPrepared => "the tables were not prepared from this key",
            Self::HasherOfAnotherKey => "the message was hashed for another key; use this key's `hasher`",
            Self::UnknownAlgorithm => {
                "unknown algorithm; names look like ML-DSA-65, Dilithium3-R3 and SKCN, \
                 and composites need their cargo feature"
            }
            Self::AmbiguousAlgorithm { round3, round2 } => {
                f.write_str("the name of a Dilithium set needs its round; write ")?;
                return match (round3, round2) {
                    (Some(round3), Some(round2)) => write!(f, "{round3} for round 3.1 or {round2} for round 2"),
                    _ => f.write_str(round3.or(round2).unwrap_or("-R3 or -R2 after it")),
                };
            }
            Self::WrongAlgorithm { expected, actual } => return write!(f, "the key is for {actual}, not {expected}"),
            Self::ForeignKey(name) => {
                let name = name.unwrap_or("an unknown algorithm");
                return write!(f, "the key is for {name}; use an ML-DSA key, or a composite with ML-DSA");
            }
            Self::FeatureDisabled(feature) => {
                return write!(f, "this needs lattisig built with its `{feature}` feature");
            }
            Self::NoContext(set) => return write!(f, "{set} has no contexts; leave the context out, or use ML-DSA"),
            Self::NoSuchFormat { key, format } => {
                return write!(f, "no standard defines {format} for {key}; choose another format");
            }
            Self::NoSeed => "the key was stored without its seed, which cannot be recovered; use the expanded form",
            Self::KeyPartsDisagree(item) => {
                let (part, whole) = match item {
                    Item::PrivateKey => ("expanded key", "seed"),
                    _ => (item.name(), "private key"),
                };
                return write!(
                    f,
                    "key is corrupt: its {part} does not follow from its {whole}; restore it from a backup"
                );
            }
            Self::KeyFileTooLarge => "the file has more than 1 MiB, the limit for a key file; is it the right file?",
            Self::NotAKeyFile(0) => "the key file is empty",
            Self::NotAKeyFile(len) => {
                write!(f, "these {len} bytes are not a kind of file that is read; ")?;
                return write!(f, "give a whole key in {KINDS}, or for a raw key name its algorithm");
            }
            Self::NotARawKey { algorithm, actual, expected: [public, private], seed } => {
                write!(f, "these {actual} bytes are not a raw key of {algorithm}, which has ")?;
                match seed {
                    0 => write!(f, "at most {public} if it is public, or {private} if private")?,
                    _ => write!(f, "{public} if it is public, {private} if private, or {seed} as a seed")?,
                }
                return write!(f, "; any other kind of file that is read is a whole key in {KINDS}");
            }
            Self::UnknownPem(label) => {
                write!(f, "a PEM block labelled \"{label}\" is not a kind of file that is read; ")?;
                return f.write_str("give a PRIVATE KEY, an ENCRYPTED PRIVATE KEY, a PUBLIC KEY or a CERTIFICATE");
            }
            Self::TruncatedKeyFile => "the key file is truncated; copy it again, to its end",
            Self::MalformedKeyFile(fault) => return write!(f, "the key file is malformed: {fault}"),
            Self::SeveralKeys(kind) => return write!(f, "the file holds several {kind}; keep only the one to use"),
            Self::NotAPrivateKey => "the file holds only a public key; give the file of the private key",
            Self::PasswordNeeded => "the private key is encrypted; give its password",
            Self::WrongPassword => "the password is wrong, or the encrypted key is damaged",
            Self::UnsupportedEncryption => {
                "the key's encryption is not AES with scrypt or PBKDF2-SHA-2; \
                 encrypt it again with `openssl pkcs8 -topk8 -v2 aes-256-cbc`"
            }
            Self::PasswordHashTooCostly(limit) => {
                return write!(
                    f,
                    "the key's password hashing is past the limit of {limit}; encrypt it again with less"
                );
            }
            Self::InvalidTraditionalKey(name) => {
                return write!(f, "composite key is corrupt: its {name} half is not valid");
            }
            Self::UnusableKey(problem) => return problem.fmt(f),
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

/// Gives the cause back if it was kept, and [`Error::Unspecified`] otherwise.
#[cfg(feature = "signature")]
impl From<signature::Error> for Error {
    fn from(error: signature::Error) -> Self {
        let cause = core::error::Error::source(&error).and_then(|source| source.downcast_ref());
        cause.copied().unwrap_or(Self::Unspecified)
    }
}

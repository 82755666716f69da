//! The parameter sets, as types that size the storage.

use core::fmt::Debug;
use core::hash::Hash;

use bytemuck::{Pod, Zeroable};

use crate::backend::Backend;
use crate::params::Params;
use crate::poly::Poly;
use crate::schemes::{self, Scheme, ml_dsa};
use crate::secret::{SMALL_KERNELS, SecretScope, StackWipe};
use crate::steps::{ChallengeCode, Steps};
use crate::streams::{Aes, Shake, Xof};

/// A parameter set, such as [`MlDsa65`]. Only this crate implements it.
pub trait ParameterSet: Definition + Copy + Debug + Default + Eq + Hash + Send + Sync + 'static {
    /// For example `"ML-DSA-65"`, `"Dilithium3-AES-R2"` or `"SKCN"`.
    const NAME: &'static str;
    /// The bytes of a seed: 96 in round 2, else 32.
    const SEED_LEN: usize = Self::PARAMS.entropy_len;
    /// The bytes of a public key.
    const PUBLIC_KEY_LEN: usize = Self::PARAMS.public.len();
    /// The bytes of an expanded private key.
    const PRIVATE_KEY_LEN: usize = Self::PARAMS.private.len();
    /// The bytes of a signature.
    const SIGNATURE_LEN: usize = Self::PARAMS.signature.len();

    /// `[u8; SEED_LEN]`.
    type SeedBytes: ByteArray;
    /// `[u8; PUBLIC_KEY_LEN]`.
    type PublicKeyBytes: ByteArray;
    /// `[u8; PRIVATE_KEY_LEN]`.
    type PrivateKeyBytes: ByteArray;
    /// `[u8; SIGNATURE_LEN]`.
    type SignatureBytes: ByteArray;
}

/// The sets of FIPS 204. Only they have contexts, pre-hashing and external μ.
pub trait MlDsa: ParameterSet {}

/// `[u8; N]`, for generic code. Only this crate implements it.
pub trait ByteArray: Array<u8> + Pod + Debug + Eq + Hash + for<'a> TryFrom<&'a [u8]> {
    /// All zeros.
    const ZERO: Self = bytemuck::zeroed();
}

impl<const N: usize> ByteArray for [u8; N] {}

/// `[T; N]`.
pub trait Array<T>: Element + AsRef<[T]> + AsMut<[T]> {}

impl<T: Element, const N: usize> Array<T> for [T; N] {}

pub trait Element: Zeroable + Copy + Send + Sync + Unpin + 'static {}

impl<T: Zeroable + Copy + Send + Sync + Unpin + 'static> Element for T {}

/// The private half of [`ParameterSet`].
pub trait Definition {
    #[doc(hidden)]
    const PARAMS: &'static Params;
    #[doc(hidden)]
    type Scheme: Scheme;
    #[doc(hidden)]
    type Xof: Xof;
    /// `[T; k]`.
    #[doc(hidden)]
    type K<T: Element>: Array<T>;
    /// `[T; l]`.
    #[doc(hidden)]
    type L<T: Element>: Array<T>;
    /// `[T; l + 1]`.
    #[doc(hidden)]
    type LPlusOne<T: Element>: Array<T>;
}

/// How the set's signatures carry the challenge.
pub type ChallengeOf<P> = <<P as Definition>::Scheme as Scheme>::Challenge;

pub type CommitStack<P> = <ChallengeOf<P> as ChallengeCode>::CommitStack;

/// What a function of the fast path holds while it computes with secrets.
#[inline(always)]
pub fn secret_scope<P: ParameterSet>() -> SecretScope<(<P::Xof as Xof>::Stack, CommitStack<P>)> {
    SecretScope::enter()
}

/// The same for signing, whose lines have frames of their own. Beside vector kernels those are small.
#[inline(always)]
pub fn signing_scope<P: ParameterSet>() -> SecretScope<(SignerStack, <P::Xof as Xof>::Stack, CommitStack<P>)> {
    SecretScope::enter()
}

type SignerStack = [usize; if SMALL_KERNELS { 96 } else { 0 }];

/// The same for making a key, where ExpandS holds a polynomial in a frame of its own.
#[inline(always)]
pub fn keygen_scope<P: ParameterSet>() -> SecretScope<(Poly, <P::Xof as Xof>::Stack)> {
    SecretScope::enter()
}

/// What a verifier holds while it hashes a message, which may be secret too (FIPS 204, section 3.6.3).
#[inline(always)]
pub fn message_scope() -> StackWipe<<Shake as Xof>::Stack> {
    StackWipe::ON_DROP
}

#[inline(always)]
pub fn steps<P: ParameterSet>(backend: Backend) -> Steps {
    Steps { backend, p: P::PARAMS }
}

macro_rules! sets {
    ($($(#[$doc:meta])* $type:ident $name:literal: $scheme:ty, $xof:ty, $params:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $type;

        impl Definition for $type {
            const PARAMS: &'static Params = &$params;
            type Scheme = $scheme;
            type Xof = $xof;
            type K<T: Element> = [T; $params.row.k];
            type L<T: Element> = [T; $params.row.l];
            type LPlusOne<T: Element> = [T; $params.row.l + 1];
        }

        impl ParameterSet for $type {
            const NAME: &'static str = $name;
            type SeedBytes = [u8; Self::SEED_LEN];
            type PublicKeyBytes = [u8; Self::PUBLIC_KEY_LEN];
            type PrivateKeyBytes = [u8; Self::PRIVATE_KEY_LEN];
            type SignatureBytes = [u8; Self::SIGNATURE_LEN];
        }
    )*};
}

#[cfg(test)]
pub(crate) use sets;

sets! {
    /// ML-DSA-44 (FIPS 204): security category 2.
    MlDsa44 "ML-DSA-44": ml_dsa::MlDsa, Shake, ml_dsa::params(ml_dsa::LEVEL_2, 128);
    /// ML-DSA-65 (FIPS 204): security category 3. Choose this one unless you have a reason not to.
    MlDsa65 "ML-DSA-65": ml_dsa::MlDsa, Shake, ml_dsa::params(ml_dsa::LEVEL_3, 192);
    /// ML-DSA-87 (FIPS 204): security category 5.
    MlDsa87 "ML-DSA-87": ml_dsa::MlDsa, Shake, ml_dsa::params(ml_dsa::LEVEL_5, 256);
}

impl MlDsa for MlDsa44 {}
impl MlDsa for MlDsa65 {}
impl MlDsa for MlDsa87 {}

/// The 2023 draft of FIPS 204 ("ipd"), for keys and signatures that were made with it, as by `pqcrypto-dilithium` 0.5.
/// It has ML-DSA's lengths, but its signature of a message is not ML-DSA's.
///
/// **Never sign with one key under both this draft and ML-DSA.** Its expanded form loads as either. Two
/// [deterministic](crate::Randomness::Deterministic) signatures, one under each, can then give the key away.
pub mod draft2023 {
    use super::ml_dsa::{LEVEL_2, LEVEL_3, LEVEL_5, params};
    use super::schemes::draft2023::Draft2023;
    use super::*;

    sets! {
        /// The draft of ML-DSA-44.
        MlDsa44 "ML-DSA-44-ipd": Draft2023, Shake, params(LEVEL_2, 128);
        /// The draft of ML-DSA-65.
        MlDsa65 "ML-DSA-65-ipd": Draft2023, Shake, params(LEVEL_3, 192);
        /// The draft of ML-DSA-87.
        MlDsa87 "ML-DSA-87-ipd": Draft2023, Shake, params(LEVEL_5, 256);
    }
}

/// CRYSTALS-Dilithium version 3.1, for keys and signatures made before ML-DSA. The two are not
/// compatible, and these sets are unrelated to those of the same names in [`round2`].
pub mod round3 {
    use super::ml_dsa::{LEVEL_2, LEVEL_3, LEVEL_5};
    use super::schemes::round3::{Round3, params};
    use super::*;

    sets! {
        /// The predecessor of ML-DSA-44.
        Dilithium2 "Dilithium2-R3": Round3, Shake, params(LEVEL_2);
        /// The predecessor of ML-DSA-65.
        Dilithium3 "Dilithium3-R3": Round3, Shake, params(LEVEL_3);
        /// The predecessor of ML-DSA-87.
        Dilithium5 "Dilithium5-R3": Round3, Shake, params(LEVEL_5);
        /// [`Dilithium2`] with AES-256 in counter mode for its streams.
        Dilithium2Aes "Dilithium2-AES-R3": Round3, Aes, params(LEVEL_2);
        /// [`Dilithium3`] with AES-256 in counter mode for its streams.
        Dilithium3Aes "Dilithium3-AES-R3": Round3, Aes, params(LEVEL_3);
        /// [`Dilithium5`] with AES-256 in counter mode for its streams.
        Dilithium5Aes "Dilithium5-AES-R3": Round3, Aes, params(LEVEL_5);
    }
}

/// CRYSTALS-Dilithium of round 2 (2019), for existing data and for research. A seed has 96 bytes.
/// These sets are unrelated to those of the same names in [`round3`].
pub mod round2 {
    use super::schemes::round2::{MEDIUM, RECOMMENDED, Round2, VERY_HIGH, WEAK, params};
    use super::*;

    sets! {
        /// The "weak" set. **It has about 58 bits of security, and exists for study only.**
        Dilithium1 "Dilithium1-R2": Round2, Shake, params(WEAK);
        /// The "medium" set.
        Dilithium2 "Dilithium2-R2": Round2, Shake, params(MEDIUM);
        /// The "recommended" set.
        Dilithium3 "Dilithium3-R2": Round2, Shake, params(RECOMMENDED);
        /// The "very high" set.
        Dilithium4 "Dilithium4-R2": Round2, Shake, params(VERY_HIGH);
        /// [`Dilithium1`] with AES-256 in counter mode for its streams. **It has about 58 bits of
        /// security, and exists for study only.**
        Dilithium1Aes "Dilithium1-AES-R2": Round2, Aes, params(WEAK);
        /// [`Dilithium2`] with AES-256 in counter mode for its streams.
        Dilithium2Aes "Dilithium2-AES-R2": Round2, Aes, params(MEDIUM);
        /// [`Dilithium3`] with AES-256 in counter mode for its streams.
        Dilithium3Aes "Dilithium3-AES-R2": Round2, Aes, params(RECOMMENDED);
        /// [`Dilithium4`] with AES-256 in counter mode for its streams.
        Dilithium4Aes "Dilithium4-AES-R2": Round2, Aes, params(VERY_HIGH);
    }
}

/// SKCN, a research scheme with no standard.
pub mod skcn {
    use super::schemes::skcn::{ROW, params};
    use super::*;

    sets! {
        /// The scheme of Cheng, Gong and Zhao. **It is a research scheme with no standard.** It signs
        /// as its authors' code does, and verifies strictly, which theirs does not.
        Skcn "SKCN": schemes::skcn::Skcn, Shake, params(ROW);
    }
}

/// Calls the macro `$callback` with an identifier and the type of each set. For this project's own crates.
#[doc(hidden)]
#[macro_export]
macro_rules! with_all_sets {
    ($callback:ident) => {
        $callback! {
            MlDsa44 = $crate::MlDsa44,
            MlDsa65 = $crate::MlDsa65,
            MlDsa87 = $crate::MlDsa87,
            Dilithium2R3 = $crate::round3::Dilithium2,
            Dilithium3R3 = $crate::round3::Dilithium3,
            Dilithium5R3 = $crate::round3::Dilithium5,
            Dilithium2AesR3 = $crate::round3::Dilithium2Aes,
            Dilithium3AesR3 = $crate::round3::Dilithium3Aes,
            Dilithium5AesR3 = $crate::round3::Dilithium5Aes,
            Dilithium1R2 = $crate::round2::Dilithium1,
            Dilithium2R2 = $crate::round2::Dilithium2,
            Dilithium3R2 = $crate::round2::Dilithium3,
            Dilithium4R2 = $crate::round2::Dilithium4,
            Dilithium1AesR2 = $crate::round2::Dilithium1Aes,
            Dilithium2AesR2 = $crate::round2::Dilithium2Aes,
            Dilithium3AesR2 = $crate::round2::Dilithium3Aes,
            Dilithium4AesR2 = $crate::round2::Dilithium4Aes,
            Skcn = $crate::skcn::Skcn,
            MlDsa44Ipd = $crate::draft2023::MlDsa44,
            MlDsa65Ipd = $crate::draft2023::MlDsa65,
            MlDsa87Ipd = $crate::draft2023::MlDsa87,
        }
    };
}

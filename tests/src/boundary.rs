//! Signing attempts that lie on either side of a rejection test.

use lattisig_reference::{Attempt, Randomness, Rejection, Signer, norm};

use crate::m_prime;

/// An attempt that one value decides. A signer whose test is off by one signs differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    /// ‖z‖ is one below its bound: accepted.
    LargestZ,
    /// ‖z‖ is at its bound: rejected for that alone.
    ZAtBound,
    /// ‖r0‖ is one below its bound: accepted.
    LargestR0,
    /// ‖r0‖ is at its bound: rejected for that alone.
    R0AtBound,
    /// ω hints: accepted.
    MostHints,
    /// ω + 1 hints: rejected for that alone.
    OneHintTooMany,
}

impl Boundary {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::LargestZ, Self::ZAtBound, Self::LargestR0, Self::R0AtBound, Self::MostHints, Self::OneHintTooMany];

    /// The kinds that the first attempt to sign `message` deterministically is of.
    pub fn met_by(signer: &Signer, message: &[u8]) -> Vec<Self> {
        let set = signer.set;
        let mu = signer.mu(&m_prime(set, message));
        let Attempt { r0, signature, rejections, .. } = signer.attempts(&mu, Randomness::Deterministic).next().unwrap();
        let z = norm(&signature.z) - set.z_bound();
        let r0 = norm(&r0) - set.r0_bound();
        let hints = signature.h.as_flattened().iter().sum::<i64>() - set.omega as i64;
        let met = |boundary: &Self| match boundary {
            Self::LargestZ => z == -1 && rejections.is_empty(),
            Self::ZAtBound => z == 0 && rejections == [Rejection::Z],
            Self::LargestR0 => r0 == -1 && rejections.is_empty(),
            Self::R0AtBound => r0 == 0 && rejections == [Rejection::R0],
            Self::MostHints => hints == 0 && rejections.is_empty(),
            Self::OneHintTooMany => hints == 1 && rejections == [Rejection::Hints],
        };
        Self::ALL.into_iter().filter(met).collect()
    }
}

//! The five schemes. Each file holds the steps in which its scheme departs from FIPS 204 and, unless it has ML-DSA's,
//! a function from a row of numbers to [`Params`].

pub mod draft2023;
pub mod ml_dsa;
pub mod round2;
pub mod round3;
pub mod skcn;

use crate::error::Error;
#[cfg(doc)]
use crate::params::Params;
use crate::params::Row;
use crate::poly::Poly;
use crate::secret::Secret;
use crate::steps::{ChallengeCode, Steps};
use crate::streams::{Permute, Reader, Sponge};

/// `out` = H(`parts`), for inputs that are secret.
#[inline(never)]
pub fn hash(keccak: &mut impl Permute, parts: &[&[u8]], out: &mut [&mut [u8]]) {
    let mut sponge = Secret::<Sponge>::ZERO;
    sponge.absorb_last(keccak, parts);
    for out in out {
        sponge.squeeze(keccak, out);
    }
}

/// Where key generation puts what it derives from ξ.
pub struct Seeds<'a> {
    pub rho: &'a mut [u8],
    /// The seed of s1 and s2: ρ′ in FIPS 204.
    pub sigma: &'a mut [u8],
    pub key: &'a mut [u8],
}

/// The steps in which the schemes differ. A default is what most of them do.
pub trait Scheme {
    type Challenge: ChallengeCode;

    /// The buffer through which the low-memory path reads a stream of the matrix. Empty, if chunks of any
    /// length will do.
    type MatrixChunk: bytemuck::Pod;

    /// Whether M′ starts with a domain byte and a context.
    const HAS_CONTEXT: bool = false;

    /// What deterministic signing takes for rnd in H(K ‖ rnd ‖ μ). Without one, the masks' seed is K ‖ μ itself.
    const FIXED_RND: Option<&[u8]> = Some(&[]);

    fn expand_entropy(keccak: &mut impl Permute, row: &Row, xi: &[u8], seeds: Seeds<'_>);

    /// Finds more candidates for an entry of the matrix.
    #[inline]
    fn more_matrix_candidates(stream: &mut Reader<'_>) -> Result<(), Error> {
        stream.refill();
        Ok(())
    }

    /// RejNTTPoly, or its next `out.len()` values: FIPS 204, Algorithm 30.
    #[inline]
    fn sample_matrix(steps: Steps, stream: &mut Reader<'_>, out: &mut [i32]) -> Result<(), Error> {
        steps.sample(&steps.p.matrix.candidates, stream, out, Self::more_matrix_candidates)
    }

    /// RejBoundedPoly: FIPS 204, Algorithm 31.
    #[inline]
    fn sample_secret(steps: Steps, stream: &mut Reader<'_>, s: &mut Poly) {
        steps.sample_bounded(&steps.p.secrets.candidates, steps.p.row.eta, false, stream, s);
    }

    /// One polynomial of ExpandMask: FIPS 204, Algorithm 34.
    #[inline]
    fn sample_mask(steps: Steps, stream: &mut Reader<'_>, y: &mut Poly) {
        steps.sample_packed_mask(stream, y);
    }

    #[inline]
    fn pack_z(steps: Steps, z: &Poly, bytes: &mut [u8]) {
        steps.backend.pack(steps.p.codes.z, &**z, bytes);
    }

    #[inline]
    fn unpack_z(steps: Steps, bytes: &[u8], z: &mut Poly) {
        steps.backend.unpack(steps.p.codes.z, bytes, &mut **z);
    }
}

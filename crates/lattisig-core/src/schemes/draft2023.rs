//! The initial public draft of FIPS 204, of August 2023. It has ML-DSA's numbers and layouts, and departs in three
//! steps: ξ is expanded as in round 3.1, M′ is the message alone, and only 32 bytes of c̃ seed the challenge.

use super::ml_dsa::MlDsa;
use super::round3::Round3;
use super::{Scheme, Seeds};
use crate::params::Row;
use crate::steps::Hashed;
use crate::streams::Permute;

pub enum Draft2023 {}

impl Scheme for Draft2023 {
    type Challenge = Hashed<32>;
    type MatrixChunk = [u8; 0];

    const FIXED_RND: Option<&[u8]> = MlDsa::FIXED_RND;

    #[inline]
    fn expand_entropy(keccak: &mut impl Permute, row: &Row, xi: &[u8], seeds: Seeds<'_>) {
        Round3::expand_entropy(keccak, row, xi, seeds);
    }
}

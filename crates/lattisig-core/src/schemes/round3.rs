//! CRYSTALS-Dilithium, version 3.1: ML-DSA with shorter hashes, and without its domain separation.

use super::{Scheme, Seeds, hash, ml_dsa};
use crate::params::{Params, PrivateLayout, Row};
use crate::steps::Hashed;
use crate::streams::Permute;

pub const fn params(row: Row) -> Params {
    let p = ml_dsa::params(row, 128);
    Params { private: PrivateLayout::new(&row, &p.codes, 32), ..p }
}

pub enum Round3 {}

impl Scheme for Round3 {
    type Challenge = Hashed;
    type MatrixChunk = [u8; 0];

    #[inline]
    fn expand_entropy(keccak: &mut impl Permute, _: &Row, xi: &[u8], seeds: Seeds<'_>) {
        hash(keccak, &[xi], &mut [seeds.rho, seeds.sigma, seeds.key]);
    }
}

//! CRYSTALS-Dilithium, round 2, as its authors' code computes it.

use super::ml_dsa::{self, Q};
use super::{Scheme, Seeds};
use crate::backend::{Candidates, Rounding};
use crate::params::{Codes, Params, PrivateLayout, PublicLayout, Row, Sampler, SignatureLayout};
use crate::poly::Poly;
use crate::steps::{Bitmap, Steps};
use crate::streams::{Permute, Reader, SHAKE128, SHAKE256, StreamKind};

const fn row(k: usize, eta: i32, beta: i32, omega: usize) -> Row {
    Row { k, l: k - 1, eta, tau: 60, beta, gamma1: (Q - 1) / 16, gamma2: (Q - 1) / 32, omega }
}

pub const WEAK: Row = row(3, 7, 375, 64);
pub const MEDIUM: Row = row(4, 6, 325, 80);
pub const RECOMMENDED: Row = row(5, 5, 275, 96);
pub const VERY_HIGH: Row = row(6, 3, 175, 120);

pub const fn params(row: Row) -> Params {
    let rounding = Rounding::new(Q, row.gamma2, 14);
    let codes = Codes::new(&row, &rounding, row.gamma1 - 1);
    let mut secrets = Sampler {
        // A block has 336 candidates, of which η = 5 keeps only 231 on average.
        stream: StreamKind {
            rate: SHAKE128,
            nonce_len: 2,
            chunk: if row.eta == 5 { 224 } else { SHAKE128 },
            secret: true,
        },
        candidates: Candidates::new(4, codes.secret.bits, 2 * row.eta + 1),
    };
    // With η = 3, the candidates of a byte are its lowest and its highest three bits.
    secrets.candidates.odd_skip = 4 - codes.secret.bits;
    Params {
        rounding,
        codes,
        entropy_len: 96,
        secret_seed_len: 32,
        mu_len: 48,
        mask_seed_len: 48,
        secrets,
        masks: Sampler {
            stream: StreamKind { rate: SHAKE256, nonce_len: 2, chunk: 5 * SHAKE256, secret: true },
            candidates: Candidates::new(20, 20, 2 * row.gamma1 - 1),
        },
        public: PublicLayout::new(&row, &codes),
        private: PrivateLayout::new(&row, &codes, 48),
        signature: SignatureLayout::challenge_last(&row, &codes, Bitmap::LEN),
        ..ml_dsa::params(row, 0)
    }
}

pub enum Round2 {}

impl Scheme for Round2 {
    type Challenge = Bitmap;
    type MatrixChunk = [u8; 0];

    /// The 96 bytes are used as they are.
    #[inline]
    fn expand_entropy(_: &mut impl Permute, _: &Row, xi: &[u8], seeds: Seeds<'_>) {
        for (seed, bytes) in [seeds.rho, seeds.sigma, seeds.key].into_iter().zip(xi.as_chunks::<32>().0) {
            seed.copy_from_slice(bytes);
        }
    }

    #[inline]
    fn sample_mask(steps: Steps, stream: &mut Reader<'_>, y: &mut Poly) {
        steps.sample_bounded(&steps.p.masks.candidates, steps.p.row.gamma1 - 1, false, stream, y);
    }
}

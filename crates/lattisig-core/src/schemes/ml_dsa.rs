//! ML-DSA: FIPS 204.

use super::{Scheme, Seeds, hash};
use crate::backend::{Candidates, Ring, Rounding};
use crate::params::{Codes, Params, PrivateLayout, PublicLayout, Row, Sampler, SignatureLayout};
use crate::steps::Hashed;
use crate::streams::{Nonces, Permute, SHAKE128, SHAKE256, StreamKind};

pub const Q: i32 = 8_380_417;
static RING: Ring = Ring::new(Q, 1753);

// Table 1.
pub const LEVEL_2: Row =
    Row { k: 4, l: 4, eta: 2, tau: 39, beta: 78, gamma1: 1 << 17, gamma2: (Q - 1) / 88, omega: 80 };
pub const LEVEL_3: Row =
    Row { k: 6, l: 5, eta: 4, tau: 49, beta: 196, gamma1: 1 << 19, gamma2: (Q - 1) / 32, omega: 55 };
pub const LEVEL_5: Row =
    Row { k: 8, l: 7, eta: 2, tau: 60, beta: 120, gamma1: 1 << 19, gamma2: (Q - 1) / 32, omega: 75 };

/// The stream for Â. A chunk has 264 candidates, each accepted with probability 0.999.
pub const MATRIX: Sampler = Sampler {
    stream: StreamKind { rate: SHAKE128, nonce_len: 2, chunk: 264 * 3, secret: false },
    candidates: Candidates::new(24, 23, Q),
};

/// `lambda` is the collision strength of c̃, in bits.
pub const fn params(row: Row, lambda: usize) -> Params {
    let rounding = Rounding::new(Q, row.gamma2, 13);
    let codes = Codes::new(&row, &rounding, row.gamma1);
    let stream = StreamKind { rate: SHAKE256, nonce_len: 2, chunk: 2 * SHAKE256, secret: true };
    Params {
        row,
        ring: &RING,
        rounding,
        codes,
        entropy_len: 32,
        secret_seed_len: 64,
        mu_len: 64,
        mask_seed_len: 64,
        matrix: MATRIX,
        matrix_nonces: Nonces { rows: row.k as u16, columns: row.l as u16, row_step: 256, column_step: 1 },
        secrets: Sampler { stream, candidates: Candidates::new(4, 4, if row.eta == 2 { 15 } else { 9 }) },
        masks: Sampler {
            stream: StreamKind { chunk: codes.z.poly_len(), ..stream },
            candidates: Candidates::new(codes.z.bits, codes.z.bits, 1 << codes.z.bits),
        },
        public: PublicLayout::new(&row, &codes),
        private: PrivateLayout::new(&row, &codes, 64),
        signature: SignatureLayout::challenge_first(&row, &codes, lambda / 4),
    }
}

pub enum MlDsa {}

impl Scheme for MlDsa {
    type Challenge = Hashed;
    type MatrixChunk = [u8; 0];

    const HAS_CONTEXT: bool = true;

    /// Algorithm 2, line 5.
    const FIXED_RND: Option<&[u8]> = Some(&[0; 32]);

    /// Algorithm 6, line 1.
    #[inline]
    fn expand_entropy(keccak: &mut impl Permute, row: &Row, xi: &[u8], seeds: Seeds<'_>) {
        let dimensions = [row.k as u8, row.l as u8];
        hash(keccak, &[xi, &dimensions], &mut [seeds.rho, seeds.sigma, seeds.key]);
    }
}

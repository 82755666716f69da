//! SKCN (Cheng, Gong and Zhao), as its authors' code signs. Verification is strict, unlike theirs.
//!
//! Its rounding, Con, takes r1 = ⌊8r/q⌉ mod 8 and r0 = 8r mod± q. As q = 8·2γ2 + 1, that r1 is the r1
//! of Decompose, and that r0 is 8·r0′ − r1 for Decompose's r0′, so both share their kernels.

use super::{Scheme, Seeds, hash};
use crate::backend::{Candidates, N, Ring, Rounding};
use crate::error::Error;
use crate::params::{Codes, Field, Params, PrivateLayout, PublicLayout, Row, SEED_LEN, Sampler, SignatureLayout};
use crate::poly::Poly;
use crate::steps::{Bitmap, Steps};
use crate::streams::{Nonces, Permute, Reader, SHAKE128, SHAKE256, StreamKind};

const Q: i32 = 1_952_257;
static RING: Ring = Ring::new(Q, 7543);

pub const ROW: Row =
    Row { k: 5, l: 4, eta: 2, tau: 60, beta: 118, gamma1: (Q - 1) / 8, gamma2: (Q - 1) / 16, omega: 96 };

/// An entry of the matrix comes from the first 279 three-byte words of its stream, and no others.
const MATRIX_CHUNK: usize = 279 * 3;
/// The candidates of the second pass over those words.
const SECOND_PASS: usize = 34;
/// z is stored as this minus z.
const Z_TOP: i32 = ROW.gamma1 - ROW.beta;

pub const fn params(row: Row) -> Params {
    let mut rounding = Rounding::new(Q, row.gamma2, 13);
    (rounding.lowest, rounding.low_scale) = (1, 3);
    let codes = Codes::new(&row, &rounding, Z_TOP);

    let rho = Field::START.then(SEED_LEN);
    let key = rho.then(SEED_LEN);
    let s1 = key.then_polys(row.l, codes.secret);
    let s2 = s1.then_polys(row.k, codes.secret);
    let tr = s2.then(48);

    Params {
        row,
        ring: &RING,
        rounding,
        codes,
        entropy_len: 32,
        secret_seed_len: 32,
        mu_len: 48,
        mask_seed_len: SEED_LEN + 48,
        matrix: Sampler {
            stream: StreamKind { rate: SHAKE128, nonce_len: 1, chunk: MATRIX_CHUNK, secret: false },
            candidates: Candidates::new(24, 21, Q),
        },
        matrix_nonces: Nonces { rows: row.k as u16, columns: row.l as u16, row_step: 1, column_step: 16 },
        secrets: Sampler {
            stream: StreamKind { rate: SHAKE256, nonce_len: 1, chunk: 2 * SHAKE256, secret: true },
            candidates: Candidates::new(4, 4, 15),
        },
        masks: Sampler {
            stream: StreamKind { rate: SHAKE256, nonce_len: 2, chunk: 326 * 20 / 8, secret: true },
            candidates: Candidates::new(20, 20, 2 * (2 * row.gamma1 - 1)),
        },
        public: PublicLayout::new(&row, &codes),
        private: PrivateLayout { rho, key, s1, s2, tr, t0: tr.then_polys(row.k, codes.t0) },
        signature: SignatureLayout::challenge_last(&row, &codes, Bitmap::LEN),
    }
}

pub enum Skcn {}

impl Scheme for Skcn {
    type Challenge = Bitmap;
    type MatrixChunk = [u8; MATRIX_CHUNK];

    const FIXED_RND: Option<&[u8]> = None;

    #[inline]
    fn expand_entropy(keccak: &mut impl Permute, _: &Row, xi: &[u8], seeds: Seeds<'_>) {
        hash(keccak, &[xi], &mut [seeds.sigma, seeds.rho, seeds.key]);
    }

    /// The second pass joins the unused top three bits of each seven words. There is no third: the
    /// authors' code leaves the rest uninitialised, for one key in 2³².⁷.
    fn more_matrix_candidates(stream: &mut Reader<'_>) -> Result<(), Error> {
        let mut result = Err(Error::UnusableMatrixSeed);
        stream.reread(|chunk| {
            let Ok(words) = <&mut [[u8; 3]; MATRIX_CHUNK / 3]>::try_from(chunk.as_chunks_mut().0) else { return 0 };
            for g in 0..SECOND_PASS {
                let candidate = (0..7).fold(0, |sum, m| sum | u32::from(words[7 * g + m][2] >> 5) << (3 * m));
                let [bytes @ .., _] = candidate.to_le_bytes();
                words[g] = bytes;
            }
            result = Ok(());
            3 * SECOND_PASS
        });
        result
    }

    /// (t mod 5) − 2, where ML-DSA has 2 − (t mod 5).
    #[inline]
    fn sample_secret(steps: Steps, stream: &mut Reader<'_>, s: &mut Poly) {
        steps.sample_bounded(&steps.p.secrets.candidates, ROW.eta, true, stream, s);
    }

    #[inline]
    fn sample_mask(steps: Steps, stream: &mut Reader<'_>, y: &mut Poly) {
        steps.sample_bounded(&steps.p.masks.candidates, ROW.gamma1 - 1, false, stream, y);
    }

    /// Each 8 values are stored as their high 16 bits, then their low 3, all big-endian.
    fn pack_z(_: Steps, z: &Poly, bytes: &mut [u8]) {
        // A known length spares the division by 19.
        let Some(bytes) = bytes.first_chunk_mut::<{ 19 * N / 8 }>() else { return };
        for (z, bytes) in z.as_chunks::<8>().0.iter().zip(bytes.as_chunks_mut::<19>().0) {
            let mut low = 0;
            for (&z, high) in z.iter().zip(bytes.as_chunks_mut().0) {
                *high = (((Z_TOP - z) >> 3) as u16).to_be_bytes();
                low = low << 3 | (Z_TOP - z) & 7;
            }
            [_, bytes[16], bytes[17], bytes[18]] = low.to_be_bytes();
        }
    }

    fn unpack_z(_: Steps, bytes: &[u8], z: &mut Poly) {
        for (z, bytes) in z.as_chunks_mut::<8>().0.iter_mut().zip(bytes.as_chunks::<19>().0) {
            let low = i32::from_be_bytes([0, bytes[16], bytes[17], bytes[18]]);
            for (i, (z, &high)) in z.iter_mut().zip(bytes.as_chunks().0).enumerate() {
                *z = Z_TOP - (i32::from(u16::from_be_bytes(high)) << 3 | low >> (21 - 3 * i) & 7);
            }
        }
    }
}

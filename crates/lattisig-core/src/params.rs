//! The numbers of a parameter set, and the byte layouts that follow from them.

use crate::backend::{Candidates, Code, N, Ring, Rounding};
use crate::streams::{Nonces, StreamKind};

/// The length of ρ and of K.
pub const SEED_LEN: usize = 32;
/// The longest tr, μ or secret seed.
pub const MAX_HASH_LEN: usize = 64;
/// The longest mask seed: SKCN's K ‖ μ.
pub const MAX_MASK_SEED_LEN: usize = 80;
/// The longest packed polynomial of w1.
pub const MAX_W1_LEN: usize = 6 * N / 8;
/// The most non-zero coefficients of a challenge.
pub const MAX_TAU: usize = 60;

/// A row of FIPS 204, Table 1, or of its counterpart in another scheme.
#[derive(Clone, Copy)]
pub struct Row {
    pub k: usize,
    pub l: usize,
    pub eta: i32,
    pub tau: usize,
    pub beta: i32,
    pub gamma1: i32,
    pub gamma2: i32,
    pub omega: usize,
}

/// Everything that the steps need to know of a set.
#[derive(Clone, Copy)]
pub struct Params {
    pub row: Row,
    pub ring: &'static Ring,
    pub rounding: Rounding,
    pub codes: Codes,

    /// The lengths of ξ, of the seed of s1 and s2, of μ, and of the seed of the masks.
    pub entropy_len: usize,
    pub secret_seed_len: usize,
    pub mu_len: usize,
    pub mask_seed_len: usize,

    pub matrix: Sampler,
    pub matrix_nonces: Nonces,
    pub secrets: Sampler,
    pub masks: Sampler,

    pub public: PublicLayout,
    pub private: PrivateLayout,
    pub signature: SignatureLayout,
}

#[derive(Clone, Copy)]
pub struct Sampler {
    pub stream: StreamKind,
    pub candidates: Candidates,
}

/// How each kind of polynomial is packed.
#[derive(Clone, Copy)]
pub struct Codes {
    pub secret: Code,
    pub t0: Code,
    pub t1: Code,
    pub w1: Code,
    pub z: Code,
}

impl Codes {
    /// FIPS 204, section 7.2, with z stored as `z_top` − z.
    pub const fn new(row: &Row, rounding: &Rounding, z_top: i32) -> Self {
        let d = rounding.d;
        Self {
            secret: Code::below(row.eta, bit_length(2 * row.eta)),
            t0: Code::below(1 << (d - 1), d),
            t1: Code::plain(bit_length(rounding.q - 1) - d),
            w1: Code::plain(bit_length(rounding.buckets - 1)),
            z: Code::below(z_top, bit_length(2 * z_top - 1)),
        }
    }
}

const fn bit_length(value: i32) -> u32 {
    value.ilog2() + 1
}

/// `count` items of `size` bytes within a key or signature.
#[derive(Clone, Copy)]
pub struct Field {
    start: usize,
    size: usize,
    count: usize,
}

// The accessors take a key or signature of the right length. They have no path to a panic, which
// would bring formatting code into firmware.
impl Field {
    /// The empty field before the first.
    pub const START: Self = Self { start: 0, size: 0, count: 0 };

    /// The `len` bytes that follow this field.
    pub const fn then(self, len: usize) -> Self {
        Self { start: self.end(), size: len, count: 1 }
    }

    /// The `count` polynomials that follow this field.
    pub const fn then_polys(self, count: usize, code: Code) -> Self {
        Self { start: self.end(), size: code.poly_len(), count }
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.size * self.count
    }

    #[inline]
    pub const fn end(self) -> usize {
        self.start + self.len()
    }

    /// Polynomial `i` of this field.
    #[inline]
    pub const fn poly(self, i: usize) -> Self {
        debug_assert!(i < self.count);
        Self { start: self.start + i * self.size, size: self.size, count: 1 }
    }

    #[inline]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        debug_assert!(self.end() <= bytes.len());
        bytes.get(self.start..self.end()).unwrap_or_default()
    }

    #[inline]
    pub fn of_mut(self, bytes: &mut [u8]) -> &mut [u8] {
        debug_assert!(self.end() <= bytes.len());
        bytes.get_mut(self.start..self.end()).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub struct PublicLayout {
    pub rho: Field,
    pub t1: Field,
}

impl PublicLayout {
    /// FIPS 204, Algorithm 22.
    pub const fn new(row: &Row, codes: &Codes) -> Self {
        let rho = Field::START.then(SEED_LEN);
        Self { rho, t1: rho.then_polys(row.k, codes.t1) }
    }

    pub const fn len(&self) -> usize {
        self.t1.end()
    }
}

#[derive(Clone, Copy)]
pub struct PrivateLayout {
    pub rho: Field,
    pub key: Field,
    pub tr: Field,
    pub s1: Field,
    pub s2: Field,
    /// Last in every scheme.
    pub t0: Field,
}

impl PrivateLayout {
    /// FIPS 204, Algorithm 24.
    pub const fn new(row: &Row, codes: &Codes, tr_len: usize) -> Self {
        let rho = Field::START.then(SEED_LEN);
        let key = rho.then(SEED_LEN);
        let tr = key.then(tr_len);
        let s1 = tr.then_polys(row.l, codes.secret);
        let s2 = s1.then_polys(row.k, codes.secret);
        Self { rho, key, tr, s1, s2, t0: s2.then_polys(row.k, codes.t0) }
    }

    /// Polynomial `n` of s1 ‖ s2, which is also the nonce of its stream.
    #[inline]
    pub const fn secret(&self, n: usize) -> Field {
        if n < self.s1.count { self.s1.poly(n) } else { self.s2.poly(n - self.s1.count) }
    }

    pub const fn len(&self) -> usize {
        self.t0.end()
    }
}

#[derive(Clone, Copy)]
pub struct SignatureLayout {
    /// c̃, or c itself.
    pub challenge: Field,
    pub z: Field,
    pub hint: Field,
}

impl SignatureLayout {
    /// c̃ ‖ z ‖ h: FIPS 204, Algorithm 26.
    pub const fn challenge_first(row: &Row, codes: &Codes, challenge_len: usize) -> Self {
        let challenge = Field::START.then(challenge_len);
        let z = challenge.then_polys(row.l, codes.z);
        Self { challenge, z, hint: z.then(row.omega + row.k) }
    }

    /// z ‖ h ‖ c.
    pub const fn challenge_last(row: &Row, codes: &Codes, challenge_len: usize) -> Self {
        let z = Field::START.then_polys(row.l, codes.z);
        let hint = z.then(row.omega + row.k);
        Self { challenge: hint.then(challenge_len), z, hint }
    }

    pub const fn len(&self) -> usize {
        self.challenge.len() + self.z.len() + self.hint.len()
    }
}

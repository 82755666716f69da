//! c̃ = H(μ ‖ w1Encode(w1)), for one attempt or one signature.

use crate::poly::Poly;
use crate::steps::Steps;
use crate::streams::{Input, Permute, Sponge};

/// ML-DSA-87's, the longest.
pub const MAX_WHOLE_W1_LEN: usize = 1024;

/// The hash, and the rows of w1 that wait until it can share its permutations with other hashes.
#[derive(Clone, Copy)]
pub struct Commitment {
    pub hash: Sponge,
    waiting: [u8; MAX_WHOLE_W1_LEN],
    len: usize,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl bytemuck::Zeroable for Commitment {}

impl Commitment {
    #[inline]
    pub fn start(&mut self, mu: &[u8]) {
        (self.hash, self.len) = (Sponge::H, 0);
        // μ is shorter than a block.
        self.hash.absorb_block(mu);
    }

    /// Appends w1Encode(`w1`) for one row: FIPS 204, Algorithm 28.
    #[inline]
    pub fn append(&mut self, steps: Steps, w1: &Poly) {
        let code = steps.p.codes.w1;
        steps.backend.pack(code, &**w1, &mut self.waiting[self.len..][..code.poly_len()]);
        self.len += code.poly_len();
    }

    /// Absorbs the rows so far.
    #[inline]
    pub(super) fn catch_up(&mut self, engine: &mut impl Permute) {
        self.hash.absorb(engine, &self.waiting[..self.len]);
        self.len = 0;
    }

    /// What is left to hash after the last row.
    #[inline]
    pub fn rest(&mut self) -> Input<'_> {
        Input::new(&mut self.hash, [&self.waiting[..self.len]])
    }
}

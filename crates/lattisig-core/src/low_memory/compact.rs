//! A polynomial in three bytes a coefficient (Bos, Renes and Sprenkels, "Dilithium for Memory
//! Constrained Devices", 2022), which accumulates products as the matrix streams by.

use core::hint::black_box;

use crate::backend::{Backend, Candidates, N, Ring};
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::steps::Steps;
use crate::streams::{Permute, Xof};
use crate::{Error, ParameterSet};

/// Values in (−q, q). Sums of products carry the factor 2⁻³² that [`Self::invert`] removes.
#[derive(Clone, Copy)]
pub struct Compact {
    low: [u16; N],
    high: [i8; N],
}

#[allow(unsafe_code)]
// SAFETY: both fields are arrays of integers.
unsafe impl bytemuck::Zeroable for Compact {}

// The loops are never inlined: unrolled, they would spill into frames that stay on the stack.
impl Compact {
    pub const ZERO: Self = bytemuck::zeroed();

    #[inline(always)]
    fn get(&self, i: usize) -> i32 {
        i32::from(self.high[i % N]) << 16 | i32::from(self.low[i % N])
    }

    #[inline(always)]
    fn set(&mut self, i: usize, value: i32) {
        (self.high[i % N], self.low[i % N]) = ((value >> 16) as i8, value as u16);
    }

    /// Copies out the values from `start` on.
    #[inline(never)]
    pub fn read(&self, start: usize, out: &mut [i32]) {
        for (i, out) in out.iter_mut().enumerate() {
            *out = self.get(start + i);
        }
    }

    #[inline(never)]
    pub fn write(&mut self, start: usize, values: &[i32]) {
        for (i, &value) in values.iter().enumerate() {
            self.set(start + i, value);
        }
    }

    /// Becomes the first factor of a product.
    #[inline(never)]
    pub fn set_factor(&mut self, ring: &Ring, a: &NttPoly) {
        let multiply_add = ring.multiply_add();
        for (i, &a) in a.entries().iter().enumerate() {
            self.set(i, multiply_add(a, 0, 0));
        }
    }

    /// Turns the first factor into its product with `b`.
    #[inline(never)]
    pub fn multiply(&mut self, ring: &Ring, b: &NttPoly) {
        let multiply_add = ring.multiply_add();
        for (i, &b) in b.entries().iter().enumerate() {
            self.set(i, multiply_add(0, self.get(i), b));
        }
    }

    /// Adds Â\[i\]\[j\] ∘ `b`, without ever holding that entry of the matrix.
    #[inline(never)]
    pub fn add_matrix_product<P: ParameterSet>(
        &mut self,
        keccak: &mut impl Permute,
        rho: &[u8],
        i: usize,
        j: usize,
        b: &NttPoly,
    ) -> Result<(), Error> {
        let (p, ring) = (P::PARAMS, P::PARAMS.ring);
        let mut chunk: super::MatrixChunk<P> = bytemuck::zeroed();
        P::Xof::read_one(
            keccak,
            &p.matrix.stream,
            rho,
            p.matrix_nonces.at(i, j),
            bytemuck::must_cast_slice_mut(core::slice::from_mut(&mut chunk)),
            |stream| {
                let mut done = 0;
                loop {
                    done = self.add_products(ring, &p.matrix.candidates, stream.unread(), b, done);
                    if done == N {
                        return Ok(());
                    }
                    P::Scheme::more_matrix_candidates(stream)?;
                }
            },
        )
    }

    /// FIPS 204, Algorithm 30, from entry `n` on, with each entry multiplied as soon as it is accepted.
    /// Returns the next `n`.
    #[inline(never)]
    fn add_products(&mut self, ring: &Ring, rule: &Candidates, bytes: &[u8], b: &NttPoly, mut n: usize) -> usize {
        // A known limit would be built again for each candidate.
        let (mask, limit, multiply_add) = ((1 << rule.bits) - 1, black_box(rule.limit), ring.multiply_add());
        let mut rest = bytes;
        while let Some((&[low, middle, high], later)) = rest.split_first_chunk()
            && let Some(&b) = b.entries().get(n)
        {
            let a = (i32::from(u16::from_le_bytes([low, middle])) | i32::from(high) << 16) & mask;
            if a < limit {
                // Bringing the sum so far into the reduction keeps it within (−q, q).
                self.set(n, multiply_add(self.get(n), a, b));
                n += 1;
            }
            rest = later;
        }
        n
    }

    /// `out` = NTT⁻¹ of the sum, in [0, q).
    pub fn invert(&self, steps: Steps, out: &mut Poly) {
        self.read(0, &mut **out);
        Backend::PORTABLE.inverse_ntt(steps.p.ring, out);
    }
}

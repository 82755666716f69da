//! A Montgomery NTT. The reference divides in every butterfly, which would hide all other costs
//! from a timing.

use lattisig_reference::{Poly, Set};
use std::array::from_fn;

pub struct Ntt {
    q: i64,
    /// q⁻¹ mod 2^32.
    q_inverse: i32,
    /// ζ^brv(m)·2^32, centred.
    zetas: Poly,
    /// 2^64/256, centred: undoes the inverse transform's factor and the reduction of a product.
    scale: i64,
}

impl Ntt {
    pub fn new(set: &Set) -> Self {
        let q = set.q;
        let centred = |x: i64| (x + q / 2) % q - q / 2;
        let mut zetas = [0; 256];
        let mut power = (1 << 32) % q;
        for exponent in 0..=255u8 {
            zetas[usize::from(exponent.reverse_bits())] = centred(power);
            power = power * set.zeta % q;
        }
        // The odd numbers mod 2^32 form a group of order 2^31.
        let q_inverse = (q as i32).wrapping_pow((1 << 31) - 1);
        Self { q, q_inverse, zetas, scale: centred(1 << 56) }
    }

    /// a·2^−32 mod q, at most q/2 + |a|/2^32 in size.
    fn reduce(&self, a: i64) -> i64 {
        (a - i64::from((a as i32).wrapping_mul(self.q_inverse)) * self.q) >> 32
    }

    /// Takes ‖a‖∞ < q and leaves ‖a‖∞ < 6q.
    pub fn forward(&self, a: &Poly) -> Poly {
        let mut a = *a;
        for layer in 0..8 {
            let len = 128 >> layer;
            for (block, zeta) in a.chunks_exact_mut(2 * len).zip(&self.zetas[1 << layer..]) {
                let (low, high) = block.split_at_mut(len);
                for (low, high) in low.iter_mut().zip(high) {
                    let t = self.reduce(zeta * *high);
                    (*low, *high) = (*low + t, *low - t);
                }
            }
        }
        a
    }

    /// NTT⁻¹(Σ â ∘ b̂), below 3q/4 in size. So a result that is small mod q comes out centred.
    pub fn dot(&self, a_hat: &[Poly], b_hat: &[Poly]) -> Poly {
        let sum = |n: usize| a_hat.iter().zip(b_hat).map(|(a, b)| a[n] * b[n]).sum();
        let mut w: Poly = from_fn(|n| self.reduce(sum(n)));
        for layer in (0..8).rev() {
            let len = 128 >> layer;
            let zetas = self.zetas[..2 << layer].iter().rev();
            for (block, zeta) in w.chunks_exact_mut(2 * len).zip(zetas) {
                let (low, high) = block.split_at_mut(len);
                for (low, high) in low.iter_mut().zip(high) {
                    (*low, *high) = (*low + *high, self.reduce(zeta * (*high - *low)));
                }
            }
        }
        w.map(|x| self.reduce(self.scale * x))
    }
}

//! Arithmetic in Z_q[X]/(X^256 + 1).

use crate::Set;
use std::array::from_fn;

/// The coefficients of a polynomial, or the entries of its NTT.
pub type Poly = [i64; 256];

/// The rows of Â.
pub type Matrix = Vec<Vec<Poly>>;

/// The infinity norm of a vector of centred coefficients.
pub fn norm(v: &[Poly]) -> i64 {
    v.as_flattened().iter().map(|x| x.abs()).max().unwrap_or(0)
}

/// r mod± a, in (−a/2, a/2].
pub(crate) fn centred(r: i64, a: i64) -> i64 {
    let r = r.rem_euclid(a);
    if r > a / 2 { r - a } else { r }
}

/// Applies `f` to each coefficient.
pub(crate) fn map(v: &[Poly], f: impl Fn(i64) -> i64) -> Vec<Poly> {
    v.iter().map(|a| a.map(&f)).collect()
}

/// Applies `f` to each pair of coefficients.
pub(crate) fn zip(u: &[Poly], v: &[Poly], f: impl Fn(i64, i64) -> i64) -> Vec<Poly> {
    assert_eq!(u.len(), v.len());
    u.iter().zip(v).map(|(a, b)| from_fn(|i| f(a[i], b[i]))).collect()
}

impl Set {
    /// Appendix B: entry m is ζ^brv(m).
    fn zetas(&self) -> Poly {
        let mut zetas = [0; 256];
        let mut power = 1;
        for exponent in 0..=255u8 {
            zetas[usize::from(exponent.reverse_bits())] = power;
            power = power * self.zeta % self.q;
        }
        zetas
    }

    /// Algorithm 41. Entry i is a(ζ^(2·brv(i) + 1)), in [0, q).
    pub fn ntt(&self, a: &Poly) -> Poly {
        let (q, zetas) = (self.q, self.zetas());
        let mut w = a.map(|x| x.rem_euclid(q));
        let mut m = 0;
        for len in [128, 64, 32, 16, 8, 4, 2, 1] {
            for start in (0..256).step_by(2 * len) {
                m += 1;
                for j in start..start + len {
                    let t = zetas[m] * w[j + len] % q;
                    w[j + len] = (w[j] - t).rem_euclid(q);
                    w[j] = (w[j] + t) % q;
                }
            }
        }
        w
    }

    /// Algorithm 42. The coefficients are in [0, q).
    pub fn inverse_ntt(&self, a_hat: &Poly) -> Poly {
        let (q, zetas) = (self.q, self.zetas());
        let mut w = a_hat.map(|x| x.rem_euclid(q));
        let mut m = 256;
        for len in [1, 2, 4, 8, 16, 32, 64, 128] {
            for start in (0..256).step_by(2 * len) {
                m -= 1;
                for j in start..start + len {
                    let t = w[j];
                    w[j] = (t + w[j + len]) % q;
                    w[j + len] = (-zetas[m] * (t - w[j + len])).rem_euclid(q);
                }
            }
        }
        // 256 divides q − 1, so this is the inverse of 256.
        let f = q - (q - 1) / 256;
        w.map(|x| f * x % q)
    }

    /// The schoolbook product, in [0, q).
    pub fn multiply(&self, a: &Poly, b: &Poly) -> Poly {
        let [a, b] = [a, b].map(|p| p.map(|x| x.rem_euclid(self.q)));
        let mut product = [0; 256];
        for i in 0..256 {
            for j in 0..256 {
                let sign = if i + j < 256 { 1 } else { -1 };
                product[(i + j) % 256] += sign * a[i] * b[j];
            }
        }
        product.map(|x| x.rem_euclid(self.q))
    }

    /// The NTT of each polynomial.
    pub fn ntt_vector(&self, v: &[Poly]) -> Vec<Poly> {
        v.iter().map(|a| self.ntt(a)).collect()
    }

    /// NTT⁻¹(Â ∘ v̂), in [0, q).
    pub fn matrix_product(&self, a_hat: &Matrix, v_hat: &[Poly]) -> Vec<Poly> {
        let dot = |row: &[Poly]| from_fn(|n| row.iter().zip(v_hat).map(|(a, v)| a[n] * v[n]).sum());
        a_hat.iter().map(|row| self.inverse_ntt(&dot(row))).collect()
    }

    /// NTT⁻¹(ĉ ∘ v̂), centred.
    pub fn scalar_product(&self, c_hat: &Poly, v_hat: &[Poly]) -> Vec<Poly> {
        let product = |v: &Poly| self.inverse_ntt(&from_fn(|n| c_hat[n] * v[n]));
        v_hat.iter().map(|v| product(v).map(|x| centred(x, self.q))).collect()
    }
}

//! The constants of Z_q\[X\]/(X²⁵⁶ + 1), all computed at compile time from q and ζ.

use super::N;
use super::native::Twiddles;

pub struct Ring {
    pub q: i32,
    /// q⁻¹ mod 2³².
    pub(super) q_inverse: i32,
    /// 2³² mod± q: Montgomery's form of 1.
    pub one: i32,
    /// 2³²/256 in Montgomery's form: the last factor of the inverse transform.
    pub(crate) scale: i32,
    /// ζ^brv(i) in Montgomery's form, in [0, q).
    pub(crate) zetas: [i32; N],
    #[allow(dead_code, reason = "not every target has a vector backend")]
    pub(crate) twiddles: Twiddles,
}

impl Ring {
    /// Takes a prime q < 2²³ and a primitive 512th root of unity.
    pub const fn new(q: i32, zeta: i32) -> Self {
        let mut plain = [0; N];
        let mut zetas = [0; N];
        let mut power = 1;
        let mut i = 0;
        while i < N {
            let index = (i as u8).reverse_bits() as usize;
            plain[index] = power;
            zetas[index] = ((power as i64) << 32).rem_euclid(q as i64) as i32;
            power = centred(power as i64 * zeta as i64, q);
            i += 1;
        }
        assert!(power == -1 && q < 1 << 23);

        // Newton's iteration doubles the number of correct low bits.
        let mut q_inverse = q;
        while q_inverse.wrapping_mul(q) != 1 {
            q_inverse = q_inverse.wrapping_mul(2i32.wrapping_sub(q.wrapping_mul(q_inverse)));
        }

        Self {
            q,
            q_inverse,
            one: centred(1 << 32, q),
            scale: ((1 << 56) % q as i64) as i32,
            zetas,
            twiddles: Twiddles::new(q, &plain),
        }
    }

    /// FIPS 204, Algorithm 49: a·2⁻³² mod q, of size at most |a|/2³² + q/2.
    #[inline(always)]
    pub fn reduce(&self, a: i64) -> i32 {
        let multiple = (a as i32).wrapping_mul(self.q_inverse);
        ((a - i64::from(multiple) * i64::from(self.q)) >> 32) as i32
    }

    /// For a loop: the function from (sum, a, b) to sum + a·b·2⁻³² mod q, of size at most |a·b|/2³² + |sum|/2¹⁰ + q/2.
    #[inline(always)]
    pub fn multiply_add(&self) -> impl Fn(i32, i32, i32) -> i32 {
        // Knowing these, the compiler would build each again for every call.
        let [q, inverse, one] = core::hint::black_box([self.q, self.q_inverse.wrapping_neg(), self.one]);
        move |sum, a, b| {
            let wide = i64::from(sum) * i64::from(one) + i64::from(a) * i64::from(b);
            ((wide + i64::from((wide as i32).wrapping_mul(inverse)) * i64::from(q)) >> 32) as i32
        }
    }
}

/// a mod± q. It divides, so it is for constants only.
pub(super) const fn centred(a: i64, q: i32) -> i32 {
    let r = a.rem_euclid(q as i64) as i32;
    if r > q / 2 { r - q } else { r }
}

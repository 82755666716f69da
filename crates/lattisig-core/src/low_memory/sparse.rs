//! The product of c with a packed secret, as a sum of τ rotations.
//!
//! The secret is taken one signed hexadecimal digit at a time. Digits are stored as bytes, so that one addition of
//! words serves four coefficients. Addresses depend only on c, which is public.

use crate::backend::{Backend, Code, N};
use crate::poly::Poly;
use crate::secret::Secret;

/// The coefficients whose sums stay in registers while the terms of c go by.
const WIDTH: usize = 16;

/// A digit is in [−8, 8), so this many add up within a signed byte.
const RUN: usize = 127 / 8;

/// The digits of s, and then the first of −s, since X²⁵⁶ = −1. Each is stored plus 8.
type Digits = [u8; N + WIDTH];

/// `out` += c·s over the integers. A `code` of up to four bits holds values below 8 in size, and any other below 2¹⁴.
#[inline(never)]
pub fn add_product(terms: &[u16], code: Code, packed: &[u8], out: &mut Poly) {
    let mut digits = Secret::<Digits>::ZERO;
    for place in 0..if code.bits <= 4 { 1 } else { 4 } {
        unpack_digits(code, packed, 4 * place, &mut digits);
        for run in terms.chunks(RUN) {
            add_rotations(run, &digits, 4 * place, out);
        }
    }
}

#[inline(never)]
fn unpack_digits(code: Code, packed: &[u8], shift: u32, digits: &mut Digits) {
    let mut values = Secret::<[i32; WIDTH]>::ZERO;
    for piece in 0..N / WIDTH {
        let start = piece * WIDTH;
        Backend::PORTABLE.unpack(code, packed.get(code.len(start)..).unwrap_or_default(), &mut *values);
        for (digit, value) in digits[start..].iter_mut().zip(&*values) {
            *digit = ((value + 0x8888) >> shift & 15) as u8;
        }
    }
    (0..WIDTH).for_each(|i| digits[N + i] = 16 - digits[i]);
}

#[inline(never)]
fn add_rotations(terms: &[u16], digits: &Digits, shift: u32, out: &mut Poly) {
    for (piece, out) in out.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        let mut sums = [0x8080_8080u32; WIDTH / 4];
        for &exponent in terms {
            let start = (piece * WIDTH).wrapping_sub(exponent.into());
            let (sign, words) = (1 - 2 * (start / N % 2) as i32, digits[start % N..][..WIDTH].as_chunks().0);
            let word = |i: usize| u32::from_ne_bytes(words[i]).wrapping_sub(0x0808_0808);
            let sum = |i: usize| sums[i].wrapping_add(word(i).wrapping_mul(sign as u32));
            sums = [sum(0), sum(1), sum(2), sum(3)];
        }
        for (out, sum) in out.iter_mut().zip(bytemuck::must_cast::<_, [u8; WIDTH]>(sums)) {
            *out += (i32::from(sum) - 0x80) << shift;
        }
    }
}

#[test]
fn same_product_as_the_reference() {
    use core::array::from_fn;

    use crate::tests::inputs::{for_polynomials, sets_by, widen};

    for (set, p) in sets_by(|set| (set.eta, set.d)) {
        let t0 = 1 << (p.rounding.d - 1);
        for (code, range) in [(p.codes.secret, -p.row.eta..=p.row.eta), (p.codes.t0, 1 - t0..=t0)] {
            for_polynomials(6, &[range, 0..=511], &|_, inputs| {
                // With one exponent for all terms and the digit −8 throughout, each byte sums to the most it can.
                for s in [inputs[0], if code.bits > 4 { [-0x888; N] } else { inputs[0].map(|s| -s) }] {
                    let terms = &inputs[1].map(|exponent| exponent as u16)[..p.row.tau];
                    let times = |exponent| terms.iter().filter(|&&term| usize::from(term) == exponent).count() as i64;
                    let product = set.multiply(&from_fn(|i| times(i) - times(i + N)), &widen(&s));

                    let (mut packed, mut out) = (std::vec![0; code.poly_len()], Poly::ZERO);
                    Backend::PORTABLE.pack(code, &s, &mut packed);
                    out.fill(5);
                    add_product(terms, code, &packed, &mut out);
                    assert_eq!(widen(&out), product.map(|a| 5 + if a > set.q / 2 { a - set.q } else { a }));
                }
            });
        }
    }
}

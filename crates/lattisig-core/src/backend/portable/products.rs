//! The product by a challenge.

use crate::backend::{Coefficients, N, Rotations};

#[inline(never)]
pub fn sparse_product(s: &Rotations, terms: &[u16], out: &mut Coefficients) {
    const WORD: usize = size_of::<usize>();
    const WORDS: usize = 8;
    out.fill(-s.bias(terms));
    for run in s.runs(terms) {
        for (block, out) in out.as_chunks_mut::<{ WORDS * WORD }>().0.iter_mut().enumerate() {
            // No byte carries, so whole words can be added.
            let mut sums = [0usize; WORDS];
            for &exponent in run {
                let words = s.rotated(exponent).as_chunks::<WORD>().0;
                for (sum, &word) in sums.iter_mut().zip(&words[block * WORDS..N / WORD]) {
                    *sum += usize::from_ne_bytes(word);
                }
            }
            // Viewing `sums` itself as bytes would make the compiler keep it as bytes in the loop above.
            for (out, &sum) in out.iter_mut().zip(sums.map(usize::to_ne_bytes).as_flattened()) {
                *out += i32::from(sum);
            }
        }
    }
}

//! What signing derives from the key alone: FIPS 204, Algorithm 7, lines 1 to 5.

use bytemuck::Zeroable;

use crate::ParameterSet;
use crate::backend::Rotations;
use crate::error::Error;
use crate::hashing::Hashing;
use crate::poly::{NttPoly, Poly};
use crate::secret::{Secret, wipe};
use crate::sets::secret_scope;
use crate::steps::Steps;

/// Lines 1 to 3 and 5. s1 and s2 are small, so they are kept in the form
/// for sparse products, which are faster than transforms.
pub struct Tables<P: ParameterSet> {
    pub(super) a_hat: P::K<P::L<NttPoly>>,
    pub(super) s1: P::L<Rotations>,
    pub(super) s2: P::K<Rotations>,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> Zeroable for Tables<P> {}

impl<P: ParameterSet> Tables<P> {
    #[inline(never)]
    pub fn fill(&mut self, steps: Steps, private: &[u8]) -> Result<(), Error> {
        let _scope = secret_scope::<P>();

        // 1 to 3: s1 and s2, from skDecode(sk)
        let mut s = Secret::<Poly>::ZERO;
        for (n, rotations) in self.s1.as_mut().iter_mut().chain(self.s2.as_mut()).enumerate() {
            steps.unpack_secret(private, n, &mut s);
            rotations.fill(&s, steps.p.row.eta);
        }

        // 5: Â = ExpandA(ρ)
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_streams(steps);
        hashing.start_expand_a([steps.p.private.rho.of(private)]);
        self.a_hat.as_mut().iter_mut().try_for_each(|row| hashing.next_row_of_a(row.as_mut()))
    }

    /// The matrix is public, and stays.
    pub fn wipe(&mut self) {
        wipe(&mut self.s1);
        wipe(&mut self.s2);
    }
}

impl<P: ParameterSet> Drop for Tables<P> {
    fn drop(&mut self) {
        self.wipe();
    }
}

/// Line 4.
#[inline(never)]
pub fn transform_all_t0<P: ParameterSet>(steps: Steps, private: &[u8], t0_hat: &mut [NttPoly]) {
    let _scope = secret_scope::<P>();
    for (i, t0_hat) in t0_hat.iter_mut().enumerate() {
        transform_t0(steps, private, i, t0_hat);
    }
}

/// Line 4, for polynomial `i`.
pub(super) fn transform_t0<'a>(steps: Steps, private: &[u8], i: usize, t0_hat: &'a mut NttPoly) -> &'a NttPoly {
    steps.ntt(t0_hat, |t0| steps.unpack_t0(private, i, t0));
    t0_hat
}

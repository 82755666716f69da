//! The subroutines of the standard, for any parameter set. They take slices and values, so their
//! machine code exists once however many sets a program uses.

mod challenge;
mod hint;
mod packing;
mod sampling;

pub use challenge::{Bitmap, Challenge, ChallengeCode, Hashed};
pub use hint::{HintBits, Hints};
pub use sampling::PIECE;

use crate::backend::Backend;
use crate::params::Params;
use crate::poly::{NttPoly, Poly};

/// A backend and a parameter set. The steps are its methods.
#[derive(Clone, Copy)]
pub struct Steps {
    pub backend: Backend,
    pub p: &'static Params,
}

impl Steps {
    /// `out` = NTT(the polynomial that `fill` writes).
    #[inline]
    pub fn ntt<R>(self, out: &mut NttPoly, fill: impl FnOnce(&mut Poly) -> R) -> R {
        out.set_ntt(self.backend, self.p.ring, fill)
    }

    /// `out` = NTT⁻¹(`row` ∘ `column`), in [0, q).
    #[inline]
    pub fn product(self, row: &[NttPoly], column: &[NttPoly], out: &mut Poly) {
        out.set_product(self.backend, self.p.ring, row, column);
    }

    /// Whether ‖z‖ ≥ γ1 − β.
    #[inline]
    pub fn z_is_too_large(self, z: &Poly) -> bool {
        self.backend.exceeds(&**z, self.p.row.gamma1 - self.p.row.beta)
    }

    /// Subtracts cs2 from w, and tells whether ‖LowBits(w − cs2)‖ ≥ γ2 − β. Where β < τη, it also
    /// tells if the high bits changed; elsewhere that cannot happen alone.
    #[inline]
    pub fn subtract_and_test_r0(self, w: &mut [i32], cs2: &[i32]) -> bool {
        self.backend.subtract_and_test(&self.p.rounding, w, cs2, self.p.row.gamma2 - self.p.row.beta)
    }

    /// Whether ‖ct0‖ ≥ γ2.
    #[inline]
    pub fn ct0_is_too_large(self, ct0: &Poly) -> bool {
        self.backend.exceeds(&**ct0, self.p.row.gamma2)
    }
}

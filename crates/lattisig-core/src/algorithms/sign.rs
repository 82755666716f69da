//! ML-DSA.Sign_internal: FIPS 204, Algorithm 7.

use core::hint::black_box;
use core::slice;

use crate::backend::Rotations;
use crate::hashing::{Hashing, MAX_ATTEMPTS};
use crate::message::Digest;
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::secret::{Secret, declassify, declassify_in_place, wipe};
use crate::sets::secret_scope;
use crate::steps::{Challenge, HintBits, Steps};
use crate::{Error, Message, ParameterSet, Randomness};

/// What lines 1 to 3 and 5 derive from the key alone. s1 and s2 are small, so they are kept in the form
/// for sparse products, which are faster than transforms.
pub struct Tables<P: ParameterSet> {
    a_hat: P::K<P::L<NttPoly>>,
    s1: P::L<Rotations>,
    s2: P::K<Rotations>,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> bytemuck::Zeroable for Tables<P> {}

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
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_signing(steps);
        hashing.start_expand_a(steps.p.private.rho.of(private));
        self.a_hat.as_mut().iter_mut().try_for_each(|row| hashing.next_row_of_a(row.as_mut()))
    }

    /// `w` = A·`y`, by way of `y_hat`.
    #[inline]
    fn multiply(&self, steps: Steps, y: &[Poly], y_hat: &mut [NttPoly], w: &mut [Poly]) {
        for (y, y_hat) in y.iter().zip(&mut *y_hat) {
            steps.ntt(y_hat, |poly| *poly = *y);
        }
        for (row, w) in self.a_hat.as_ref().iter().zip(w) {
            steps.product(row.as_ref(), y_hat, w);
        }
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
fn transform_t0<'a>(steps: Steps, private: &[u8], i: usize, t0_hat: &'a mut NttPoly) -> &'a NttPoly {
    steps.ntt(t0_hat, |t0| steps.unpack_t0(private, i, t0));
    t0_hat
}

/// Lines 6 to 34. On an error, `signature` holds at most a challenge.
///
/// Each test runs on one polynomial at a time, the likeliest to fail first, and an attempt ends at
/// its first failure (Ravi's early evaluation). Which test fails, and where, is public: that does
/// not depend on s1 or s2 (round 2 specification, section 4.5), and security does not rest on hiding
/// t0. The value that fails stays secret.
#[inline(never)]
pub fn sign<P: ParameterSet>(
    steps: Steps,
    private: &[u8],
    tables: &Tables<P>,
    t0_hat: Option<&[NttPoly]>,
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    let _scope = secret_scope::<P>();
    let (p, backend) = (steps.p, steps.backend);
    let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_signing(steps);

    // 6: μ = H(tr ‖ M′)
    let mut mu = Secret::<Digest>::ZERO;
    let mu = hashing.mu(p.private.tr.of(private), message, &mut mu);

    // 7, 8: ρ″ = H(K ‖ rnd ‖ μ), κ = 0
    hashing.seed_masks(private, randomness, mu)?;

    // z takes the place of y, and w − c·s2 that of w. As a tuple, a debug build would hold them twice.
    let mut y = Secret::<P::L<Poly>>::ZERO;
    let mut y_hat = Secret::<P::L<NttPoly>>::ZERO;
    let mut w = Secret::<P::K<Poly>>::ZERO;
    let (mut product, mut c) = (Secret::<Poly>::ZERO, Challenge::ZERO);
    let (y, y_hat, w) = (y.as_mut(), y_hat.as_mut(), w.as_mut());

    // 9, 10
    'attempt: for _ in 0..MAX_ATTEMPTS {
        // 11, 31: y = ExpandMask(ρ″, κ), κ = κ + l
        hashing.expand_mask(y);

        // 12: w = NTT⁻¹(Â ∘ NTT(y))
        tables.multiply(steps, y, y_hat, w);

        // 13, 15: c̃ = H(μ ‖ w1Encode(HighBits(w)))
        let c_tilde = p.signature.challenge.of_mut(signature);
        hashing.commit(mu, w, &mut product, c_tilde);

        // 16: c = SampleInBall(c̃)
        hashing.sample_in_ball(c_tilde, &mut c)?;

        // 19, 21, 23: ‖LowBits(w − c·s2)‖ < γ2 − β
        for (s2, w) in tables.s2.as_ref().iter().zip(&mut *w) {
            backend.sparse_product(s2, c.terms(), &mut product);
            // Public: the place of a rejection.
            if declassify(steps.subtract_and_test_r0(&mut **w, &**product)) {
                continue 'attempt;
            }
        }

        // 18, 20, 23: z = y + c·s1, ‖z‖ < γ1 − β
        for (s1, z) in tables.s1.as_ref().iter().zip(&mut *y) {
            backend.sparse_product(s1, c.terms(), &mut product);
            backend.add(&mut **z, &**product);
            // Public: the place of a rejection.
            if declassify(steps.z_is_too_large(z)) {
                continue 'attempt;
            }
        }

        // 17, 25 to 28: ‖c·t0‖ < γ2, h = MakeHint(−c·t0, w − c·s2 + c·t0), at most ω ones.
        // Hardly any attempt but the last gets here, so a key without t̂0 makes it now, where ŷ was.
        let [c_hat, spare, ..] = y_hat else { unreachable!("l is at least 2") };
        steps.ntt(c_hat, |poly| c.write(1, poly));
        let (mut h, mut ones) = (Secret::<P::K<HintBits>>::ZERO, Secret::<usize>::ZERO);
        for (i, (r, h)) in w.iter().zip(h.as_mut()).enumerate() {
            let t0_hat = t0_hat.map_or_else(|| transform_t0(steps, private, i, spare), |t0_hat| &t0_hat[i]);
            steps.product(slice::from_ref(c_hat), slice::from_ref(t0_hat), &mut product);
            backend.centre(p.ring.q, &mut **product);
            // Public: the place of a rejection.
            if declassify(steps.ct0_is_too_large(&product)) {
                continue 'attempt;
            }
            // The barrier keeps the count where it is wiped, and out of this frame's spills.
            *black_box(&mut *ones) += steps.make_hint(&**r, &mut **product, h);
        }
        // Public: the place of a rejection.
        if declassify(*ones > p.row.omega) {
            continue 'attempt;
        }

        // 33: σ = sigEncode(c̃, z, h)
        for (j, z) in y.iter().enumerate() {
            P::Scheme::pack_z(steps, z, p.signature.z.poly(j).of_mut(signature));
        }
        finish(steps, h.as_mut(), signature);
        return Ok(());
    }
    Err(Error::TooManyAttempts)
}

/// Adds the hint to a signature that has passed every test.
pub fn finish(steps: Steps, h: &mut [HintBits], signature: &mut [u8]) {
    // Public: the hint of an accepted attempt is part of the signature.
    declassify_in_place(h);
    steps.pack_hint(h, signature);
    // Public: this is the signature.
    declassify_in_place(signature);
}

//! ML-DSA.Sign_internal: FIPS 204, Algorithm 7, cut at its hashes so that several attempts can share those.
//!
//! Lines 1 to 5 are in `signing_tables.rs`, and the loop of line 10 is in `attempts.rs`.

use core::hint::black_box;
use core::slice;

use bytemuck::Zeroable;

use super::signing_tables::{Tables, transform_t0};
use crate::hashing::{Commitment, Hashing, MaskSeed};
use crate::message::Digest;
use crate::params::MAX_MASK_SEED_LEN;
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::secret::{Secret, declassify, declassify_in_place};
use crate::steps::{Challenge, HintBits, Steps};
use crate::streams::Sponge;
use crate::{Error, Message, ParameterSet, Randomness};

/// A message that may be signed, and its randomness.
#[derive(Clone, Copy)]
pub struct Request<'a, P> {
    message: &'a Message<'a, P>,
    randomness: Randomness<'a>,
}

/// A message that is being signed.
#[derive(Clone, Copy)]
pub struct Job {
    hash: Sponge,
    mu: Digest,
    mask_seed: [u8; MAX_MASK_SEED_LEN],
    /// κ/l.
    pub attempts: usize,
}

impl Job {
    /// ρ″ and κ/l, for [`Hashing::start_masks`].
    #[inline]
    pub fn next_masks<P: ParameterSet>(&self) -> (&[u8], usize) {
        (&self.mask_seed[..P::PARAMS.mask_seed_len], self.attempts)
    }
}

/// One pass through the loop of line 10. z takes the place of y, and w − c·s2 that of w.
#[derive(Clone, Copy)]
pub struct Attempt<P: ParameterSet> {
    y: P::L<Poly>,
    w: P::K<Poly>,
    commitment: Commitment,
    c_tilde: Digest,
    h: P::K<HintBits>,
}

/// Room to work in, which attempts share.
pub struct Work<P: ParameterSet> {
    y_hat: P::L<NttPoly>,
    product: Poly,
}

#[allow(unsafe_code)]
const _: () = {
    // SAFETY: every field is `Zeroable`.
    unsafe impl Zeroable for Job {}
    // SAFETY: as above.
    unsafe impl<P: ParameterSet> Zeroable for Attempt<P> {}
    // SAFETY: as above.
    unsafe impl<P: ParameterSet> Zeroable for Work<P> {}
};

/// Lines 6 to 34, for one key. The caller of a method that takes a `Hashing` holds a `signing_scope`.
pub struct Signer<'a, P: ParameterSet> {
    pub steps: Steps,
    pub private: &'a [u8],
    pub tables: &'a Tables<P>,
    pub t0_hat: Option<&'a [NttPoly]>,
}

impl<P: ParameterSet> Signer<'_, P> {
    /// Refuses what this key must not sign.
    #[inline]
    pub fn request<'a>(
        &self,
        message: &'a Message<'a, P>,
        randomness: Randomness<'a>,
    ) -> Result<Request<'a, P>, Error> {
        message.check_signer(P::PARAMS.private.tr.of(self.private))?;
        MaskSeed::check::<P>(randomness)?;
        Ok(Request { message, randomness })
    }

    /// Lines 6 to 8, for each request that there is.
    #[inline(never)]
    pub fn begin(&self, hashing: &mut Hashing<P>, requests: &[Option<Request<'_, P>>], jobs: &mut [Job]) {
        let (p, private) = (P::PARAMS, self.private);

        // 6: μ = H(tr ‖ M′)
        hashing.hash_each(each(requests, jobs).filter_map(|(request, job)| {
            job.hash = Sponge::H;
            request.message.mu_input(p.private.tr.of(private), &mut job.hash)
        }));
        for (request, job) in each(requests, jobs) {
            job.mu[..p.mu_len].copy_from_slice(request.message.mu_from(&job.hash));
        }

        // 7: ρ″ = H(K ‖ rnd ‖ μ)
        hashing.hash_each(each(requests, jobs).filter_map(|(request, job)| {
            job.hash = Sponge::H;
            MaskSeed::new::<P>(private, request.randomness, &job.mu[..p.mu_len]).input(&mut job.hash)
        }));
        for (request, job) in each(requests, jobs) {
            let seed = MaskSeed::new::<P>(private, request.randomness, &job.mu[..p.mu_len]);
            seed.write(&mut job.mask_seed[..p.mask_seed_len], |_, out| out.copy_from_slice(job.hash.digest(out.len())));

            // 8: κ = 0
            job.attempts = 0;
        }
    }

    /// Lines 11 to 15, and the hash of line 16, for an attempt of each job. Their masks must come next.
    pub fn commit(&self, hashing: &mut Hashing<P>, jobs: &[&Job], attempts: &mut [Attempt<P>], work: &mut Work<P>) {
        let (steps, c_tilde_len) = (self.steps, P::PARAMS.signature.challenge.len());
        for (job, Attempt { y, w, commitment, .. }) in jobs.iter().zip(&mut *attempts) {
            // 11, 31: y = ExpandMask(ρ″, κ), κ = κ + l
            hashing.expand_mask(y.as_mut());

            // 12: w = NTT⁻¹(Â ∘ NTT(y))
            for (y, y_hat) in y.as_ref().iter().zip(work.y_hat.as_mut()) {
                steps.ntt(y_hat, |poly| *poly = *y);
            }
            commitment.start(&job.mu[..P::PARAMS.mu_len]);
            for (row, w) in self.tables.a_hat.as_ref().iter().zip(w.as_mut()) {
                steps.product(row.as_ref(), work.y_hat.as_ref(), w);

                // 13: w1 = HighBits(w)
                steps.backend.high_bits_of(&steps.p.rounding, &**w, &mut *work.product);
                commitment.append(steps, &work.product);
            }
        }

        // 15: c̃ = H(μ ‖ w1Encode(w1))
        hashing.hash_each(attempts.iter_mut().map(|attempt| attempt.commitment.rest()));
        for Attempt { commitment, c_tilde, .. } in &mut *attempts {
            hashing.finish_commitment(commitment, &mut c_tilde[..c_tilde_len]);
        }

        // 16: H(c̃), in the sponge that is now free
        hashing.hash_each(attempts.iter_mut().filter_map(|Attempt { commitment, c_tilde, .. }| {
            commitment.hash = Sponge::H;
            Hashing::<P>::challenge_input(&c_tilde[..c_tilde_len], &mut commitment.hash)
        }));
    }

    /// Lines 16 to 30. Tells whether the attempt passed.
    ///
    /// Each test runs on one polynomial at a time, the likeliest to fail first, and an attempt ends at
    /// its first failure (Ravi's early evaluation). Which test fails, and where, is public: that does
    /// not depend on s1 or s2 (round 2 specification, section 4.5), and security does not rest on hiding
    /// t0. The value that fails stays secret.
    pub fn respond(
        &self,
        hashing: &Hashing<P>,
        Attempt { y, w, commitment, c_tilde, h }: &mut Attempt<P>,
        Work { y_hat, product }: &mut Work<P>,
    ) -> bool {
        let (steps, backend, p) = (self.steps, self.steps.backend, P::PARAMS);
        let (y, w, c_tilde) = (y.as_mut(), w.as_mut(), &c_tilde[..p.signature.challenge.len()]);

        // 16: c = SampleInBall(c̃)
        let mut c = Challenge::ZERO;
        // Only a challenge from outside can be malformed.
        let Ok(()) = hashing.sample_in_ball(c_tilde, &mut commitment.hash, &mut c) else { return false };

        // 19, 21, 23: ‖LowBits(w − c·s2)‖ < γ2 − β
        for (s2, w) in self.tables.s2.as_ref().iter().zip(&mut *w) {
            backend.sparse_product(s2, c.terms(), product);
            // Public: the place of a rejection.
            if declassify(steps.subtract_and_test_r0(&mut **w, &**product)) {
                return false;
            }
        }

        // 18, 20, 23: z = y + c·s1, ‖z‖ < γ1 − β
        for (s1, z) in self.tables.s1.as_ref().iter().zip(&mut *y) {
            backend.sparse_product(s1, c.terms(), product);
            backend.add(&mut **z, &**product);
            // Public: the place of a rejection.
            if declassify(steps.z_is_too_large(z)) {
                return false;
            }
        }

        // 17, 25 to 28: ‖c·t0‖ < γ2, h = MakeHint(−c·t0, w − c·s2 + c·t0), at most ω ones.
        // Hardly any attempt but the last gets here, so a key without t̂0 makes it now, where ŷ was.
        let [c_hat, spare, ..] = y_hat.as_mut() else { unreachable!("l is at least 2") };
        steps.ntt(c_hat, |poly| c.write(1, poly));
        let mut ones = Secret::<usize>::ZERO;
        for (i, (r, h)) in w.iter().zip(h.as_mut()).enumerate() {
            let t0_hat = self.t0_hat.map_or_else(|| transform_t0(steps, self.private, i, spare), |t0_hat| &t0_hat[i]);
            steps.product(slice::from_ref(c_hat), slice::from_ref(t0_hat), product);
            backend.centre(p.ring.q, &mut **product);
            // Public: the place of a rejection.
            if declassify(steps.ct0_is_too_large(product)) {
                return false;
            }
            // The barrier keeps the count where it is wiped, and out of this frame's spills.
            *black_box(&mut *ones) += steps.make_hint(&**r, &mut **product, h);
        }
        // Public: the place of a rejection.
        !declassify(*ones > p.row.omega)
    }

    /// 33: σ = sigEncode(c̃, z, h), for an attempt that has passed.
    pub fn encode(&self, Attempt { y: z, c_tilde, h, .. }: &mut Attempt<P>, signature: &mut [u8]) {
        let layout = &P::PARAMS.signature;
        layout.challenge.of_mut(signature).copy_from_slice(&c_tilde[..layout.challenge.len()]);
        for (j, z) in z.as_ref().iter().enumerate() {
            P::Scheme::pack_z(self.steps, z, layout.z.poly(j).of_mut(signature));
        }
        finish(self.steps, h.as_mut(), signature);
    }
}

#[inline]
fn each<'j, 'a, P>(
    requests: &'j [Option<Request<'a, P>>],
    jobs: &'j mut [Job],
) -> impl Iterator<Item = (&'j Request<'a, P>, &'j mut Job)> {
    requests.iter().zip(jobs).filter_map(|(request, job)| Some((request.as_ref()?, job)))
}

/// Adds the hint to a signature that has passed every test.
pub fn finish(steps: Steps, h: &mut [HintBits], signature: &mut [u8]) {
    // Public: the hint of an accepted attempt is part of the signature.
    declassify_in_place(h);
    steps.pack_hint(h, signature);
    // Public: this is the signature.
    declassify_in_place(signature);
}

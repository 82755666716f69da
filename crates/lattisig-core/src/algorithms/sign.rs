//! ML-DSA.Sign_internal: FIPS 204, Algorithm 7.

use core::hint::black_box;
use core::slice;

use bytemuck::Zeroable;

use crate::backend::{MAX_LANES, Rotations};
use crate::hashing::{Commitment, Hashing, MAX_ATTEMPTS, MaskSeed};
use crate::message::Digest;
use crate::params::MAX_MASK_SEED_LEN;
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::secret::{Secret, declassify, declassify_in_place, wipe};
use crate::sets::{secret_scope, signing_scope};
use crate::steps::{Challenge, HintBits, Steps};
use crate::streams::Sponge;
use crate::{ByteArray, Error, Message, ParameterSet, Randomness};

/// What lines 1 to 3 and 5 derive from the key alone. s1 and s2 are small, so they are kept in the form
/// for sparse products, which are faster than transforms.
pub struct Tables<P: ParameterSet> {
    a_hat: P::K<P::L<NttPoly>>,
    s1: P::L<Rotations>,
    s2: P::K<Rotations>,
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
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_signing(steps);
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
fn transform_t0<'a>(steps: Steps, private: &[u8], i: usize, t0_hat: &'a mut NttPoly) -> &'a NttPoly {
    steps.ntt(t0_hat, |t0| steps.unpack_t0(private, i, t0));
    t0_hat
}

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
    attempts: usize,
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

/// How a job ended.
pub type Outcome = Result<(), Error>;

/// Lines 6 to 34, for one key. The caller of a method that takes a `Hashing` holds a [`signing_scope`].
pub struct Signer<'a, P: ParameterSet> {
    pub steps: Steps,
    pub private: &'a [u8],
    pub tables: &'a Tables<P>,
    pub t0_hat: Option<&'a [NttPoly]>,
}

/// Which jobs make which attempts.
impl<P: ParameterSet> Signer<'_, P> {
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

    /// Signs one message, and returns what `wrap` makes of the signature.
    #[inline]
    pub fn sign<S>(
        &self,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        wrap: impl FnOnce(P::SignatureBytes) -> S,
    ) -> Result<S, Error> {
        let request = self.request(message, randomness)?;
        if self.attempts_at_once() == 1 {
            self.sign_in::<1, S>(request, wrap)
        } else {
            self.sign_in::<2, S>(request, wrap)
        }
    }

    /// Each attempt waits for about eight permutations in a row. Where lanes are cheap, a second attempt
    /// that shares those saves more than it wastes. The largest sets would gain little, and lack the stack.
    #[inline]
    fn attempts_at_once(&self) -> usize {
        if const { MAX_LANES == 8 && P::PARAMS.row.l <= 5 } && self.steps.backend.cheap_lanes() == 8 { 2 } else { 1 }
    }

    #[inline(never)]
    fn sign_in<const AT_ONCE: usize, S>(
        &self,
        request: Request<'_, P>,
        wrap: impl FnOnce(P::SignatureBytes) -> S,
    ) -> Result<S, Error> {
        let _scope = signing_scope::<P>();
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_signing(self.steps);
        // As a tuple, a debug build would hold them twice.
        let mut job = Secret::<Job>::ZERO;
        let mut attempts = Secret::<[Attempt<P>; AT_ONCE]>::ZERO;
        let mut work = Secret::<Work<P>>::ZERO;
        self.begin(hashing, &[Some(request)], slice::from_mut(&mut job));
        self.encode_anew(self.finish_alone(hashing, &job, &mut *attempts, &mut work)?, wrap)
    }

    /// Here the copies of the signature take stack that the kernels have given back.
    #[inline(never)]
    fn encode_anew<S>(&self, accepted: &mut Attempt<P>, wrap: impl FnOnce(P::SignatureBytes) -> S) -> Result<S, Error> {
        let mut signature = P::SignatureBytes::ZERO;
        self.encode(accepted, signature.as_mut());
        Ok(wrap(signature))
    }

    /// 9, 10: the attempts that `job` still needs, of which it returns the last. The masks of the next ones come
    /// while w1 is hashed.
    pub fn finish_alone<'t>(
        &self,
        hashing: &mut Hashing<P>,
        job: &Job,
        attempts: &'t mut [Attempt<P>],
        work: &mut Work<P>,
    ) -> Result<&'t mut Attempt<P>, Error> {
        let mut left = MAX_ATTEMPTS - job.attempts;
        hashing.start_masks(left, [(&job.mask_seed[..P::PARAMS.mask_seed_len], job.attempts)]);
        while left > 0 {
            let count = left.min(self.attempts_at_once());
            attempts[..count].iter_mut().for_each(|attempt| attempt.commitment.start(&job.mu[..P::PARAMS.mu_len]));
            self.commit(hashing, &mut attempts[..count], work);
            for (n, attempt) in attempts[..count].iter_mut().enumerate() {
                if self.respond(hashing, attempt, work)? {
                    return Ok(&mut attempts[n]);
                }
            }
            left -= count;
        }
        Err(Error::TooManyAttempts)
    }

    /// 9, 10: one attempt for each of the `chosen` jobs. Gives a job that ends its outcome.
    pub fn attempt_each(
        &self,
        hashing: &mut Hashing<P>,
        chosen: &[usize],
        (jobs, signatures, outcomes): (&mut [Job], &mut [P::SignatureBytes], &mut [Option<Outcome>]),
        attempts: &mut [Attempt<P>],
        work: &mut Work<P>,
    ) {
        let (p, attempts) = (P::PARAMS, &mut attempts[..chosen.len()]);
        hashing.start_masks(1, chosen.iter().map(|&n| (&jobs[n].mask_seed[..p.mask_seed_len], jobs[n].attempts)));
        attempts.iter_mut().zip(chosen).for_each(|(attempt, &n)| attempt.commitment.start(&jobs[n].mu[..p.mu_len]));
        self.commit(hashing, attempts, work);
        for (attempt, &n) in attempts.iter_mut().zip(chosen) {
            jobs[n].attempts += 1;
            outcomes[n] = match self.respond(hashing, attempt, work) {
                Ok(false) => (jobs[n].attempts == MAX_ATTEMPTS).then_some(Err(Error::TooManyAttempts)),
                ended => Some(ended.map(|_| self.encode(attempt, signatures[n].as_mut()))),
            };
        }
    }
}

/// The lines of the standard, cut at their hashes.
impl<P: ParameterSet> Signer<'_, P> {
    /// Lines 6 to 8, for each request that there is.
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

    /// Lines 11 to 15, and the hash of line 16, for attempts whose masks come next and whose commitments have μ.
    fn commit(&self, hashing: &mut Hashing<P>, attempts: &mut [Attempt<P>], work: &mut Work<P>) {
        let (steps, c_tilde_len) = (self.steps, P::PARAMS.signature.challenge.len());
        for Attempt { y, w, commitment, .. } in &mut *attempts {
            // 11, 31: y = ExpandMask(ρ″, κ), κ = κ + l
            hashing.expand_mask(y.as_mut());

            // 12: w = NTT⁻¹(Â ∘ NTT(y))
            for (y, y_hat) in y.as_ref().iter().zip(work.y_hat.as_mut()) {
                steps.ntt(y_hat, |poly| *poly = *y);
            }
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
    fn respond(
        &self,
        hashing: &Hashing<P>,
        Attempt { y, w, commitment, c_tilde, h }: &mut Attempt<P>,
        Work { y_hat, product }: &mut Work<P>,
    ) -> Result<bool, Error> {
        let (steps, backend, p) = (self.steps, self.steps.backend, P::PARAMS);
        let (y, w, c_tilde) = (y.as_mut(), w.as_mut(), &c_tilde[..p.signature.challenge.len()]);

        // 16: c = SampleInBall(c̃)
        let mut c = Challenge::ZERO;
        hashing.sample_in_ball(c_tilde, &mut commitment.hash, &mut c)?;

        // 19, 21, 23: ‖LowBits(w − c·s2)‖ < γ2 − β
        for (s2, w) in self.tables.s2.as_ref().iter().zip(&mut *w) {
            backend.sparse_product(s2, c.terms(), product);
            // Public: the place of a rejection.
            if declassify(steps.subtract_and_test_r0(&mut **w, &**product)) {
                return Ok(false);
            }
        }

        // 18, 20, 23: z = y + c·s1, ‖z‖ < γ1 − β
        for (s1, z) in self.tables.s1.as_ref().iter().zip(&mut *y) {
            backend.sparse_product(s1, c.terms(), product);
            backend.add(&mut **z, &**product);
            // Public: the place of a rejection.
            if declassify(steps.z_is_too_large(z)) {
                return Ok(false);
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
                return Ok(false);
            }
            // The barrier keeps the count where it is wiped, and out of this frame's spills.
            *black_box(&mut *ones) += steps.make_hint(&**r, &mut **product, h);
        }
        // Public: the place of a rejection.
        Ok(!declassify(*ones > p.row.omega))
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

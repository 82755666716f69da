//! The loop of FIPS 204, Algorithm 7, line 10: which jobs make which attempts.

use core::array::from_fn;
use core::slice;

use super::sign::{Attempt, Job, Request, Signer, Work};
use crate::backend::MAX_LANES;
use crate::hashing::{Hashing, MAX_ATTEMPTS};
use crate::secret::Secret;
use crate::sets::signing_scope;
use crate::{ByteArray, Error, Message, ParameterSet, Randomness};

/// How far a job is. It has no padding, in which a copy could carry a secret from a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    Signed,
    GaveUp,
    /// It was never begun.
    Refused,
}

impl<P: ParameterSet> Signer<'_, P> {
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
        let accepted = self.finish_alone(hashing, &job, &mut *attempts, &mut work).ok_or(Error::TooManyAttempts)?;
        self.encode_anew(accepted, wrap)
    }

    /// Here the copies of the signature take stack that the kernels have given back. On bare metal they would
    /// take more than the kernels did.
    #[cfg_attr(target_os = "none", inline(always))]
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn encode_anew<S>(&self, accepted: &mut Attempt<P>, wrap: impl FnOnce(P::SignatureBytes) -> S) -> Result<S, Error> {
        let mut signature = P::SignatureBytes::ZERO;
        self.encode(accepted, signature.as_mut());
        Ok(wrap(signature))
    }

    /// The attempts that `job` still needs, of which it returns the one that passes. The masks of the next
    /// ones come while w1 is hashed.
    pub fn finish_alone<'t>(
        &self,
        hashing: &mut Hashing<P>,
        job: &Job,
        attempts: &'t mut [Attempt<P>],
        work: &mut Work<P>,
    ) -> Option<&'t mut Attempt<P>> {
        let mut left = MAX_ATTEMPTS - job.attempts;
        hashing.start_masks(left, [job.next_masks::<P>()]);
        while left > 0 {
            let count = left.min(self.attempts_at_once());
            self.commit(hashing, &[job; 2], &mut attempts[..count], work);
            for (n, attempt) in attempts[..count].iter_mut().enumerate() {
                if self.respond(hashing, attempt, work) {
                    return Some(&mut attempts[n]);
                }
            }
            left -= count;
        }
        None
    }

    /// One attempt for each of the `chosen` jobs.
    pub fn attempt_each(
        &self,
        hashing: &mut Hashing<P>,
        chosen: &[usize],
        (jobs, signatures, stages): (&mut [Job], &mut [P::SignatureBytes], &mut [Stage]),
        attempts: &mut [Attempt<P>],
        work: &mut Work<P>,
    ) {
        let attempts = &mut attempts[..chosen.len()];
        let each: [&Job; MAX_LANES] = from_fn(|lane| &jobs[chosen.get(lane).copied().unwrap_or(0)]);
        hashing.start_masks(1, each[..chosen.len()].iter().map(|job| job.next_masks::<P>()));
        self.commit(hashing, &each, attempts, work);
        for (attempt, &n) in attempts.iter_mut().zip(chosen) {
            jobs[n].attempts += 1;
            if self.respond(hashing, attempt, work) {
                self.encode(attempt, signatures[n].as_mut());
                stages[n] = Stage::Signed;
            } else if jobs[n].attempts == MAX_ATTEMPTS {
                stages[n] = Stage::GaveUp;
            }
        }
    }
}

//! The hashing of several verifications at once, one in each lane.

use core::marker::PhantomData;

use crate::backend::MAX_LANES;
use crate::params::MAX_HASH_LEN;
use crate::secret::Secret;
use crate::sets::ChallengeOf;
use crate::steps::{Challenge, ChallengeCode, Steps};
use crate::streams::{Sponge, hash_together};
use crate::{Error, Message, ParameterSet};

/// ML-DSA-87's μ and w1.
const MAX_COMMITMENT_LEN: usize = MAX_HASH_LEN + 1024;

/// Something for each member of a batch. It has at most as many as the backend has lanes.
pub type Batch<T> = [Option<T>; MAX_LANES];

/// Its methods are in the order of their use. Those that take `n` are for that member alone.
pub struct BatchHashing<P> {
    steps: Steps,
    sponges: Secret<[Sponge; MAX_LANES]>,
    /// μ ‖ w1Encode(w1), and how much of it is known.
    commitments: Secret<[[u8; MAX_COMMITMENT_LEN]; MAX_LANES]>,
    lengths: [usize; MAX_LANES],
    set: PhantomData<P>,
}

impl<P: ParameterSet> BatchHashing<P> {
    #[inline(always)]
    pub fn new(steps: Steps) -> Self {
        const { assert!(P::PARAMS.mu_len + P::PARAMS.row.k * P::PARAMS.codes.w1.poly_len() <= MAX_COMMITMENT_LEN) };
        Self { steps, sponges: Secret::ZERO, commitments: Secret::ZERO, lengths: [0; MAX_LANES], set: PhantomData }
    }

    /// μ = H(tr ‖ M′), with which each commitment starts.
    pub fn mu(&mut self, tr: &[u8], messages: Batch<&Message<'_, P>>) {
        let mut inputs = messages.map(|message| {
            let [header, context, oid, body] = message.filter(|message| message.known_mu().is_none())?.parts();
            Some([tr, header, context, oid, body])
        });
        hash_together(self.steps.backend, &mut inputs, &mut *self.sponges);
        for (n, message) in messages.iter().enumerate() {
            let Some(message) = message else { continue };
            let mu = &mut self.commitments[n][..MAX_HASH_LEN];
            match message.known_mu() {
                Some(known) => mu.copy_from_slice(known),
                None => self.sponges[n].squeeze(&mut self.steps.backend, mu),
            }
            self.lengths[n] = self.steps.p.mu_len;
        }
    }

    /// H(c̃), from which c is sampled.
    pub fn hash_challenges(&mut self, c_tildes: Batch<&[u8]>) {
        if ChallengeOf::<P>::IS_HASHED {
            hash_together(self.steps.backend, &mut c_tildes.map(|c_tilde| Some([c_tilde?])), &mut *self.sponges);
        }
    }

    /// c = SampleInBall(c̃).
    pub fn sample_in_ball(&mut self, n: usize, c_tilde: &[u8], c: &mut Challenge) -> Result<(), Error> {
        ChallengeOf::<P>::read(self.steps, c_tilde, &mut self.sponges[n], &mut self.steps.backend, c)
    }

    /// Appends a row of w1Encode(w1).
    #[inline]
    pub fn append(&mut self, n: usize, w1: &[u8]) {
        self.commitments[n][self.lengths[n]..][..w1.len()].copy_from_slice(w1);
        self.lengths[n] += w1.len();
    }

    /// H(μ ‖ w1Encode(w1)).
    pub fn hash_commitments(&mut self) {
        let mut inputs: Batch<_> =
            core::array::from_fn(|n| (self.lengths[n] > 0).then(|| [&self.commitments[n][..self.lengths[n]]]));
        hash_together(self.steps.backend, &mut inputs, &mut *self.sponges);
    }

    /// Ends that hash as the scheme does: in c̃, or in c itself.
    pub fn finish_commitment(&mut self, n: usize, c_tilde: &mut [u8]) {
        ChallengeOf::<P>::commit(self.steps, &mut self.sponges[n], &mut self.steps.backend, c_tilde);
    }
}

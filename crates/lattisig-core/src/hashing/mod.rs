//! The hashing of one operation, as the steps that the standard names.
//!
//! [`Hashing`] computes the streams of Â, of s1 and s2 or of y several at a time, and wipes them when it
//! is dropped. It runs the other hashes beside them, so the algorithms can ask for each step in the
//! standard's order.

mod commitment;
mod seeds;

pub use commitment::Commitment;
pub use seeds::{MaskSeed, expand_entropy, mask_seed};

use crate::message::Digest;
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::scratch::{AnyRoom, Room};
use crate::secret::Secret;
use crate::sets::ChallengeOf;
use crate::steps::{Challenge, ChallengeCode, Steps};
use crate::streams::{Input, Nonces, Queue, Sponge, room};
use crate::{Error, ParameterSet};

/// FIPS 204 with its errata asks for at least 821. The nonces, l an attempt, stay below 2¹⁶.
pub const MAX_ATTEMPTS: usize = 1024;

/// The nonces of the masks: a row for each attempt.
#[inline]
pub const fn kappas(l: usize, attempts: usize) -> Nonces {
    Nonces { rows: attempts as u16, columns: l as u16, row_step: l as u16, column_step: 1 }
}

/// Make one with the constructor for the operation, and borrow it as `&mut Hashing<P>`.
pub struct Hashing<P: ParameterSet, R: ?Sized + AsMut<AnyRoom> = AnyRoom> {
    steps: Steps,
    streams: Queue<P::Xof, R>,
}

/// The constructors differ in how many streams they have room to compute ahead.
impl<P: ParameterSet> Hashing<P> {
    /// Without optimisation this copies the room three times, which must not stay in the caller's frame.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<const N: usize>(steps: Steps) -> Hashing<P, Room<N>> {
        const { assert!(P::PARAMS.row.k * P::PARAMS.codes.w1.poly_len() <= commitment::MAX_WHOLE_W1_LEN) };
        Hashing { steps, streams: Queue::new(steps.backend) }
    }

    /// Twice as many as there are lanes keep those full to the end, beside a short hash too.
    #[inline(always)]
    pub fn for_streams(steps: Steps) -> Hashing<P, Room<{ room(16) }>> {
        Self::new(steps)
    }

    /// The next masks come while w1 is hashed: up to two attempts' of ML-DSA-65, or one of ML-DSA-87.
    #[inline(always)]
    pub fn for_signing(steps: Steps) -> Hashing<P, Room<{ room(10) }>> {
        Self::new(steps)
    }

    /// Much of Â comes while the public key is hashed.
    #[inline(always)]
    pub fn for_public_key(steps: Steps) -> Hashing<P, Room<{ room(32) }>> {
        Self::new(steps)
    }

    /// For hashes alone.
    #[inline(always)]
    pub fn without_streams(steps: Steps) -> Hashing<P, Room<0>> {
        Self::new(steps)
    }
}

/// The samplers: FIPS 204, section 7.3. Starting one ends the one before.
impl<P: ParameterSet> Hashing<P> {
    /// ExpandA(ρ) for each ρ in turn: Algorithm 32. Take the rows with [`Self::next_row_of_a`].
    #[inline]
    pub fn start_expand_a<'a>(&mut self, rhos: impl IntoIterator<Item = &'a [u8]>) {
        self.streams.start(&self.steps.p.matrix.stream, self.steps.p.matrix_nonces);
        rhos.into_iter().for_each(|rho| self.streams.add(rho, 0));
    }

    /// Fills the first l entries of `row`.
    pub fn next_row_of_a(&mut self, row: &mut [NttPoly]) -> Result<(), Error> {
        let steps = self.steps;
        for entry in &mut row[..steps.p.row.l] {
            self.streams.next(|stream| P::Scheme::sample_matrix(steps, stream, entry.entries_mut()))?;
        }
        Ok(())
    }

    /// (ρ, ρ′, K) = H(ξ ‖ k ‖ l). Writes ρ and K to the private key, and returns ρ′.
    #[inline]
    pub fn expand_entropy<'a>(&self, xi: &[u8], private: &mut [u8], buffer: &'a mut Digest) -> &'a [u8] {
        expand_entropy::<P>(&mut { self.steps.backend }, xi, private, buffer)
    }

    /// ExpandS(ρ′): Algorithm 33. Gives `take` each polynomial of s1 ‖ s2, with its index.
    #[inline(never)]
    pub fn expand_s(&mut self, rho_prime: &[u8], mut take: impl FnMut(usize, &Poly)) {
        let (steps, mut s) = (self.steps, Secret::<Poly>::ZERO);
        let count = steps.p.row.l + steps.p.row.k;
        self.streams.start(&steps.p.secrets.stream, Nonces::counting(count));
        self.streams.add(rho_prime, 0);
        for n in 0..count {
            self.streams.next(|stream| P::Scheme::sample_secret(steps, stream, &mut s));
            take(n, &s);
        }
    }

    /// The masks of that many `attempts` for each ρ″ in turn. Each comes with its number of attempts so far, κ/l.
    #[inline]
    pub fn start_masks<'a>(&mut self, attempts: usize, seeds: impl IntoIterator<Item = (&'a [u8], usize)>) {
        let p = self.steps.p;
        self.streams.start(&p.masks.stream, kappas(p.row.l, attempts));
        seeds.into_iter().for_each(|(seed, made)| self.streams.add(seed, (made * p.row.l) as u16));
    }

    /// y = ExpandMask(ρ″, κ) for the next of those attempts: Algorithm 34.
    pub fn expand_mask(&mut self, y: &mut [Poly]) {
        let steps = self.steps;
        for y in y {
            self.streams.next(|stream| P::Scheme::sample_mask(steps, stream, y));
        }
    }

    /// What SampleInBall(c̃) needs hashed, for a fresh `stream`.
    #[inline]
    pub fn challenge_input<'a>(c_tilde: &'a [u8], stream: &'a mut Sponge) -> Option<Input<'a>> {
        ChallengeOf::<P>::seed(c_tilde).map(|seed| Input::new(stream, [seed]))
    }

    /// c = SampleInBall(c̃), once [`Self::challenge_input`] has been hashed: Algorithm 29.
    #[inline]
    pub fn sample_in_ball(&self, c_tilde: &[u8], stream: &mut Sponge, c: &mut Challenge) -> Result<(), Error> {
        ChallengeOf::<P>::read(self.steps, c_tilde, stream, &mut { self.steps.backend }, c)
    }
}

/// The function H.
impl<P: ParameterSet> Hashing<P> {
    /// Hashes each input, and leaves the output in its sponge.
    #[inline]
    pub fn hash_each<'a>(&mut self, inputs: impl IntoIterator<Item = Input<'a>>) {
        self.streams.hash_together(&mut inputs.into_iter());
    }

    /// Takes the next piece of an input to `hash`.
    #[inline]
    pub fn absorb(&mut self, hash: &mut Sponge, piece: &[u8]) {
        hash.absorb(&mut &mut self.streams, piece);
    }

    /// Hashes the rows that `commitment` has so far, if there are streams to share the permutations.
    #[inline]
    pub fn catch_up(&mut self, commitment: &mut Commitment) {
        if self.streams.fills_lanes() {
            commitment.catch_up(&mut &mut self.streams);
        }
    }

    /// Ends the hash of μ ‖ w1 as the scheme does, in c̃ or in c itself, once [`Commitment::rest`] has been hashed.
    #[inline]
    pub fn finish_commitment(&self, commitment: &mut Commitment, c_tilde: &mut [u8]) {
        ChallengeOf::<P>::commit(self.steps, &mut commitment.hash, &mut { self.steps.backend }, c_tilde);
    }
}

//! The hashing of one operation, as the steps that the standard names.
//!
//! [`Hashing`] owns the operation's Keccak states, and wipes them when it is dropped. It computes the
//! streams of Â, of s1 and s2 or of y several at a time, and runs the other hashes beside them, so
//! the algorithms can ask for each step in the standard's order.

mod batch;
mod seeds;

pub use batch::{Batch, BatchHashing};
pub use seeds::{expand_entropy, mask_seed};

use crate::message::{Digest, known_tr};
use crate::params::MAX_W1_LEN;
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::scratch::{AnyRoom, Room};
use crate::secret::{Secret, wipe};
use crate::sets::ChallengeOf;
use crate::steps::{Challenge, ChallengeCode, Steps};
use crate::streams::{Nonces, Queue, SHAKE256, Sponge, hash_together, room};
use crate::{Error, Message, ParameterSet, Randomness};

/// FIPS 204 with its errata asks for at least 821. The nonces, l an attempt, stay below 2¹⁶.
pub const MAX_ATTEMPTS: usize = 1024;

/// The nonces of the masks: a row for each attempt.
#[inline]
pub const fn every_kappa(l: usize) -> Nonces {
    Nonces { rows: MAX_ATTEMPTS as u16, columns: l as u16, row_step: l as u16, column_step: 1 }
}

/// Make one with the constructor for the operation, and borrow it as `&mut Hashing<P>`.
pub struct Hashing<P: ParameterSet, R: ?Sized + AsMut<AnyRoom> = AnyRoom> {
    steps: Steps,
    /// The hash that is taking its input in pieces.
    running: Secret<Sponge>,
    streams: Queue<P::Xof, R>,
}

/// The constructors differ in how many streams they have room to compute ahead.
impl<P: ParameterSet> Hashing<P> {
    /// Without optimisation this copies the room three times, which must not stay in the caller's frame.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<const N: usize>(steps: Steps) -> Hashing<P, Room<N>> {
        Hashing { steps, running: Secret::ZERO, streams: Queue::new(steps.backend) }
    }

    /// The next rows of Â come while a row of t1 is hashed.
    #[inline(always)]
    pub fn for_keygen(steps: Steps) -> Hashing<P, Room<{ room(16) }>> {
        Self::new(steps)
    }

    /// The next attempt's masks come while w1 is hashed.
    #[inline(always)]
    pub fn for_signing(steps: Steps) -> Hashing<P, Room<{ room(8) }>> {
        Self::new(steps)
    }

    /// Much of Â comes while the public key is hashed.
    #[inline(always)]
    pub fn for_public_key(steps: Steps) -> Hashing<P, Room<{ room(32) }>> {
        Self::new(steps)
    }

    /// For a verifier that has Â and tr already.
    #[inline(always)]
    pub fn for_prepared_key(steps: Steps) -> Hashing<P, Room<0>> {
        Self::new(steps)
    }
}

/// The samplers: FIPS 204, section 7.3. Starting one ends the one before.
impl<P: ParameterSet> Hashing<P> {
    /// ExpandA(ρ): Algorithm 32. Take the rows with [`Self::next_row_of_a`].
    #[inline]
    pub fn start_expand_a(&mut self, rho: &[u8]) {
        self.streams.start(&self.steps.p.matrix.stream, rho, self.steps.p.matrix_nonces);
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
        self.streams.start(&steps.p.secrets.stream, rho_prime, Nonces::counting(count));
        for n in 0..count {
            self.streams.next(|stream| P::Scheme::sample_secret(steps, stream, &mut s));
            take(n, &s);
        }
    }

    /// ρ″ = H(K ‖ rnd ‖ μ) and κ = 0, for [`Self::expand_mask`].
    pub fn seed_masks(&mut self, private: &[u8], randomness: Randomness<'_>, mu: &[u8]) -> Result<(), Error> {
        let (p, mut buffer) = (self.steps.p, Secret::ZERO);
        let rho_double_prime = mask_seed::<P>(&mut self.steps.backend, private, mu, randomness, &mut buffer)?;
        self.streams.start(&p.masks.stream, rho_double_prime, every_kappa(p.row.l));
        Ok(())
    }

    /// y = ExpandMask(ρ″, κ), and then κ = κ + l: Algorithm 34.
    pub fn expand_mask(&mut self, y: &mut [Poly]) {
        let steps = self.steps;
        for y in y {
            self.streams.next(|stream| P::Scheme::sample_mask(steps, stream, y));
        }
    }

    /// c = SampleInBall(c̃): Algorithm 29.
    pub fn sample_in_ball(&mut self, c_tilde: &[u8], c: &mut Challenge) -> Result<(), Error> {
        ChallengeOf::<P>::decode(self.steps, c_tilde, &mut &mut self.streams, c)
    }
}

/// The hashes.
impl<P: ParameterSet> Hashing<P> {
    /// `out` = H(`input`).
    #[inline]
    pub fn hash(&mut self, input: &[u8], out: &mut [u8]) {
        self.start_hash(input);
        self.finish_hash(out);
    }

    /// Starts H(`first` ‖ …).
    #[inline]
    pub fn start_hash(&mut self, first: &[u8]) {
        wipe(&mut *self.running);
        self.append(first);
    }

    #[inline]
    pub fn append(&mut self, next: &[u8]) {
        self.running.absorb(&mut &mut self.streams, next);
    }

    #[inline]
    pub fn finish_hash(&mut self, out: &mut [u8]) {
        self.running.pad();
        self.running.squeeze(&mut &mut self.streams, out);
    }

    /// Ends the hash of μ ‖ w1 as the scheme does: in c̃, or in c itself.
    #[inline]
    pub fn finish_commitment(&mut self, c_tilde: &mut [u8]) {
        self.running.pad();
        ChallengeOf::<P>::commit(self.steps, &mut self.running, &mut &mut self.streams, c_tilde);
    }

    /// c̃ = H(μ ‖ w1Encode(HighBits(w))). Overwrites `scratch`.
    #[inline(never)]
    pub fn commit(&mut self, mu: &[u8], w: &[Poly], scratch: &mut Poly, c_tilde: &mut [u8]) {
        self.start_hash(mu);
        let mut w1 = Secret::<[u8; MAX_W1_LEN]>::ZERO;
        for w in w {
            *scratch = *w;
            self.append(self.steps.encode_high_bits(scratch, &mut w1));
        }
        self.finish_commitment(c_tilde);
    }

    /// μ = H(tr ‖ M′).
    pub fn mu<'m>(&mut self, tr: &[u8], message: &Message<'_, P>, buffer: &'m mut Digest) -> &'m [u8] {
        message.mu(&mut &mut self.streams, known_tr(tr), buffer)
    }

    /// [`Self::mu`] and [`Self::sample_in_ball`], which share a permutation if they can.
    #[inline(never)]
    pub fn mu_and_sample_in_ball<'m>(
        &mut self,
        tr: &[u8],
        message: &Message<'_, P>,
        buffer: &'m mut Digest,
        c_tilde: &[u8],
        c: &mut Challenge,
    ) -> Result<&'m [u8], Error> {
        let (mut steps, [header, context, oid, body]) = (self.steps, message.parts());
        let parts = [tr, header, context, oid, body];
        let is_one_block =
            message.known_mu().is_none() && parts.iter().map(|part| part.len()).sum::<usize>() < SHAKE256;
        if !(is_one_block && ChallengeOf::<P>::IS_HASHED && self.streams.is_empty() && steps.backend.lanes_pay_for(2)) {
            self.sample_in_ball(c_tilde, c)?;
            return Ok(self.mu(tr, message, buffer));
        }
        let mut sponges = [Sponge::H; 2];
        hash_together(steps.backend, &mut [Some(parts), Some([c_tilde, &[], &[], &[], &[]])], &mut sponges);
        sponges[0].squeeze(&mut steps.backend, buffer);
        ChallengeOf::<P>::read(steps, c_tilde, &mut sponges[1], &mut steps.backend, c)?;
        Ok(&buffer[..steps.p.mu_len])
    }
}

//! FIPS 204, Algorithm 7, holding only w and one polynomial. The matrix streams by in every attempt,
//! y is sampled twice, and the secrets are read from the key where it lies.
//!
//! As on the fast path, the place of a rejection is public and the value that fails is not.

use core::fmt;
use core::task::Poll;

use zeroize::Zeroize;

use super::compact::Compact;
use super::keygen::generate;
use super::sparse::add_product;
use super::{LeafStack, MAX_PIECE_LEN, piece_len, steps};
use crate::algorithms::sign::finish;
use crate::hashing::{MAX_ATTEMPTS, mask_seed};
use crate::message::{Digest, known_tr};
use crate::params::{MAX_W1_LEN, SEED_LEN};
use crate::poly::Poly;
use crate::schemes::Scheme;
use crate::secret::{Secret, SecretScope, declassify, declassify_in_place};
use crate::sets::{ChallengeOf, CommitStack};
use crate::steps::{Challenge, ChallengeCode, HintBits, Steps};
use crate::streams::{Permute, Sponge, Xof};
use crate::{Backend, Error, Item, Message, ParameterSet, Randomness};

/// The coefficients handled at a time where a second polynomial would not fit.
const PIECE: usize = 32;

/// A signature that is made a few attempts at a time, so that a watchdog can be fed between them.
///
/// Between calls it holds only a count and the hash of the message, which it wipes when it is dropped.
///
/// ```
/// use lattisig_core::{Message, MlDsa44, ParameterSet, Randomness, low_memory};
///
/// # let (mut private, mut public) = ([0; MlDsa44::PRIVATE_KEY_LEN], [0; MlDsa44::PUBLIC_KEY_LEN]);
/// # let key = low_memory::keygen::<MlDsa44>(&[1; 32], &mut private, &mut public)?;
/// # let (rnd, feed_watchdog) = ([2; 32], || ());
/// let (message, mut signature) = (Message::new(b"challenge"), [0; MlDsa44::SIGNATURE_LEN]);
/// let mut signing = key.start_signing(&message, Randomness::Hedged(&rnd));
/// while signing.resume(1, &mut signature)?.is_pending() {
///     feed_watchdog();
/// }
/// # Ok::<(), lattisig_core::Error>(())
/// ```
#[must_use = "nothing is signed until `resume` is called"]
pub struct Signing<'a, P> {
    private: &'a [u8],
    message: &'a Message<'a, P>,
    randomness: Randomness<'a>,
    /// Known from the first attempt on. ρ″ is hashed again in each call, so no move can copy it.
    mu: Secret<Digest>,
    /// How many attempts have failed, or [`FINISHED`].
    rejected: usize,
}

/// A second run would use the same mask, and with a fault in one of them give away the key.
const FINISHED: usize = usize::MAX;

impl<'a, P: ParameterSet> Signing<'a, P> {
    #[inline(always)]
    pub(crate) fn new(private: &'a [u8], message: &'a Message<'a, P>, randomness: Randomness<'a>) -> Self {
        Self { private, message, randomness, mu: Secret::ZERO, rejected: 0 }
    }

    /// Makes at most this many more `attempts`. The first call also hashes the message.
    ///
    /// [`Poll::Ready`] means that the buffer holds the signature that [`sign`](super::SigningKeyRef::sign)
    /// gives. After [`Poll::Pending`] the buffer is zero, and free for other uses until the next call.
    ///
    /// # Errors
    ///
    /// As [`sign`](super::SigningKeyRef::sign). After `Ready`, [`Error::AlreadySigned`], which leaves the buffer alone.
    pub fn resume(&mut self, attempts: usize, signature: &mut [u8]) -> Result<Poll<()>, Error> {
        self.resume_with(&mut { Backend::PORTABLE }, attempts, signature)
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self, keccak: &mut impl Permute, signature: &mut [u8]) -> Result<(), Error> {
        self.resume_with(keccak, MAX_ATTEMPTS, signature).map(drop)
    }

    #[inline(always)]
    pub(super) fn resume_with(
        &mut self,
        keccak: &mut impl Permute,
        attempts: usize,
        signature: &mut [u8],
    ) -> Result<Poll<()>, Error> {
        if self.rejected == FINISHED {
            return Err(Error::AlreadySigned);
        }
        Item::Signature.check::<P>(signature)?;
        self.message.check_signer(P::PARAMS.private.tr.of(self.private))?;
        let outcome = self.attempt_until(keccak, self.rejected.saturating_add(attempts), signature);
        if !matches!(outcome, Ok(Poll::Ready(()))) {
            // It may hold a rejected z.
            signature.zeroize();
        }
        outcome
    }

    #[inline(never)]
    fn attempt_until(
        &mut self,
        keccak: &mut impl Permute,
        end: usize,
        signature: &mut [u8],
    ) -> Result<Poll<()>, Error> {
        let _scope = SecretScope::<(Poly, CommitStack<P>, LeafStack<P>)>::enter();
        let (p, private) = (P::PARAMS, self.private);

        // 6, 7
        if self.rejected == 0 {
            self.message.mu(keccak, known_tr(p.private.tr.of(private)), &mut self.mu);
        }
        let (mu, mut seed) = (&self.mu[..p.mu_len], Secret::ZERO);
        let seed = mask_seed::<P>(keccak, private, mu, self.randomness, &mut seed)?;

        let (mut w, mut c) = (Secret::<P::K<Compact>>::ZERO, Challenge::ZERO);
        let w = w.as_mut();

        while self.rejected < MAX_ATTEMPTS {
            if self.rejected == end {
                return Ok(Poll::Pending);
            }
            let kappa = self.rejected * p.row.l;

            // 11, 12: w = A·y
            multiply_masks::<P>(keccak, private, seed, kappa, w)?;

            // 13 to 16: c̃ = H(μ ‖ w1Encode(HighBits(w))), c = SampleInBall(c̃)
            let c_tilde = p.signature.challenge.of_mut(signature);
            commit::<P>(keccak, mu, w, c_tilde);
            ChallengeOf::<P>::decode(steps::<P>(), c_tilde, keccak, &mut c)?;

            // 18 to 33
            if subtract_cs2::<P>(private, &c, w)
                && write_z::<P>(keccak, private, &c, seed, kappa, signature)
                && write_hint::<P>(private, &c, w, signature)
            {
                self.rejected = FINISHED;
                return Ok(Poll::Ready(()));
            }
            self.rejected += 1;
        }
        Err(Error::TooManyAttempts)
    }
}

impl<P: ParameterSet> fmt::Debug for Signing<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signing<{}>(..)", P::NAME)
    }
}

/// Signs with a key that is on the stack meanwhile.
pub fn sign_from_seed<P: ParameterSet>(
    keccak: &mut impl Permute,
    seed: &[u8],
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    Item::Seed.check::<P>(seed)?;
    Item::Signature.check::<P>(signature)?;
    let mut private = Secret::<P::PrivateKeyBytes>::ZERO;
    generate::<P>(keccak, seed, private.as_mut(), None)?;
    Signing::new(private.as_ref(), message, randomness).finish(keccak, signature)
}

// The functions below are never inlined, so that their buffers share the same stack.

/// Leaves NTT(A·y) in `w`, a column at a time.
#[inline(never)]
fn multiply_masks<P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    seed: &[u8],
    kappa: usize,
    w: &mut [Compact],
) -> Result<(), Error> {
    let mut rho = [0; SEED_LEN];
    rho.copy_from_slice(P::PARAMS.private.rho.of(private));
    // Public: ρ is part of the public key.
    declassify_in_place(&mut rho);

    let mut y = Secret::<Poly>::ZERO;
    bytemuck::fill_zeroes(w);
    for j in 0..P::PARAMS.row.l {
        sample_mask::<P>(keccak, seed, kappa + j, &mut y);
        let y_hat = y.ntt(Backend::PORTABLE, P::PARAMS.ring);
        for (i, w) in w.iter_mut().enumerate() {
            w.add_matrix_product::<P>(keccak, &rho, i, j, y_hat)?;
        }
    }
    Ok(())
}

/// Brings w out of the NTT domain, and writes the challenge field.
#[inline(never)]
fn commit<P: ParameterSet>(keccak: &mut impl Permute, mu: &[u8], w: &mut [Compact], c_tilde: &mut [u8]) {
    let steps = steps::<P>();
    let (mut poly, mut w1) = (Secret::<Poly>::ZERO, Secret::<[u8; MAX_W1_LEN]>::ZERO);
    let mut hash = Secret::<Sponge>::ZERO;
    hash.absorb(keccak, mu);
    for w in w {
        w.invert(steps, &mut poly);
        w.write(0, &**poly);
        let w1 = steps.encode_high_bits(&mut poly, &mut w1);
        hash.absorb(keccak, w1);
    }
    hash.pad();
    ChallengeOf::<P>::commit(steps, &mut hash, keccak, c_tilde);
}

/// Lines 19, 21 and 23: turns w into r = w − c·s2, and tells whether ‖LowBits(r)‖ < γ2 − β.
#[inline(never)]
fn subtract_cs2<P: ParameterSet>(private: &[u8], c: &Challenge, w: &mut [Compact]) -> bool {
    let steps = steps::<P>();
    let (mut cs2, mut piece) = (Secret::<Poly>::ZERO, Secret::<[i32; PIECE]>::ZERO);
    for (i, w) in w.iter_mut().enumerate() {
        cs2.fill(0);
        add_product(c.terms(), steps.p.codes.secret, steps.p.private.s2.poly(i).of(private), &mut cs2);
        let mut too_large = false;
        for (n, cs2) in cs2.as_chunks::<PIECE>().0.iter().enumerate() {
            w.read(n * PIECE, &mut *piece);
            too_large |= steps.subtract_and_test_r0(&mut *piece, cs2);
            w.write(n * PIECE, &*piece);
        }
        // Public: the place of a rejection.
        if declassify(too_large) {
            return false;
        }
    }
    true
}

/// Lines 18, 20 and 23: writes z = y + c·s1, and tells whether ‖z‖ < γ1 − β.
#[inline(never)]
fn write_z<P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    c: &Challenge,
    seed: &[u8],
    kappa: usize,
    signature: &mut [u8],
) -> bool {
    let (steps, mut z) = (steps::<P>(), Secret::<Poly>::ZERO);
    for j in 0..steps.p.row.l {
        sample_mask::<P>(keccak, seed, kappa + j, &mut z);
        add_product(c.terms(), steps.p.codes.secret, steps.p.private.s1.poly(j).of(private), &mut z);
        // Public: the place of a rejection.
        if declassify(steps.z_is_too_large(&z)) {
            return false;
        }
        P::Scheme::pack_z(steps, &z, steps.p.signature.z.poly(j).of_mut(signature));
    }
    true
}

/// Lines 25 to 28 and 33: completes the signature, unless c·t0 or the hint is too large.
#[inline(never)]
fn write_hint<P: ParameterSet>(private: &[u8], c: &Challenge, r: &[Compact], signature: &mut [u8]) -> bool {
    let steps = steps::<P>();
    let (mut ct0, mut h) = (Secret::<Poly>::ZERO, Secret::<P::K<HintBits>>::ZERO);
    let mut ones = 0;
    for (i, (r, h)) in r.iter().zip(h.as_mut()).enumerate() {
        ct0.fill(0);
        add_product(c.terms(), steps.p.codes.t0, steps.p.private.t0.poly(i).of(private), &mut ct0);
        // Public: the place of a rejection.
        if declassify(steps.ct0_is_too_large(&ct0)) {
            return false;
        }
        ones += make_hint(steps, r, &mut ct0, h);
    }
    // Public: the place of a rejection.
    if declassify(ones > steps.p.row.omega) {
        return false;
    }
    finish(steps, h.as_mut(), signature);
    true
}

#[inline(never)]
fn make_hint(steps: Steps, r: &Compact, ct0: &mut Poly, h: &mut HintBits) -> usize {
    let (mut piece, mut ones) = (Secret::<[i32; PIECE]>::ZERO, 0);
    let pieces = ct0.as_chunks_mut::<PIECE>().0.iter_mut().zip(h.as_chunks_mut::<{ PIECE / 8 }>().0);
    for (n, (ct0, h)) in pieces.enumerate() {
        r.read(n * PIECE, &mut *piece);
        ones += steps.make_hint(&*piece, ct0, h);
    }
    ones
}

#[inline(never)]
fn sample_mask<P: ParameterSet>(keccak: &mut impl Permute, seed: &[u8], nonce: usize, y: &mut Poly) {
    let sampler = &P::PARAMS.masks;
    let mut chunk = Secret::<[u8; MAX_PIECE_LEN]>::ZERO;
    P::Xof::read_one(keccak, &sampler.stream, seed, nonce as u16, &mut chunk[..piece_len(sampler)], |stream| {
        P::Scheme::sample_mask(steps::<P>(), stream, y);
    });
}

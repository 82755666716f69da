//! ML-DSA.Verify_internal: FIPS 204, Algorithm 8.
//!
//! It takes one signature or several. Only their hashes are shared, so a verdict does not depend on the others.
//! Line 9, A·z − c·t1·2ᵈ, is computed as one product of (A | t1) with the vector (z, −2ᵈ·c).

use core::hint::black_box;

use crate::error::SignatureField;
use crate::hashing::{Commitment, Hashing};
use crate::message::Digest;
use crate::params::MAX_HASH_LEN;
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::secret::{SMALL_KERNELS, Secret};
use crate::sets::message_scope;
use crate::steps::{Challenge, Hints, Steps};
use crate::streams::{Input, Sponge};
use crate::{Error, Item, Message, ParameterSet};

#[derive(Clone, Copy)]
pub enum Key<'a, P: ParameterSet> {
    Bytes(&'a [u8]),
    Tables(&'a Tables<P>),
}

/// One signature to verify.
#[derive(Clone, Copy)]
pub struct Job<'a, P: ParameterSet> {
    key: Key<'a, P>,
    message: &'a Message<'a, P>,
    signature: &'a [u8],
    c_tilde: &'a [u8],
    h: Hints<'a>,
}

impl<'a, P: ParameterSet> Job<'a, P> {
    /// 2, 3: (c̃, z, h) = sigDecode(σ), and h ≠ ⊥. z is decoded when line 9 needs it.
    #[inline]
    pub fn new(
        steps: Steps,
        key: Result<Key<'a, P>, Error>,
        message: &'a Message<'a, P>,
        signature: &'a [u8],
    ) -> Result<Self, Error> {
        Item::Signature.check::<P>(signature)?;
        if !SMALL_KERNELS {
            // A signature is often far from the CPU. Asked for at once, its cache lines come in parallel.
            black_box(signature.as_chunks::<64>().0.iter().fold(0, |any, line| any | line[0]));
        }
        let c_tilde = steps.p.signature.challenge.of(signature);
        Ok(Self { key: key?, message, signature, c_tilde, h: steps.unpack_hint(signature)? })
    }

    #[inline]
    fn key_bytes(&self) -> Option<&'a [u8]> {
        if let Key::Bytes(public) = self.key { Some(public) } else { None }
    }
}

/// A job's hashes.
#[derive(Clone, Copy)]
struct Hashes {
    mu: Sponge,
    c: Sponge,
    /// Its sponge serves for tr first.
    commitment: Commitment,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl bytemuck::Zeroable for Hashes {}

pub type Verdict = Result<(), Error>;

/// The verdict on each of up to `N` jobs. The queue takes the keys of at most `MAX_LANES`.
#[inline(never)]
pub fn verify_each<P: ParameterSet, const N: usize>(
    steps: Steps,
    jobs: &mut [Result<Job<'_, P>, Error>],
) -> [Verdict; N] {
    // Each has its own frame, so that tables need none of the stack that a key's bytes do.
    #[inline(never)]
    fn with_bytes<P: ParameterSet>(steps: Steps, run: &mut dyn FnMut(&mut Hashing<P>, &mut [NttPoly])) {
        let mut row: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };
        run(&mut Hashing::<P>::for_public_key(steps), row.as_mut());
    }

    let (mut hashes, mut verdicts) = (Secret::<[Hashes; N]>::ZERO, [Err(Error::InvalidSignature); N]);
    let has_bytes = jobs.iter().flatten().any(|job| job.key_bytes().is_some());
    let mut run = |hashing: &mut Hashing<P>, row: &mut [NttPoly]| {
        verify(steps, hashing, jobs, &mut *hashes, row, &mut verdicts);
    };
    if has_bytes {
        with_bytes(steps, &mut run)
    } else {
        run(&mut Hashing::<P>::without_streams(steps), &mut [])
    }
    verdicts
}

/// A job that fails becomes its error, and takes no further part. `row` is room for a row of (Â | t̂1).
#[inline(never)]
fn verify<P: ParameterSet>(
    steps: Steps,
    hashing: &mut Hashing<P>,
    jobs: &mut [Result<Job<'_, P>, Error>],
    hashes: &mut [Hashes],
    row: &mut [NttPoly],
    verdicts: &mut [Verdict],
) {
    let _scope = message_scope();

    // 1, 5: Â = ExpandA(ρ). It is never held whole: each row is made, with t̂1, when line 9 needs it.
    start_expand_a(hashing, jobs);

    // 6: tr = H(pk), which a message that brings its own μ does not need.
    hashing.hash_each(each(jobs, hashes).filter_map(|(job, hashes)| {
        job.key_bytes()
            .filter(|_| job.message.known_mu().is_none())
            .map(|pk| Input::new(&mut hashes.commitment.hash, [pk]))
    }));

    // 7, 8: μ = H(tr ‖ M′), and H(c̃) for c
    hashing.hash_each(each(jobs, hashes).flat_map(|(job, hashes)| {
        let tr = match job.key {
            Key::Bytes(_) => hashes.commitment.hash.digest(P::PARAMS.private.tr.len()),
            Key::Tables(tables) => tables.tr(),
        };
        job.message
            .mu_input(tr, &mut hashes.mu)
            .into_iter()
            .chain(Hashing::<P>::challenge_input(job.c_tilde, &mut hashes.c))
    }));

    // 8 to 10, and 12 as far as w1′ goes
    let (mut response, mut w): (P::LPlusOne<NttPoly>, _) = (const { bytemuck::zeroed() }, Poly::ZERO);
    let has_idle_lanes = jobs.len() < steps.backend.lanes();
    for (n, hashes) in hashes[..jobs.len()].iter_mut().enumerate() {
        let Ok(job) = &jobs[n] else { continue };
        if let Err(error) = recover_w1(steps, hashing, job, hashes, has_idle_lanes, (row, response.as_mut(), &mut w)) {
            // The rest of its matrix is not wanted.
            if job.key_bytes().is_some() {
                start_expand_a(hashing, &jobs[n + 1..]);
            }
            jobs[n] = Err(error);
        }
    }

    // 12: c̃′ = H(μ ‖ w1Encode(w1′))
    hashing.hash_each(each(jobs, hashes).map(|(_, hashes)| hashes.commitment.rest()));

    // 13: c̃ = c̃′
    for ((job, hashes), verdict) in jobs.iter().zip(hashes).zip(verdicts) {
        *verdict = job.and_then(|job| {
            compare(job.c_tilde, |c_tilde_prime| hashing.finish_commitment(&mut hashes.commitment, c_tilde_prime))
        });
    }
}

/// The arithmetic of one job, in the room of the last argument. Jobs too few to fill the lanes at line 12 hash
/// what they can of w1′ beside the matrix.
#[inline]
fn recover_w1<P: ParameterSet>(
    steps: Steps,
    hashing: &mut Hashing<P>,
    job: &Job<'_, P>,
    hashes: &mut Hashes,
    has_idle_lanes: bool,
    (row, response, w): (&mut [NttPoly], &mut [NttPoly], &mut Poly),
) -> Result<(), Error> {
    // 8: c = SampleInBall(c̃)
    let mut c = Challenge::ZERO;
    hashing.sample_in_ball(job.c_tilde, &mut hashes.c, &mut c)?;

    // 13: ‖z‖ < γ1 − β, tested as z is decoded and transformed for line 9
    let (z_hat, c_hat) = response.split_at_mut(steps.p.row.l);
    for (j, z_hat) in z_hat.iter_mut().enumerate() {
        steps.ntt(z_hat, |z| {
            unpack_z::<P>(steps, job.signature, j, z);
            check_z(steps, z)
        })?;
    }
    steps.ntt(&mut c_hat[0], |poly| c.write(-1 << steps.p.rounding.d, poly));

    hashes.commitment.start(job.message.mu_from(&hashes.mu));
    for i in 0..steps.p.row.k {
        // 9: w′ = NTT⁻¹(Â ∘ NTT(z) − NTT(c) ∘ NTT(t1·2ᵈ))
        let row = match job.key {
            Key::Bytes(public) => expand_row(steps, hashing, public, i, row)?,
            Key::Tables(tables) => tables.rows.as_ref()[i].as_ref(),
        };
        steps.product(row, response, w);

        // 10: w1′ = UseHint(h, w′)
        steps.use_hint(&job.h, i, w);
        steps.backend.high_bits(&steps.p.rounding, &mut **w);
        hashes.commitment.append(steps, w);
        if has_idle_lanes {
            hashing.catch_up(&mut hashes.commitment);
        }
    }
    Ok(())
}

/// The jobs that have not failed.
#[inline]
fn each<'j, 'a, P: ParameterSet>(
    jobs: &'j [Result<Job<'a, P>, Error>],
    hashes: &'j mut [Hashes],
) -> impl Iterator<Item = (&'j Job<'a, P>, &'j mut Hashes)> {
    jobs.iter().zip(hashes).filter_map(|(job, hashes)| Some((job.as_ref().ok()?, hashes)))
}

fn start_expand_a<P: ParameterSet>(hashing: &mut Hashing<P>, jobs: &[Result<Job<'_, P>, Error>]) {
    let keys = jobs.iter().flatten().filter_map(Job::key_bytes);
    hashing.start_expand_a(keys.map(|public| P::PARAMS.public.rho.of(public)));
}

/// Polynomial `j` of z.
#[inline]
pub fn unpack_z<P: ParameterSet>(steps: Steps, signature: &[u8], j: usize, z: &mut Poly) {
    P::Scheme::unpack_z(steps, steps.p.signature.z.poly(j).of(signature), z);
}

#[inline]
pub fn check_z(steps: Steps, z: &Poly) -> Result<(), Error> {
    if steps.z_is_too_large(z) { Err(Error::MalformedSignature(SignatureField::Z)) } else { Ok(()) }
}

/// Whether `commit` writes the challenge field that was `given`.
#[inline]
pub fn compare(given: &[u8], commit: impl FnOnce(&mut [u8])) -> Result<(), Error> {
    let mut buffer = [0; MAX_HASH_LEN];
    let computed = buffer.get_mut(..given.len()).ok_or(Error::InvalidSignature)?;
    commit(computed);
    if computed.iter().eq(given) { Ok(()) } else { Err(Error::InvalidSignature) }
}

/// Row `i` of (Â | t̂1).
fn expand_row<'r, P: ParameterSet>(
    steps: Steps,
    hashing: &mut Hashing<P>,
    public: &[u8],
    i: usize,
    row: &'r mut [NttPoly],
) -> Result<&'r [NttPoly], Error> {
    steps.ntt(&mut row[steps.p.row.l], |t1| steps.unpack_t1(public, i, t1));
    hashing.next_row_of_a(row)?;
    Ok(row)
}

/// What lines 1, 5 and 6 derive from the key alone.
pub struct Tables<P: ParameterSet> {
    rows: P::K<P::LPlusOne<NttPoly>>,
    tr: Digest,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> bytemuck::Zeroable for Tables<P> {}

impl<P: ParameterSet> Tables<P> {
    #[inline(never)]
    pub fn fill(&mut self, steps: Steps, public: &[u8]) -> Result<(), Error> {
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_public_key(steps);
        hashing.start_expand_a([steps.p.public.rho.of(public)]);
        let mut tr = Sponge::H;
        hashing.hash_each([Input::new(&mut tr, [public])]);
        self.tr.copy_from_slice(tr.digest(MAX_HASH_LEN));
        for (i, row) in self.rows.as_mut().iter_mut().enumerate() {
            expand_row(steps, hashing, public, i, row.as_mut())?;
        }
        Ok(())
    }

    #[inline]
    pub fn tr(&self) -> &[u8] {
        &self.tr[..P::PARAMS.private.tr.len()]
    }
}

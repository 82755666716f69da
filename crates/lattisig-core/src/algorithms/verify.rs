//! ML-DSA.Verify_internal: FIPS 204, Algorithm 8.
//!
//! Line 9, A·z − c·t1·2ᵈ, is computed as one product of (A | t1) with the vector (z, −2ᵈ·c).

use crate::error::SignatureField;
use crate::hashing::Hashing;
use crate::message::Digest;
use crate::params::{MAX_HASH_LEN, MAX_W1_LEN};
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::secret::Secret;
use crate::sets::message_scope;
use crate::steps::{Challenge, Hints, Steps};
use crate::{Error, Message, ParameterSet};

/// Verifies under a key that is given as its bytes.
#[inline(never)]
pub fn verify_from_bytes<P: ParameterSet>(
    steps: Steps,
    public: &[u8],
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_public_key(steps);

    // 1, 5: Â = ExpandA(ρ). It is never held whole: each row is made, with t̂1, when line 9 needs it.
    hashing.start_expand_a(steps.p.public.rho.of(public));
    let mut row: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };

    // 6: tr = H(pk), which a message that brings its own μ does not need.
    let mut tr = [0; MAX_HASH_LEN];
    let tr = &mut tr[..steps.p.private.tr.len()];
    if message.known_mu().is_none() {
        hashing.hash(public, tr);
    }

    verify(steps, hashing, tr, message, signature, |hashing, i, response, w| {
        expand_row(steps, hashing, public, i, row.as_mut())?;
        steps.product(row.as_ref(), response, w);
        Ok(())
    })
}

/// The lines that depend on the signature. `multiply` writes row `i` of (A | t1) times a vector, and
/// is called for each row in order.
fn verify<P: ParameterSet>(
    steps: Steps,
    hashing: &mut Hashing<P>,
    tr: &[u8],
    message: &Message<'_, P>,
    signature: &[u8],
    mut multiply: impl FnMut(&mut Hashing<P>, usize, &[NttPoly], &mut Poly) -> Result<(), Error>,
) -> Result<(), Error> {
    let _scope = message_scope();

    // 2, 3: (c̃, z, h) = sigDecode(σ), and h ≠ ⊥
    let c_tilde = steps.p.signature.challenge.of(signature);
    let h = steps.unpack_hint(signature)?;

    // 7, 8: μ = H(tr ‖ M′), c = SampleInBall(c̃)
    let (mut mu, mut c) = (Secret::<Digest>::ZERO, Challenge::ZERO);
    let mu = hashing.mu_and_sample_in_ball(tr, message, &mut mu, c_tilde, &mut c)?;

    // 13: ‖z‖ < γ1 − β, tested as z is decoded and transformed for line 9
    let mut response: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };
    transform_response::<P>(steps, signature, &c, response.as_mut())?;

    // 12: c̃′ = H(μ ‖ w1Encode(w1′)), a row at a time
    hashing.start_hash(mu);
    let (mut w, mut w1) = (Poly::ZERO, [0; MAX_W1_LEN]);
    for i in 0..steps.p.row.k {
        // 9: w′ = NTT⁻¹(Â ∘ NTT(z) − NTT(c) ∘ NTT(t1·2ᵈ))
        multiply(hashing, i, response.as_ref(), &mut w)?;

        // 10: w1′ = UseHint(h, w′)
        hashing.append(encode_hinted(steps, &h, i, &mut w, &mut w1));
    }

    // 13: c̃ = c̃′
    compare(c_tilde, |c_tilde_prime| hashing.finish_commitment(c_tilde_prime))
}

/// Polynomial `j` of z, if it is small enough.
#[inline]
pub fn unpack_z<P: ParameterSet>(steps: Steps, signature: &[u8], j: usize, z: &mut Poly) -> Result<(), Error> {
    P::Scheme::unpack_z(steps, steps.p.signature.z.poly(j).of(signature), z);
    if steps.z_is_too_large(z) { Err(Error::MalformedSignature(SignatureField::Z)) } else { Ok(()) }
}

/// NTT(z, −2ᵈ·c).
pub(super) fn transform_response<P: ParameterSet>(
    steps: Steps,
    signature: &[u8],
    c: &Challenge,
    out: &mut [NttPoly],
) -> Result<(), Error> {
    let l = steps.p.row.l;
    for (j, z_hat) in out[..l].iter_mut().enumerate() {
        steps.ntt(z_hat, |z| unpack_z::<P>(steps, signature, j, z))?;
    }
    steps.ntt(&mut out[l], |poly| c.write(-1 << steps.p.rounding.d, poly));
    Ok(())
}

/// w1Encode(UseHint(h, w)) for polynomial `i`. Overwrites `w`.
#[inline]
pub fn encode_hinted<'a>(
    steps: Steps,
    hints: &Hints<'_>,
    i: usize,
    w: &mut Poly,
    buffer: &'a mut [u8; MAX_W1_LEN],
) -> &'a [u8] {
    steps.use_hint(hints, i, w);
    steps.encode_high_bits(w, buffer)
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
fn expand_row<P: ParameterSet>(
    steps: Steps,
    hashing: &mut Hashing<P>,
    public: &[u8],
    i: usize,
    row: &mut [NttPoly],
) -> Result<(), Error> {
    steps.ntt(&mut row[steps.p.row.l], |t1| steps.unpack_t1(public, i, t1));
    hashing.next_row_of_a(row)
}

/// What lines 1, 5 and 6 derive from the key alone.
pub struct Tables<P: ParameterSet> {
    pub(super) rows: P::K<P::LPlusOne<NttPoly>>,
    tr: Digest,
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> bytemuck::Zeroable for Tables<P> {}

impl<P: ParameterSet> Tables<P> {
    #[inline(never)]
    pub fn fill(&mut self, steps: Steps, public: &[u8]) -> Result<(), Error> {
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_public_key(steps);
        hashing.start_expand_a(steps.p.public.rho.of(public));
        hashing.hash(public, &mut self.tr);
        for (i, row) in self.rows.as_mut().iter_mut().enumerate() {
            expand_row(steps, hashing, public, i, row.as_mut())?;
        }
        Ok(())
    }

    #[inline]
    pub fn tr(&self) -> &[u8] {
        &self.tr[..P::PARAMS.private.tr.len()]
    }

    #[inline(never)]
    pub fn verify(&self, steps: Steps, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        verify(steps, &mut Hashing::<P>::for_prepared_key(steps), self.tr(), message, signature, |_, i, response, w| {
            steps.product(self.rows.as_ref()[i].as_ref(), response, w);
            Ok(())
        })
    }
}

//! ML-DSA.Verify_internal: FIPS 204, Algorithm 8.
//!
//! Line 9, A·z − c·t1·2ᵈ, is computed as one product of (A | t1) with the vector (z, −2ᵈ·c).

use super::matrix::{self, Streams};
use super::sign::ChallengeOf;
use crate::backend::State;
use crate::error::SignatureField;
use crate::message::{Digest, known_tr, tr_of};
use crate::params::{MAX_HASH_LEN, MAX_W1_LEN};
use crate::poly::{NttPoly, Poly};
use crate::schemes::Scheme;
use crate::steps::{Challenge, ChallengeCode, Hints, Steps};
use crate::streams::{Beside, Permute, Queue, Sponge, depth};
use crate::{Error, Message, ParameterSet};

/// A public key, as the verifier uses it. Hashing through it may advance the matrix.
trait Key<P>: Permute {
    /// μ = H(tr ‖ M′). It may run the permutation that is due in `waiting` on the way.
    fn mu<'m>(&mut self, message: &Message<'_, P>, waiting: &mut Sponge, buffer: &'m mut Digest) -> &'m [u8];

    /// Row `i` of (Â | t̂1). Rows are asked for in order.
    fn row(&mut self, i: usize) -> Result<&[NttPoly], Error>;
}

fn verify<P: ParameterSet>(
    steps: Steps,
    key: &mut impl Key<P>,
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    // 2, 3
    let hints = steps.unpack_hint(signature)?;
    let c_tilde = steps.p.signature.challenge.of(signature);

    // 6 to 8: μ = H(H(pk) ‖ M′), c = SampleInBall(c̃)
    let (mut mu, mut stream, mut c) = ([0; MAX_HASH_LEN], Sponge::H, Challenge::ZERO);
    ChallengeOf::<P>::open(c_tilde, &mut stream, key);
    let mu = key.mu(message, &mut stream, &mut mu);
    ChallengeOf::<P>::read(steps, c_tilde, &mut stream, key, &mut c)?;

    // 13: ‖z‖ < γ1 − β
    let mut response: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };
    transform_response::<P>(steps, signature, &c, response.as_mut())?;

    // 5, 9 to 12: c̃′ = H(μ ‖ w1Encode(UseHint(h, A·z − c·t1·2ᵈ)))
    let mut hash = Sponge::H;
    hash.absorb(key, mu);
    let (mut w, mut w1) = (Poly::ZERO, [0; MAX_W1_LEN]);
    for i in 0..steps.p.row.k {
        steps.product(key.row(i)?, response.as_ref(), &mut w);
        hash.absorb(key, encode_hinted(steps, &hints, i, &mut w, &mut w1));
    }
    hash.pad();

    // 13: c̃ = c̃′
    compare_challenge::<P>(steps, &mut hash, signature)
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

/// Whether the padded `hash` gives the signature's challenge field.
#[inline(never)]
pub fn compare_challenge<P: ParameterSet>(mut steps: Steps, hash: &mut Sponge, signature: &[u8]) -> Result<(), Error> {
    let given = steps.p.signature.challenge.of(signature);
    let mut buffer = [0; MAX_HASH_LEN];
    let computed = buffer.get_mut(..given.len()).ok_or(Error::InvalidSignature)?;
    ChallengeOf::<P>::commit(steps, hash, &mut steps.backend, computed);
    if computed.iter().eq(given) { Ok(()) } else { Err(Error::InvalidSignature) }
}

/// Row `i` of (Â | t̂1).
fn expand_row<'a, P: ParameterSet>(
    steps: Steps,
    public: &[u8],
    streams: &mut impl Queue<'a>,
    i: usize,
    row: &mut [NttPoly],
) -> Result<(), Error> {
    steps.ntt(&mut row[steps.p.row.l], |t1| steps.unpack_t1(public, i, t1));
    matrix::next_row::<P>(steps, streams, row)
}

/// A key from its bytes. The queue is deep enough to stay busy while they are hashed.
struct Expanding<'a, 'b, P: ParameterSet> {
    steps: Steps,
    public: &'a [u8],
    streams: &'b mut Streams<'a, P, { depth(16) }>,
    row: &'b mut [NttPoly],
}

impl<P: ParameterSet> Permute for Expanding<'_, '_, P> {
    #[inline]
    fn permute(&mut self, state: &mut State) {
        self.streams.permute(state);
    }
}

impl<P: ParameterSet> Key<P> for Expanding<'_, '_, P> {
    fn mu<'m>(&mut self, message: &Message<'_, P>, _: &mut Sponge, buffer: &'m mut Digest) -> &'m [u8] {
        message.mu(self.streams, tr_of::<P, _>(self.public), buffer)
    }

    fn row(&mut self, i: usize) -> Result<&[NttPoly], Error> {
        expand_row::<P>(self.steps, self.public, self.streams, i, self.row)?;
        Ok(self.row)
    }
}

#[inline(never)]
pub fn verify_from_bytes<P: ParameterSet>(
    steps: Steps,
    public: &[u8],
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    let mut streams = matrix::streams(steps, steps.p.public.rho.of(public));
    let mut row: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };
    verify(steps, &mut Expanding::<P> { steps, public, streams: &mut streams, row: row.as_mut() }, message, signature)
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
        let mut streams: Streams<P, { depth(16) }> = matrix::streams(steps, steps.p.public.rho.of(public));
        let mut hash = Sponge::H;
        hash.absorb_last(&mut streams, &[public]);
        hash.squeeze(&mut streams, &mut self.tr);
        for (i, row) in self.rows.as_mut().iter_mut().enumerate() {
            expand_row::<P>(steps, public, &mut streams, i, row.as_mut())?;
        }
        Ok(())
    }

    #[inline]
    pub fn tr(&self) -> &[u8] {
        &self.tr[..P::PARAMS.private.tr.len()]
    }

    #[inline(never)]
    pub fn verify(&self, steps: Steps, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        verify(steps, &mut Prepared { steps, tables: self }, message, signature)
    }
}

struct Prepared<'a, P: ParameterSet> {
    steps: Steps,
    tables: &'a Tables<P>,
}

impl<P: ParameterSet> Permute for Prepared<'_, P> {
    #[inline]
    fn permute(&mut self, state: &mut State) {
        self.steps.backend.permute(state);
    }
}

impl<P: ParameterSet> Key<P> for Prepared<'_, P> {
    fn mu<'m>(&mut self, message: &Message<'_, P>, waiting: &mut Sponge, buffer: &'m mut Digest) -> &'m [u8] {
        message.mu(&mut Beside { backend: self.steps.backend, other: waiting }, known_tr(self.tables.tr()), buffer)
    }

    fn row(&mut self, i: usize) -> Result<&[NttPoly], Error> {
        Ok(self.tables.rows.as_ref()[i].as_ref())
    }
}

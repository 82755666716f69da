//! FIPS 204, Algorithm 8, a row of w at a time. z is decoded and transformed again for each row.

use super::compact::Compact;
use super::steps;
use crate::algorithms::sign::ChallengeOf;
use crate::algorithms::verify::{compare_challenge, encode_hinted, unpack_z};
use crate::message::tr_of;
use crate::params::{MAX_HASH_LEN, MAX_W1_LEN};
use crate::poly::Poly;
use crate::steps::{Challenge, ChallengeCode, Hints};
use crate::streams::Sponge;
use crate::{Error, Message, ParameterSet};

pub fn verify<P: ParameterSet>(public: &[u8], message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
    let mut steps = steps::<P>();
    let hints = steps.unpack_hint(signature)?;
    let mut c = Challenge::ZERO;
    ChallengeOf::<P>::decode(steps, steps.p.signature.challenge.of(signature), &mut steps.backend, &mut c)?;

    let mut hash = Sponge::H;
    absorb_mu(public, message, &mut hash);
    absorb_w1::<P>(public, signature, &c, &hints, &mut hash)?;
    hash.pad();
    compare_challenge::<P>(steps, &mut hash, signature)
}

// The functions below are never inlined, so that their buffers share the same stack.

#[inline(never)]
fn absorb_mu<P: ParameterSet>(public: &[u8], message: &Message<'_, P>, hash: &mut Sponge) {
    let (mut backend, mut mu) = (steps::<P>().backend, [0; MAX_HASH_LEN]);
    let mu = message.mu(&mut backend, tr_of::<P, _>(public), &mut mu);
    hash.absorb(&mut backend, mu);
}

#[inline(never)]
fn absorb_w1<P: ParameterSet>(
    public: &[u8],
    signature: &[u8],
    c: &Challenge,
    hints: &Hints<'_>,
    hash: &mut Sponge,
) -> Result<(), Error> {
    let steps = steps::<P>();
    let (p, backend) = (steps.p, steps.backend);
    let (mut poly, mut sum) = (Poly::ZERO, Compact::ZERO);
    for i in 0..p.row.k {
        // −2ᵈ·c·t1 + A·z
        c.write(-1 << p.rounding.d, &mut poly);
        sum.set_factor(p.ring, poly.ntt(backend, p.ring));
        steps.unpack_t1(public, i, &mut poly);
        sum.multiply(p.ring, poly.ntt(backend, p.ring));
        for j in 0..p.row.l {
            unpack_z::<P>(steps, signature, j, &mut poly)?;
            sum.add_matrix_product::<P>(p.public.rho.of(public), i, j, poly.ntt(backend, p.ring))?;
        }
        sum.invert(steps, &mut poly);
        absorb_row::<P>(hints, i, &mut poly, hash);
    }
    Ok(())
}

#[inline(never)]
fn absorb_row<P: ParameterSet>(hints: &Hints<'_>, i: usize, w: &mut Poly, hash: &mut Sponge) {
    let (mut steps, mut w1) = (steps::<P>(), [0; MAX_W1_LEN]);
    let w1 = encode_hinted(steps, hints, i, w, &mut w1);
    hash.absorb(&mut steps.backend, w1);
}

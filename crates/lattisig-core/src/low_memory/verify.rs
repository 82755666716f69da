//! FIPS 204, Algorithm 8, a row of w at a time. z is decoded and transformed again for each row.

use super::compact::Compact;
use super::{MatrixChunk, steps};
use crate::algorithms::verify::{compare, unpack_z};
use crate::backend::THUMB2;
use crate::message::tr_of;
use crate::params::{MAX_HASH_LEN, MAX_W1_LEN};
use crate::poly::Poly;
use crate::secret::{SMALL_KERNELS, StackWipe};
use crate::sets::{ChallengeOf, CommitStack};
use crate::steps::{Challenge, ChallengeCode, Hints};
use crate::streams::{Permute, Sponge};
use crate::{Error, Item, Message, ParameterSet};

/// More stack than [`verify_unwiped`] uses. `cargo xtask firmware` checks that.
type Stack<P> = (Poly, Compact, MatrixChunk<P>, CommitStack<P>, [usize; FRAMES]);

/// With Thumb-2, the call just fits 3 KiB.
const FRAMES: usize = if !SMALL_KERNELS {
    1024
} else if THUMB2 {
    284
} else {
    328
};

/// The message and the signature may be secret, as a bearer token is: FIPS 204, section 3.6.3.
#[inline]
pub fn verify<P: ParameterSet>(
    keccak: &mut impl Permute,
    public: &[u8],
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    Item::Signature.check::<P>(signature)?;
    let _stack = StackWipe::<Stack<P>>::ON_DROP;
    verify_unwiped(keccak, public, message, signature)
}

#[inline(never)]
fn verify_unwiped<P: ParameterSet>(
    keccak: &mut impl Permute,
    public: &[u8],
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    let steps = steps::<P>();
    let hints = steps.unpack_hint(signature)?;
    let mut c = Challenge::ZERO;
    ChallengeOf::<P>::decode(steps, steps.p.signature.challenge.of(signature), keccak, &mut c)?;

    let mut hash = Sponge::H;
    absorb_mu(keccak, public, message, &mut hash);
    absorb_w1::<P>(keccak, public, signature, &c, &hints, &mut hash)?;
    hash.pad();
    compare_challenge::<P>(keccak, &mut hash, signature)
}

// The functions below are never inlined, so that their buffers share the same stack.

#[inline(never)]
fn absorb_mu<P: ParameterSet>(keccak: &mut impl Permute, public: &[u8], message: &Message<'_, P>, hash: &mut Sponge) {
    let mut mu = [0; MAX_HASH_LEN];
    let mu = message.mu(keccak, tr_of::<P, _>(public), &mut mu);
    hash.absorb(keccak, mu);
}

#[inline(never)]
fn absorb_w1<P: ParameterSet>(
    keccak: &mut impl Permute,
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
            sum.add_matrix_product::<P>(keccak, p.public.rho.of(public), i, j, poly.ntt(backend, p.ring))?;
        }
        sum.invert(steps, &mut poly);
        absorb_row::<P>(keccak, hints, i, &mut poly, hash);
    }
    Ok(())
}

#[inline(never)]
fn absorb_row<P: ParameterSet>(
    keccak: &mut impl Permute,
    hints: &Hints<'_>,
    i: usize,
    w: &mut Poly,
    hash: &mut Sponge,
) {
    let (steps, mut w1) = (steps::<P>(), [0; MAX_W1_LEN]);
    steps.use_hint(hints, i, w);
    hash.absorb(keccak, steps.encode_high_bits(w, &mut w1));
}

#[inline(never)]
fn compare_challenge<P: ParameterSet>(
    keccak: &mut impl Permute,
    hash: &mut Sponge,
    signature: &[u8],
) -> Result<(), Error> {
    let given = P::PARAMS.signature.challenge.of(signature);
    compare(given, |computed| ChallengeOf::<P>::commit(steps::<P>(), hash, keccak, computed))
}

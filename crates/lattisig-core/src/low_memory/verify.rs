//! FIPS 204, Algorithm 8, a row of w at a time. z is decoded and transformed again for each row.

use super::compact::Compact;
use super::{MatrixChunk, steps};
use crate::algorithms::verify::{check_z, compare, unpack_z};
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

/// Where the verifier finds the public key.
pub trait Key<P> {
    fn absorb_tr(&self, keccak: &mut impl Permute, hash: &mut Sponge);

    fn rho(&self) -> &[u8];

    /// Each row is asked for once, and in order.
    fn unpack_t1(&mut self, keccak: &mut impl Permute, i: usize, t1: &mut Poly) -> Result<(), Error>;
}

impl<P: ParameterSet> Key<P> for &[u8] {
    #[inline(always)]
    fn absorb_tr(&self, keccak: &mut impl Permute, hash: &mut Sponge) {
        tr_of::<P, _>(self)(keccak, hash);
    }

    #[inline(always)]
    fn rho(&self) -> &[u8] {
        P::PARAMS.public.rho.of(self)
    }

    #[inline(always)]
    fn unpack_t1(&mut self, _: &mut impl Permute, i: usize, t1: &mut Poly) -> Result<(), Error> {
        steps::<P>().unpack_t1(self, i, t1);
        Ok(())
    }
}

/// The message and the signature may be secret, as a bearer token is: FIPS 204, section 3.6.3.
#[inline]
pub fn verify<P: ParameterSet>(
    keccak: &mut impl Permute,
    public: impl Key<P>,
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
    public: impl Key<P>,
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<(), Error> {
    let steps = steps::<P>();
    let hints = steps.unpack_hint(signature)?;
    let mut c = Challenge::ZERO;
    ChallengeOf::<P>::decode(steps, steps.p.signature.challenge.of(signature), keccak, &mut c)?;

    let mut hash = Sponge::H;
    absorb_mu(keccak, &public, message, &mut hash);
    absorb_w1::<P>(keccak, public, signature, &c, &hints, &mut hash)?;
    hash.pad();
    compare_challenge::<P>(keccak, &mut hash, signature)
}

// The functions below are never inlined, so that their buffers share the same stack.

#[inline(never)]
fn absorb_mu<P: ParameterSet>(
    keccak: &mut impl Permute,
    public: &impl Key<P>,
    message: &Message<'_, P>,
    hash: &mut Sponge,
) {
    let mut mu = [0; MAX_HASH_LEN];
    let mu = message.mu(keccak, |keccak, hash| public.absorb_tr(keccak, hash), &mut mu);
    hash.absorb(keccak, mu);
}

#[inline(never)]
fn absorb_w1<P: ParameterSet>(
    keccak: &mut impl Permute,
    mut public: impl Key<P>,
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
        public.unpack_t1(keccak, i, &mut poly)?;
        sum.multiply(p.ring, poly.ntt(backend, p.ring));
        for j in 0..p.row.l {
            unpack_z::<P>(steps, signature, j, &mut poly);
            if i == 0 {
                check_z(steps, &poly)?;
            }
            sum.add_matrix_product::<P>(keccak, public.rho(), i, j, poly.ntt(backend, p.ring))?;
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

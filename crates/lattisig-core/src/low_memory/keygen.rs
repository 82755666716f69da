//! FIPS 204, Algorithm 6, a row of t at a time.

use zeroize::Zeroize;

use super::compact::Compact;
use super::{LeafStack, MAX_PIECE_LEN, piece_len, steps};
use crate::algorithms::keygen::check_field;
use crate::backend::N;
use crate::error::KeyField;
use crate::hashing::expand_entropy;
use crate::message::Digest;
use crate::params::{MAX_HASH_LEN, SEED_LEN};
use crate::poly::Poly;
use crate::schemes::Scheme;
use crate::secret::{Secret, SecretScope, declassify_in_place};
use crate::streams::{Permute, Sponge, Xof};
use crate::{Error, Item, ParameterSet};

/// The longest packed polynomial of t0 or t1.
const MAX_T_LEN: usize = 14 * N / 8;

/// Writes the private key, and the public key if there is a buffer for it. An error leaves no secret.
pub fn generate<P: ParameterSet>(
    keccak: &mut impl Permute,
    xi: &[u8],
    private: &mut [u8],
    public: Option<&mut [u8]>,
) -> Result<(), Error> {
    Item::Seed.check::<P>(xi)?;
    Item::PrivateKey.check::<P>(private)?;
    let public = checked_or_empty::<P>(public)?;
    let layout = &P::PARAMS.private;
    sample_secrets::<P>(keccak, xi, private);
    let (rest, t0) = private.split_at_mut(layout.len() - layout.t0.len());
    let tr = derive::<P>(keccak, rest, public, |i, packed| {
        t0[i * packed.len()..][..packed.len()].copy_from_slice(packed);
        Ok(())
    })
    .inspect_err(|_| private.zeroize())?;
    layout.tr.of_mut(private).copy_from_slice(&tr[..layout.tr.len()]);
    Ok(())
}

/// Refuses a corrupt private key, and writes its public key if there is a buffer for it.
pub fn check<P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    public: Option<&mut [u8]>,
) -> Result<(), Error> {
    Item::PrivateKey.check::<P>(private)?;
    let public = checked_or_empty::<P>(public)?;
    let layout = &P::PARAMS.private;
    check_secrets::<P>(private)?;
    let tr = derive::<P>(keccak, private, public, |i, packed| {
        check_field(private, layout.t0.poly(i), packed, KeyField::T0)
    })?;
    check_field(private, layout.tr, &tr[..layout.tr.len()], KeyField::Tr)
}

/// The unused half of a `None` is whatever a register last held, which may be a secret. So it must not be
/// passed on to a function that could save it to the stack.
#[inline(always)]
fn checked_or_empty<P: ParameterSet>(public: Option<&mut [u8]>) -> Result<&mut [u8], Error> {
    public.map_or(Ok(&mut []), |public| Item::PublicKey.check::<P>(public).map(|()| public))
}

#[inline(never)]
fn check_secrets<P: ParameterSet>(private: &[u8]) -> Result<(), Error> {
    let _scope = SecretScope::<LeafStack<P>>::enter();
    let mut scratch = Secret::<Poly>::ZERO;
    steps::<P>().check_secrets(private, &mut scratch)
}

/// Lines 1 and 4.
#[inline(never)]
fn sample_secrets<P: ParameterSet>(keccak: &mut impl Permute, xi: &[u8], private: &mut [u8]) {
    let _scope = SecretScope::<LeafStack<P>>::enter();
    let steps = steps::<P>();
    let (mut buffer, mut s) = (Secret::ZERO, Secret::<Poly>::ZERO);
    let sigma = expand_entropy::<P>(keccak, xi, private, &mut buffer);

    let sampler = &steps.p.secrets;
    let mut chunk = Secret::<[u8; MAX_PIECE_LEN]>::ZERO;
    for n in 0..steps.p.row.l + steps.p.row.k {
        P::Xof::read_one(keccak, &sampler.stream, sigma, n as u16, &mut chunk[..piece_len(sampler)], |stream| {
            P::Scheme::sample_secret(steps, stream, &mut s);
        });
        steps.pack_secret(&s, n, private);
    }
}

/// Lines 3 and 5 to 9, from the ρ, s1 and s2 of `private`. Hands over each packed polynomial of t0,
/// fills `public` unless it is empty, and returns tr.
#[inline(never)]
fn derive<P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    public: &mut [u8],
    mut take_t0: impl FnMut(usize, &[u8]) -> Result<(), Error>,
) -> Result<Digest, Error> {
    let _scope = SecretScope::<LeafStack<P>>::enter();
    let steps = steps::<P>();
    let (p, backend) = (steps.p, steps.backend);

    let mut rho = [0; SEED_LEN];
    rho.copy_from_slice(p.private.rho.of(private));
    // Public: ρ is part of the public key.
    declassify_in_place(&mut rho);
    let mut hash = Sponge::H;
    hash.absorb(keccak, &rho);
    if !public.is_empty() {
        p.public.rho.of_mut(public).copy_from_slice(&rho);
    }

    let (mut poly, mut sum) = (Secret::<Poly>::ZERO, Secret::<Compact>::ZERO);
    let (mut low, mut packed) = (Secret::<[i32; 32]>::ZERO, Secret::<[u8; MAX_T_LEN]>::ZERO);
    for i in 0..p.row.k {
        *sum = Compact::ZERO;
        for j in 0..p.row.l {
            steps.unpack_secret(private, j, &mut poly);
            sum.add_matrix_product::<P>(keccak, &rho, i, j, poly.ntt(backend, p.ring))?;
        }
        sum.invert(steps, &mut poly);

        // (t1, t0) = Power2Round(A·s1 + s2), 32 coefficients at a time.
        let mut s2 = p.private.s2.poly(i).of(private);
        for (piece, high) in poly.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            backend.unpack(p.codes.secret, s2, &mut *low);
            // An index that could panic would make the compiler divide, to count the safe steps.
            s2 = s2.get(p.codes.secret.len(32)..).unwrap_or_default();
            backend.add_and_power2round(&p.rounding, high, &mut *low);
            backend.pack(p.codes.t0, &*low, &mut packed[p.codes.t0.len(32 * piece)..]);
        }
        take_t0(i, &packed[..p.codes.t0.poly_len()])?;

        let t1 = &mut packed[..p.codes.t1.poly_len()];
        steps.pack_t1(&poly, t1);
        hash.absorb(keccak, t1);
        if !public.is_empty() {
            p.public.t1.poly(i).of_mut(public).copy_from_slice(t1);
        }
    }

    let mut tr = [0; MAX_HASH_LEN];
    hash.pad();
    hash.squeeze(keccak, &mut tr);
    Ok(tr)
}

//! ML-DSA.KeyGen_internal: FIPS 204, Algorithm 6.

use subtle::ConstantTimeEq;

use crate::error::KeyField;
use crate::hashing::Hashing;
use crate::params::Field;
use crate::poly::{NttPoly, Poly};
use crate::secret::{Secret, declassify, declassify_in_place};
use crate::sets::{keygen_scope, secret_scope};
use crate::steps::Steps;
use crate::streams::{Input, Sponge};
use crate::{Error, ParameterSet};

/// Writes both keys. Each part of the private key is encoded (line 10) as soon as it is known. On an
/// error, the caller wipes `private`.
#[inline(never)]
pub fn generate<P: ParameterSet>(steps: Steps, xi: &[u8], private: &mut [u8], public: &mut [u8]) -> Result<(), Error> {
    let _scope = keygen_scope::<P>();
    let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_streams(steps);

    // 1: (ρ, ρ′, K) = H(ξ ‖ k ‖ l)
    let mut buffer = Secret::ZERO;
    let rho_prime = hashing.expand_entropy(xi, private, &mut buffer);

    // 4: (s1, s2) = ExpandS(ρ′)
    hashing.expand_s(rho_prime, |n, s| steps.pack_secret(s, n, private));

    complete(steps, hashing, private, public)
}

/// Lines 3 and 5 to 10: from ρ, s1 and s2 in `private`, writes its t0 and tr, and the public key.
/// They run a row at a time, so that Â is never held whole.
#[inline(always)]
fn complete<P: ParameterSet>(
    steps: Steps,
    hashing: &mut Hashing<P>,
    private: &mut [u8],
    public: &mut [u8],
) -> Result<(), Error> {
    let p = steps.p;

    // 8, 9: pk and its hash start with ρ.
    let rho = p.public.rho.of_mut(public);
    rho.copy_from_slice(p.private.rho.of(private));
    hashing.start_expand_a([&*rho]);
    let mut tr = Sponge::H;
    hashing.absorb(&mut tr, rho);

    // 5: NTT(s1)
    let mut s1_hat = Secret::<P::L<NttPoly>>::ZERO;
    for (j, s1_hat) in s1_hat.as_mut().iter_mut().enumerate() {
        steps.ntt(s1_hat, |s1| steps.unpack_secret(private, j, s1));
    }

    let mut a_hat: P::L<NttPoly> = const { bytemuck::zeroed() };
    let (mut t1, mut t0) = (Secret::<Poly>::ZERO, Secret::<Poly>::ZERO);
    for i in 0..p.row.k {
        // 3: Â = ExpandA(ρ)
        hashing.next_row_of_a(a_hat.as_mut())?;

        // 5, 6: (t1, t0) = Power2Round(NTT⁻¹(Â ∘ NTT(s1)) + s2). The two terms become the two parts.
        steps.product(a_hat.as_ref(), s1_hat.as_ref(), &mut t1);
        steps.unpack_secret(private, p.row.l + i, &mut t0);
        steps.backend.add_and_power2round(&p.rounding, &mut **t1, &mut **t0);

        // 8: pk = pkEncode(ρ, t1)
        let packed_t1 = p.public.t1.poly(i).of_mut(public);
        steps.pack_t1(&t1, packed_t1);

        // 9: tr = H(pk)
        hashing.absorb(&mut tr, packed_t1);

        // 10: sk = skEncode(ρ, K, tr, s1, s2, t0)
        steps.backend.pack(p.codes.t0, &**t0, p.private.t0.poly(i).of_mut(private));
    }
    hashing.hash_each([Input::new(&mut tr, [])]);
    p.private.tr.of_mut(private).copy_from_slice(tr.digest(p.private.tr.len()));
    Ok(())
}

/// Copies `expanded` to `private` and writes its public key, unless it is corrupt. On an error, the
/// caller wipes `private`.
#[inline(never)]
pub fn load<P: ParameterSet>(
    steps: Steps,
    expanded: &[u8],
    private: &mut [u8],
    public: &mut [u8],
) -> Result<(), Error> {
    let _scope = secret_scope::<P>();
    let layout = &steps.p.private;
    let mut scratch = Secret::<Poly>::ZERO;
    steps.check_secrets(expanded, &mut scratch)?;
    private.copy_from_slice(expanded);
    // Public: ρ is part of the public key.
    declassify_in_place(layout.rho.of_mut(private));
    complete::<P>(steps, &mut Hashing::<P>::for_streams(steps), private, public)?;
    check_field(expanded, layout.t0, layout.t0.of(private), KeyField::T0)?;
    check_field(expanded, layout.tr, layout.tr.of(private), KeyField::Tr)
}

/// Refuses a key whose `field` is not what was `derived` from the rest of it.
pub fn check_field(expanded: &[u8], field: Field, derived: &[u8], name: KeyField) -> Result<(), Error> {
    // Every field is whole words, and `subtle` pays for a barrier on each item that it compares.
    let words = |bytes| <[u8]>::as_chunks(bytes).0.iter().map(|&word| u64::from_ne_bytes(word));
    let difference = words(field.of(expanded)).zip(words(derived)).fold(0, |difference, (a, b)| difference | (a ^ b));
    // Public: true for every real key.
    if declassify(difference.ct_eq(&0).unwrap_u8()) == 1 { Ok(()) } else { Err(Error::CorruptPrivateKey(name)) }
}

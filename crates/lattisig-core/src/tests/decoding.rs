//! The fields of a signature, one at a time, against the reference's decoder.

use std::vec;
use std::vec::Vec;

use lattisig_reference::{Set, Signature, pack};

use super::inputs::{noise, sets_by, widen};
use crate::params::Params;
use crate::poly::Poly;
use crate::schemes::{Scheme, skcn};
use crate::steps::{Bitmap, Challenge, ChallengeCode, Hashed, Steps};
use crate::streams::Sponge;
use crate::{Backend, Error, SignatureField};

fn steps(p: &'static Params) -> Steps {
    Steps { backend: Backend::PORTABLE, p }
}

/// A well-encoded signature with hints at these positions of the whole vector.
fn encoded(set: &Set, hints: &[usize]) -> Vec<u8> {
    let mut h = vec![[0; 256]; set.k];
    hints.iter().for_each(|&position| h.as_flattened_mut()[position] = 1);
    let (c_tilde, z) = (vec![0; set.c_tilde_len], vec![[0; 256]; set.l]);
    set.encode_signature(&Signature { c_tilde, c: set.sample_in_ball(b""), z, h })
}

fn check_hint(set: &Set, p: &'static Params, signature: &[u8]) {
    let hints = steps(p).unpack_hint(signature);
    let Some(Signature { h, .. }) = set.decode_signature(signature) else {
        return assert_eq!(hints.err(), Some(Error::MalformedSignature(SignatureField::Hint)), "{}", set.name);
    };
    for (i, h) in h.iter().enumerate() {
        let mut w = Poly::ZERO;
        steps(p).use_hint(hints.as_ref().unwrap(), i, &mut w);
        assert_eq!(w.map(|w| i64::from(w != 0)), *h, "{}", set.name);
    }

    let bits = Vec::from_iter(h.iter().map(|h| pack(1, h).try_into().unwrap()));
    let mut packed = signature.to_vec();
    p.signature.hint.of_mut(&mut packed).fill(0xa5);
    steps(p).pack_hint(&bits, &mut packed);
    assert_eq!(packed, signature, "{}", set.name);
}

/// Sets the bytes of the hint that matter, one at a time, to the values that matter.
fn check_hints(set: &Set, p: &'static Params) {
    let Set { k, omega, .. } = *set;
    for hints in [vec![], vec![0, 1, 200, 256 * (k - 1) + 1, 256 * k - 1], Vec::from_iter(300..300 + omega)] {
        let signature = encoded(set, &hints);
        check_hint(set, p, &signature);
        for at in [0, 1, 4, 5, omega - 1, omega, omega + 1, omega + k - 1] {
            for value in [0, 1, 2, 6, omega as u8, omega as u8 + 1, 255] {
                let mut signature = signature.clone();
                p.signature.hint.of_mut(&mut signature)[at] = value;
                check_hint(set, p, &signature);
            }
        }
    }
}

#[test]
fn hints_of_the_smallest_set() {
    let (set, p) = sets_by(|set| set.k).min_by_key(|(set, _)| set.k).unwrap();
    check_hints(&set, p);
}

#[test]
fn slow_hints_of_every_set() {
    sets_by(|set| set.name).for_each(|(set, p)| check_hints(&set, p));
}

fn decode<C: ChallengeCode>(p: &'static Params, field: &[u8]) -> Result<[i64; 256], Error> {
    let (mut c, mut poly) = (Challenge::ZERO, Poly::ZERO);
    C::decode(steps(p), field, &mut { Backend::PORTABLE }, &mut c)?;
    c.write(3, &mut poly);
    Ok(widen(&poly))
}

#[test]
fn challenges_from_a_hash() {
    for (set, p) in sets_by(|set| set.c_tilde_len).filter(|(set, _)| set.c_tilde_len > 0) {
        for c_tilde in (0..10).map(|seed| noise(seed, set.c_tilde_len)) {
            assert_eq!(decode::<Hashed>(p, &c_tilde), Ok(set.sample_in_ball(&c_tilde).map(|c| 3 * c)));
        }
    }
}

#[test]
fn challenges_as_a_bitmap_and_their_neighbours() {
    let (set, p) = sets_by(|set| set.c_tilde_len).find(|(set, _)| set.c_tilde_len == 0).unwrap();
    let mut signature = encoded(&set, &[]);
    for seed in 0..4 {
        let (mut backend, mut hash) = (Backend::PORTABLE, Sponge::H);
        hash.absorb_last(&mut backend, &[&[seed]]);
        Bitmap::commit(steps(p), &mut hash, &mut backend, p.signature.challenge.of_mut(&mut signature));
        assert_eq!(set.decode_signature(&signature).unwrap().c, set.sample_in_ball(&[seed]));

        for bit in (0..8).chain(250..258).chain(314..320) {
            let mut signature = signature.clone();
            p.signature.challenge.of_mut(&mut signature)[bit / 8] ^= 1 << (bit % 8);
            let expected = set.decode_signature(&signature).map(|signature| signature.c.map(|c| 3 * c));
            let expected = expected.ok_or(Error::MalformedSignature(SignatureField::Challenge));
            assert_eq!(decode::<Bitmap>(p, p.signature.challenge.of(&signature)), expected, "bit {bit}");
        }
    }
}

#[test]
fn any_bytes_are_a_z_of_skcn() {
    let (set, p) = sets_by(|set| set.scheme).find(|(set, _)| set.name == "SKCN").unwrap();
    for bytes in [vec![0; 608], vec![0xff; 608], noise(0, 608)] {
        let (mut z, mut packed) = (Poly::ZERO, [0xa5; 608]);
        skcn::Skcn::unpack_z(steps(p), &bytes, &mut z);
        assert_eq!([widen(&z)], set.decode_z(&bytes)[..]);
        skcn::Skcn::pack_z(steps(p), &z, &mut packed);
        assert_eq!(packed[..], bytes);
    }
}

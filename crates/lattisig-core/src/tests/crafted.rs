//! Signatures, messages and keys made with the reference to lie at a bound, for one set of each kind
//! of challenge and rounding. The package `lattisig-tests` takes the first two through all sets.

use std::vec::Vec;
use std::{format, vec};

use lattisig_reference::{Randomness, Rejection, Scheme, Set, norm, pure_message};
use serde_json::Value;

use super::routes;
use crate::round2::Dilithium1;
use crate::skcn::Skcn;
use crate::{Error, KeyField, MlDsa44, ParameterSet};

fn entry<P: ParameterSet>(file: &str) -> (Set, Value) {
    let entries: Vec<Value> = serde_json::from_str(file).unwrap();
    (Set::named(P::NAME).unwrap(), entries.into_iter().find(|entry| entry["set"] == P::NAME).unwrap())
}

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

fn m_prime(set: &Set, message: &[u8]) -> Vec<u8> {
    if set.scheme == Scheme::MlDsa { pure_message(b"", message) } else { message.into() }
}

fn check_forgeries<P: ParameterSet>() {
    let (_, entry) = entry::<P>(include_str!("../../../../kats/forgeries.json"));
    let cases = entry["cases"].as_array().unwrap();
    let signatures = Vec::from_iter(cases.iter().map(|case| bytes(&case["signature"])));
    let verdicts = routes::verify::<P>(&bytes(&entry["public"]), &bytes(&entry["message"]), &signatures);
    for (case, verdict) in cases.iter().zip(verdicts) {
        assert_eq!(case["verdict"], format!("{verdict:?}"), "{}: {}", P::NAME, case["note"]);
    }
}

#[test]
fn forgeries() {
    check_forgeries::<MlDsa44>();
    check_forgeries::<Dilithium1>();
    check_forgeries::<Skcn>();
}

fn check_boundaries<P: ParameterSet>() {
    let (set, entry) = entry::<P>(include_str!("../../../../kats/boundaries.json"));
    let private = set.keygen(&bytes(&entry["seed"])).1;
    for (boundary, message) in entry["messages"].as_object().unwrap() {
        let message = message.as_str().unwrap().as_bytes();
        let expected = set.sign(&private, &m_prime(&set, message), Randomness::Deterministic);
        assert!(routes::sign::<P>(&private, message) == Ok(expected), "{}: {boundary}", P::NAME);
    }
}

#[test]
fn signing_at_the_bounds_of_z_r0_and_the_hint() {
    check_boundaries::<MlDsa44>();
}

/// An honest key meets this bound once in millions of signatures. But c does not depend on t0, so t0
/// can be chosen to fit the challenge of an attempt that passes the other tests.
fn check_ct0<P: ParameterSet>() {
    let set = Set::named(P::NAME).unwrap();
    let mut key = set.decode_private_key(&set.keygen(&vec![1; set.seed_len()]).1);
    key.t0 = vec![[0; 256]; set.k];
    let first_attempt = |key: &_, message: u8| {
        let signer = set.signer(&set.encode_private_key(key));
        signer.attempts(&signer.mu(&m_prime(&set, &[message])), Randomness::Deterministic).next().unwrap()
    };
    let message = (0..).find(|&message| first_attempt(&key, message).rejections.is_empty()).unwrap();
    let c = first_attempt(&key, message).signature.c;

    for (row, target) in [(0, set.gamma2 - 1), (0, -set.gamma2), (set.k - 1, set.gamma2)] {
        // The last coefficient of c·t0 is the sum of c[i]·t0[255 − i]. Each term takes a fair share.
        let (mut key, mut rest) = (key.clone(), target);
        for (done, i) in (0..256).filter(|&i| c[i] != 0).enumerate() {
            let share = rest / (set.tau - done) as i64;
            (key.t0[row][255 - i], rest) = (c[i] * share, rest - share);
        }
        let attempt = first_attempt(&key, message);
        assert_eq!(norm(&attempt.ct0), target.abs());
        assert_eq!(attempt.rejections, Vec::from_iter((target.abs() == set.gamma2).then_some(Rejection::Ct0)));

        let private = set.encode_private_key(&key);
        let expected = set.sign(&private, &m_prime(&set, &[message]), Randomness::Deterministic);
        assert!(routes::sign::<P>(&private, &[message]) == Ok(expected), "{}: {target}", P::NAME);
    }
}

#[test]
fn signing_at_the_bound_of_ct0() {
    check_ct0::<MlDsa44>();
}

#[test]
fn slow_signing_at_the_bound_of_ct0_in_the_other_schemes() {
    check_ct0::<Dilithium1>();
    check_ct0::<Skcn>();
}

#[test]
fn an_honest_key_loads_and_verifies_and_a_corrupt_one_is_refused() {
    type P = Dilithium1;
    let set = Set::named(P::NAME).unwrap();
    let (public, private) = set.keygen(&[1; 96]);
    assert_eq!(routes::load::<P>(&private), Ok(()));
    let signature = set.sign(&private, b"m", Randomness::Deterministic);
    let mut signatures = vec![signature; 6];
    signatures[1][0] ^= 1;
    signatures[5].pop();
    let verdicts = routes::verify::<P>(&public, b"m", &signatures);
    assert!(verdicts.iter().map(Result::is_ok).eq([true, false, true, true, true, false]), "{verdicts:?}");

    for field in [KeyField::S1, KeyField::S2, KeyField::T0, KeyField::Tr] {
        let mut key = set.decode_private_key(&private);
        match field {
            KeyField::S1 => key.s1[set.l - 1][255] = -set.eta - 1,
            KeyField::S2 => key.s2[0][0] = -set.eta - 1,
            KeyField::T0 => key.t0[0][0] ^= 1,
            // The same change in two words, which a careless comparison would let cancel.
            KeyField::Tr => [0, 40].into_iter().for_each(|at| key.tr[at] ^= 1),
        }
        assert_eq!(routes::load::<P>(&set.encode_private_key(&key)), Err(Error::CorruptPrivateKey(field)));
    }
}

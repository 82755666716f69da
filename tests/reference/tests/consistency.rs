//! What can be checked with no outside vectors.

use lattisig_reference::{Poly, Randomness, SETS, Set};
use std::array::from_fn;

#[test]
fn every_set_verifies_what_it_signed_and_nothing_else() {
    for set in SETS {
        let (pk, sk) = set.keygen(&vec![1; set.seed_len()]);
        let signature = set.sign(&sk, b"message", Randomness::Hedged(&[2; 32]));
        assert!(set.verify(&pk, b"message", &signature), "{}", set.name);
        assert!(!set.verify(&pk, b"massage", &signature), "{}", set.name);
        for bad in [vec![], vec![0; signature.len()], vec![0xff; signature.len()]] {
            assert!(!set.verify(&pk, b"message", &bad), "{}", set.name);
        }
    }
}

#[test]
fn the_ntt_multiplies_as_the_schoolbook_does() {
    for name in ["ml-dsa-44", "skcn"] {
        let set = Set::named(name).unwrap();
        let a: Poly = from_fn(|i| (i as i64 - 99).pow(7));
        let b: Poly = from_fn(|i| i64::MIN + (i as i64).pow(5));
        let (a_hat, b_hat) = (set.ntt(&a), set.ntt(&b));
        assert_eq!(set.inverse_ntt(&from_fn(|i| a_hat[i] * b_hat[i])), set.multiply(&a, &b));
    }
}

#[test]
fn a_crafted_signature_fails_only_at_the_bound() {
    for name in ["ML-DSA-44", "Dilithium1-R2", "SKCN"] {
        let set = Set::named(name).unwrap();
        let (pk, sk) = set.keygen(&vec![3; set.seed_len()]);
        let bound = set.z_bound();
        for (value, valid) in [(bound, false), (-bound, false), (1 - bound, true)] {
            let bytes = set.signer(&sk).sign_with_z(b"message", 300, value);
            let signature = set.decode_signature(&bytes).unwrap();
            assert_eq!(signature.z[1][44], value);
            assert!(set.challenge_matches(&pk, &set.mu(&pk, b"message"), &signature));
            assert_eq!(set.verify(&pk, b"message", &bytes), valid, "{name}");
        }
    }
}

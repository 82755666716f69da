//! The signer's rejection tests, on messages whose first attempt lies exactly at a bound.

use lattisig::Randomness;
use lattisig_tests::{Boundary, Input, Path, Secret, m_prime};

use crate::json::{bytes, kat, list, set};

#[test]
fn each_rejection_test_is_exact() {
    for entry in list(&kat!("boundaries.json")) {
        let (set, seed) = (set(&entry["set"]), bytes(&entry["seed"]));
        let (public, private) = set.keygen(&seed);
        let signer = set.signer(&private);
        for boundary in Boundary::ALL {
            let message = entry["messages"][format!("{boundary:?}")].as_str().unwrap().as_bytes();
            assert!(Boundary::met_by(&signer, message).contains(&boundary), "{}: {boundary:?}", set.name);
            let mu = signer.mu(&m_prime(set, message));
            let expected = signer.sign_mu(&mu, lattisig_reference::Randomness::Deterministic);
            for path in Path::all(set) {
                let signature = path.sign(Secret::Seed(&seed), Input::Plain(message), Randomness::Deterministic);
                assert!(signature.unwrap() == expected, "{path}: {boundary:?}");
                assert_eq!(path.verify(&public, Input::Plain(message), &expected), Ok(()), "{path}: {boundary:?}");
            }
        }
    }
}

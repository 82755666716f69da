//! Cases and edge cases made with the code of each scheme's authors, on every route.

use lattisig::Randomness;
use lattisig_reference::{SETS, Scheme, Set};
use lattisig_tests::{Input, Keys, Path, Secret};
use serde_json::Value;

use crate::json::{bytes, list, outside};

fn file_of(set: Set, extension: &str) -> Value {
    let (folder, suffix) = match set.scheme {
        Scheme::MlDsa => ("ml-dsa", ""),
        Scheme::Round3 => ("round3", "-R3"),
        Scheme::Round2 => ("round2", "-R2"),
        Scheme::Skcn => ("skcn", ""),
        Scheme::Draft => unreachable!("`cargo xtask interop` runs its code instead"),
    };
    outside(&format!("{folder}/{}.{extension}", set.name.strip_suffix(suffix).unwrap()))
}

fn check_signature(path: &Path, keys: &Keys, case: &Value, field: &str, randomness: Randomness) {
    let (message, expected) = (bytes(&case["message"]), bytes(&case[field]));
    let signature = path.sign(Secret::Expanded(&keys.private), Input::Plain(&message), randomness).unwrap();
    assert!(signature == expected, "{path}: {field} of {}", case["message"]);
    assert_eq!(path.verify(&keys.public, Input::Plain(&message), &signature), Ok(()), "{path}");
}

fn check_case(path: &Path, case: &Value) -> Keys {
    let keys = path.keys(Secret::Seed(&bytes(&case["entropy"]))).unwrap();
    assert!(keys == Keys { public: bytes(&case["pk"]), private: bytes(&case["sk"]) }, "{path}: {}", case["entropy"]);
    check_signature(path, &keys, case, "sig", Randomness::Deterministic);
    keys
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn cases() {
    for set in SETS.into_iter().filter(|set| !matches!(set.scheme, Scheme::MlDsa | Scheme::Draft)) {
        for case in list(&file_of(set, "json")["cases"]) {
            for path in Path::all(set) {
                let keys = check_case(&path, case);
                if set.scheme != Scheme::Skcn {
                    check_signature(&path, &keys, case, "sig_randomized", Randomness::MaskSeed(&bytes(&case["rnd"])));
                }
            }
        }
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn edge_cases() {
    for set in SETS.into_iter().filter(|set| !set.aes && set.scheme != Scheme::Draft) {
        let file = file_of(set, "edge.json");
        for path in Path::all(set) {
            let keys = path.keys(Secret::Seed(&bytes(&file["entropy"]))).unwrap();
            assert!(keys.public == bytes(&file["pk"]), "{path}");
            for case in list(&file["sign"]) {
                check_signature(&path, &keys, case, "sig", Randomness::Deterministic);
            }
            for case in list(&file["verify"]) {
                let verdict = path.verify(&keys.public, Input::Plain(&bytes(&case["message"])), &bytes(&case["sig"]));
                assert_eq!(case["valid"], verdict.is_ok(), "{path}: {}: {verdict:?}", case["note"]);
            }
        }
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn a_case_from_an_independent_library() {
    for case in list(&outside("round3/itzmeanjan-example.json")["cases"]) {
        for path in Path::all(Set::named("Dilithium2-R3").unwrap()) {
            check_case(&path, case);
        }
    }
}

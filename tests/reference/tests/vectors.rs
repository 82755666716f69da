//! The reference against NIST's cases and the output of the authors' code.

use lattisig_reference::{Randomness, SETS, Scheme, Set, pure_message};
use serde_json::Value;
use std::path::Path;

fn load(file: &str) -> Value {
    let folder = std::env::var_os("LATTISIG_VECTORS").expect("LATTISIG_VECTORS is set");
    serde_json::from_slice(&std::fs::read(Path::new(&folder).join(file)).expect(file)).unwrap()
}

fn load_for(set: &Set, extension: &str) -> Value {
    let folder = match set.scheme {
        Scheme::MlDsa => "ml-dsa",
        Scheme::Round3 => "round3",
        Scheme::Round2 => "round2",
        Scheme::Skcn => "skcn",
        Scheme::Draft => unreachable!("no such file exists for the draft"),
    };
    let stem = set.name.trim_end_matches("-R2").trim_end_matches("-R3");
    load(&format!("{folder}/{stem}.{extension}"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().filter(|list| !list.is_empty()).expect("a list of cases")
}

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

fn m_prime(set: &Set, case: &Value) -> Vec<u8> {
    match set.scheme {
        Scheme::MlDsa => pure_message(b"", &bytes(&case["message"])),
        _ => bytes(&case["message"]),
    }
}

fn check_deterministic(set: &Set, pk: &[u8], sk: &[u8], case: &Value) {
    let (m_prime, signature) = (m_prime(set, case), bytes(&case["sig"]));
    assert_eq!(set.sign(sk, &m_prime, Randomness::Deterministic), signature, "{}", set.name);
    assert!(set.verify(pk, &m_prime, &signature), "{}", set.name);
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn cases() {
    for set in SETS.iter().filter(|set| !matches!(set.scheme, Scheme::MlDsa | Scheme::Draft)) {
        for case in list(&load_for(set, "json")["cases"]) {
            let (pk, sk) = set.keygen(&bytes(&case["entropy"]));
            assert_eq!((&pk, &sk), (&bytes(&case["pk"]), &bytes(&case["sk"])), "{}", set.name);
            check_deterministic(set, &pk, &sk, case);
            if set.scheme != Scheme::Skcn {
                let seed = bytes(&case["rnd"]);
                let signature = set.sign(&sk, &m_prime(set, case), Randomness::MaskSeed(&seed));
                assert_eq!(signature, bytes(&case["sig_randomized"]), "{}", set.name);
            }
        }
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn edge_cases() {
    for set in SETS.iter().filter(|set| !set.aes && set.scheme != Scheme::Draft) {
        let file = load_for(set, "edge.json");
        let (pk, sk) = set.keygen(&bytes(&file["entropy"]));
        for case in list(&file["sign"]) {
            check_deterministic(set, &pk, &sk, case);
        }
        for case in list(&file["verify"]) {
            let valid = set.verify(&pk, &m_prime(set, case), &bytes(&case["sig"]));
            assert_eq!(case["valid"], valid, "{}: {}", set.name, case["note"]);
        }
    }
}

/// Each test of an ACVP file with its group and set. The reference knows nothing of pre-hashing.
fn acvp_tests(file: &Value) -> Vec<(Set, &Value, &Value)> {
    let mut tests = Vec::new();
    for group in list(&file["testGroups"]).iter().filter(|group| group["preHash"] != "preHash") {
        let set = Set::named(group["parameterSet"].as_str().unwrap()).unwrap();
        tests.extend(list(&group["tests"]).iter().map(|test| (set, group, test)));
    }
    tests
}

fn acvp_mu(group: &Value, test: &Value, hash: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    if group["externalMu"] == true {
        bytes(&test["mu"])
    } else if group["signatureInterface"] == "internal" {
        hash(&bytes(&test["message"]))
    } else {
        hash(&pure_message(&bytes(&test["context"]), &bytes(&test["message"])))
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn acvp_keygen() {
    let file = load("acvp/keyGen.json");
    let tests = acvp_tests(&file);
    assert_eq!(tests.len(), 75);
    for (set, _, test) in tests {
        assert_eq!(set.keygen(&bytes(&test["seed"])), (bytes(&test["pk"]), bytes(&test["sk"])));
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn acvp_sign() {
    let (file, results) = (load("acvp/sigGen.prompt.json"), load("acvp/sigGen.expectedResults.json"));
    let tests = acvp_tests(&file);
    assert_eq!(tests.len(), 270);
    for (set, group, test) in tests {
        let mut answers = list(&results["testGroups"]).iter().flat_map(|group| list(&group["tests"]));
        let answer = answers.find(|answer| answer["tcId"] == test["tcId"]).unwrap();
        let signer = set.signer(&bytes(&test["sk"]));
        let mu = acvp_mu(group, test, |m_prime| signer.mu(m_prime));
        let rnd = test.get("rnd").map(|rnd| bytes(rnd).try_into().unwrap());
        let randomness = rnd.as_ref().map_or(Randomness::Deterministic, Randomness::Hedged);
        assert_eq!(signer.sign_mu(&mu, randomness), bytes(&answer["signature"]), "{}", test["tcId"]);
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn acvp_verify() {
    let file = load("acvp/sigVer.json");
    let tests = acvp_tests(&file);
    assert_eq!(tests.len(), 135);
    for (set, group, test) in tests {
        let pk = bytes(&test["pk"]);
        let mu = acvp_mu(group, test, |m_prime| set.mu(&pk, m_prime));
        let valid = set.verify_mu(&pk, &mu, &bytes(&test["signature"]));
        assert_eq!(test["testPassed"], valid, "{}", test["tcId"]);
    }
}

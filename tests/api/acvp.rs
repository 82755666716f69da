//! NIST's cases for ML-DSA, on every route.

use lattisig::{Error, PreHash, Randomness};
use lattisig_tests::{Input, Keys, Path, Secret};
use serde_json::Value;
use sha2::{Digest, Sha256};
use shake::ExtendableOutput;

use crate::json::{bytes, list, outside, set};

/// Each test of a file, with its group.
fn tests(file: &Value) -> Vec<(&Value, &Value)> {
    let groups = list(&file["testGroups"]).iter();
    groups.flat_map(|group| list(&group["tests"]).iter().map(move |test| (group, test))).collect()
}

fn prehash(name: &str, message: &[u8]) -> (PreHash, Vec<u8>) {
    fn xof<X: ExtendableOutput + Default>(message: &[u8], len: usize) -> Vec<u8> {
        let mut digest = vec![0; len];
        X::digest_xof(message, &mut digest);
        digest
    }
    match name {
        "SHA2-224" => (PreHash::Sha224, sha2::Sha224::digest(message).to_vec()),
        "SHA2-256" => (PreHash::Sha256, sha2::Sha256::digest(message).to_vec()),
        "SHA2-384" => (PreHash::Sha384, sha2::Sha384::digest(message).to_vec()),
        "SHA2-512" => (PreHash::Sha512, sha2::Sha512::digest(message).to_vec()),
        "SHA2-512/224" => (PreHash::Sha512_224, sha2::Sha512_224::digest(message).to_vec()),
        "SHA2-512/256" => (PreHash::Sha512_256, sha2::Sha512_256::digest(message).to_vec()),
        "SHA3-224" => (PreHash::Sha3_224, sha3::Sha3_224::digest(message).to_vec()),
        "SHA3-256" => (PreHash::Sha3_256, sha3::Sha3_256::digest(message).to_vec()),
        "SHA3-384" => (PreHash::Sha3_384, sha3::Sha3_384::digest(message).to_vec()),
        "SHA3-512" => (PreHash::Sha3_512, sha3::Sha3_512::digest(message).to_vec()),
        "SHAKE-128" => (PreHash::Shake128, xof::<shake::Shake128>(message, 32)),
        "SHAKE-256" => (PreHash::Shake256, xof::<shake::Shake256>(message, 64)),
        _ => panic!("unknown hash {name}"),
    }
}

/// Gives `check` the test's message, in the form that its group asks for.
fn with_input(group: &Value, test: &Value, check: impl FnOnce(Input)) {
    if group["externalMu"] == true {
        check(Input::Mu(&bytes(&test["mu"]).try_into().unwrap()));
    } else if group["signatureInterface"] == "internal" {
        check(Input::Internal(&bytes(&test["message"])));
    } else if group["preHash"] == "preHash" {
        let (hash, digest) = prehash(test["hashAlg"].as_str().unwrap(), &bytes(&test["message"]));
        check(Input::Prehashed(hash, &digest, &bytes(&test["context"])));
    } else {
        check(Input::Context(&bytes(&test["message"]), &bytes(&test["context"])));
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn key_generation() {
    let file = outside("acvp/keyGen.json");
    assert_eq!(tests(&file).len(), 75);
    for (group, test) in tests(&file) {
        let keys = Keys { public: bytes(&test["pk"]), private: bytes(&test["sk"]) };
        for path in Path::all(set(&group["parameterSet"])) {
            for secret in [Secret::Seed(&bytes(&test["seed"])), Secret::Expanded(&keys.private)] {
                assert!(path.keys(secret).unwrap() == keys, "{path}: case {}", test["tcId"]);
            }
        }
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn signing() {
    let (file, answers) = (outside("acvp/sigGen.prompt.json"), outside("acvp/sigGen.expectedResults.json"));
    assert_eq!((tests(&file).len(), tests(&answers).len()), (360, 360));
    for ((group, test), (_, answer)) in tests(&file).into_iter().zip(tests(&answers)) {
        assert_eq!(test["tcId"], answer["tcId"]);
        let (private, expected) = (bytes(&test["sk"]), bytes(&answer["signature"]));
        let rnd = (group["deterministic"] == false).then(|| bytes(&test["rnd"]).try_into().unwrap());
        let randomness = rnd.as_ref().map_or(Randomness::Deterministic, Randomness::Hedged);
        with_input(group, test, |input| {
            for path in Path::all(set(&group["parameterSet"])) {
                let sign = |input: Input| path.sign(Secret::Expanded(&private), input, randomness);
                let signature = match (sign(input), input) {
                    (Err(Error::WeakPreHash { .. }), Input::Prehashed(hash, digest, context)) => {
                        sign(Input::Internal(&[&[1, context.len() as u8], context, hash.oid_der(), digest].concat()))
                    }
                    (signed, _) => signed,
                };
                assert!(signature.unwrap() == expected, "{path}: case {}", test["tcId"]);
            }
        });
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn verification() {
    let file = outside("acvp/sigVer.json");
    assert_eq!(tests(&file).len(), 180);
    for (group, test) in tests(&file) {
        let (public, signature) = (bytes(&test["pk"]), bytes(&test["signature"]));
        with_input(group, test, |input| {
            for path in Path::all(set(&group["parameterSet"])) {
                let verdict = path.verify(&public, input, &signature);
                assert_eq!(test["testPassed"], verdict.is_ok(), "{path}: case {}: {verdict:?}", test["tcId"]);
            }
        });
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn rare_and_many_rejections() {
    let file = outside("acvp/rejection-cases.json");
    let cases = [list(&file["rejection_paths"]), list(&file["many_rejections"])].concat();
    assert_eq!(cases.len(), 27);
    for case in &cases {
        let (seed, m_prime) = (bytes(&case["seed"]), bytes(&case["m_prime"]));
        for path in Path::all(set(&case["set"])) {
            let Keys { public, private } = path.keys(Secret::Seed(&seed)).unwrap();
            let digest = Sha256::new().chain_update(&public).chain_update(private).finalize();
            assert_eq!(digest[..], bytes(&case["sha256_pk_sk"]), "{path}: {case}");

            let input = Input::Internal(&m_prime);
            let signature = path.sign(Secret::Seed(&seed), input, Randomness::Deterministic).unwrap();
            assert_eq!(Sha256::digest(&signature)[..], bytes(&case["sha256_sig"]), "{path}: {case}");
            assert_eq!(path.verify(&public, input, &signature), Ok(()), "{path}: {case}");
        }
    }
}

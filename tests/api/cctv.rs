//! The accumulated digests of C2SP's CCTV. The core's own tests hold its digest of field operations.

use lattisig::{Backend, Randomness};
use lattisig_reference::{SETS, Scheme};
use lattisig_tests::{Input, Path, Route, Secret};
use shake::{ExtendableOutput, Shake128, Update, XofReader};

use crate::json::kat;

fn check(route: Route, count: usize) {
    let digests = &kat!("cctv.json")["keygen_sign"];
    for set in SETS.into_iter().filter(|set| set.scheme == Scheme::MlDsa) {
        let path = Path::new(set, route);
        let (mut seeds, mut sink) = (Shake128::default().finalize_xof(), Shake128::default());
        let (mut seed, mut digest) = ([0; 32], [0; 32]);
        for _ in 0..count {
            seeds.read(&mut seed);
            sink.update(&path.keys(Secret::Seed(&seed)).unwrap().public);
            sink.update(&path.sign(Secret::Seed(&seed), Input::Plain(b""), Randomness::Deterministic).unwrap());
        }
        sink.finalize_xof().read(&mut digest);
        assert_eq!(digests[set.name][count.to_string()], hex::encode(digest), "{path}");
    }
}

#[test]
fn a_hundred_keys_and_signatures() {
    for route in Backend::available().map(Route::Plain).chain([Route::LowMemory]) {
        check(route, 100);
    }
}

#[test]
#[ignore = "slow"]
fn ten_thousand_keys_and_signatures() {
    std::thread::scope(|scope| {
        for backend in Backend::available() {
            scope.spawn(move || check(Route::Plain(backend), 10_000));
        }
    });
}

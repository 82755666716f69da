//! Seeded properties: on all sets, every route gives the reference's bytes and verdicts, and all
//! routes refuse for the same reason.

use lattisig::Randomness;
use lattisig_reference::{self as reference, SETS, Scheme, Set, pure_message};
use lattisig_tests::{Input, Keys, Path, Route, Secret, fixed_seed, m_prime};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Runs `cases` cases of `property` on each set, with other inputs for each.
fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(Set, S::Value)) {
    for (seed, set) in (0..).zip(SETS) {
        let rng_seed = RngSeed::Fixed(seed);
        let config = Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 50, ..Config::default() };
        let result = TestRunner::new(config).run(&strategy, |value| {
            property(set, value);
            Ok(())
        });
        result.unwrap_or_else(|failure| panic!("{}: {failure}", set.name));
    }
}

/// What all routes say, which must be the same.
fn unanimous<T: PartialEq + std::fmt::Debug>(set: Set, ask: impl Fn(&Path) -> T) -> T {
    let mut paths = Path::all(set);
    let first = ask(&paths.next().unwrap());
    paths.for_each(|path| assert_eq!(ask(&path), first, "{path}"));
    first
}

fn quickest(set: Set) -> Path {
    Path::new(set, Route::Facade)
}

/// One bit to flip. Every other one is near an end, where the short fields lie.
fn flips() -> impl Strategy<Value = (Index, u8, u8)> {
    (any::<Index>(), 0..8u8, 0..4u8)
}

fn flipped(bytes: &[u8], (index, bit, region): (Index, u8, u8)) -> Vec<u8> {
    let at = match region {
        0 => index.index(128),
        1 => bytes.len() - 1 - index.index(128),
        _ => index.index(bytes.len()),
    };
    let mut bytes = bytes.to_vec();
    bytes[at] ^= 1 << bit;
    bytes
}

#[test]
fn keys_and_signatures() {
    let strategy = (vec(any::<u8>(), 96), vec(any::<u8>(), 80), vec(any::<u8>(), 0..400), 1..200usize);
    check(3, strategy, |set, (seed, random, message, piece)| {
        let seed = &seed[..set.seed_len()];
        let (public, private) = set.keygen(seed);
        let keys = Keys { public, private };
        let (seed, expanded) = (Secret::Seed(seed), Secret::Expanded(&keys.private));
        for secret in [seed, expanded] {
            assert_eq!(unanimous(set, |path| path.keys(secret)).unwrap(), keys);
        }

        let (rnd, mask_seed) = (random.first_chunk().unwrap(), &random[..set.mask_seed_len()]);
        let (whole, pieces) = (Input::Plain(&message), Input::Pieces(&message, piece));
        for (secret, input, ours, theirs) in [
            (seed, whole, Randomness::Deterministic, reference::Randomness::Deterministic),
            (expanded, pieces, Randomness::Hedged(rnd), reference::Randomness::Hedged(rnd)),
            (seed, pieces, Randomness::MaskSeed(mask_seed), reference::Randomness::MaskSeed(mask_seed)),
        ] {
            let signature = unanimous(set, |path| path.sign(secret, input, ours)).unwrap();
            assert_eq!(signature, set.sign(&keys.private, &m_prime(set, &message), theirs));
            assert_eq!(unanimous(set, |path| path.verify(&keys.public, input, &signature)), Ok(()));
        }
    });
}

#[test]
fn one_flipped_bit_of_a_signature_or_public_key() {
    check(3, (vec(any::<u8>(), 0..40), vec(flips(), 12), flips()), |set, (message, signature_flips, key_flip)| {
        let (seed, input) = (fixed_seed(set), Input::Plain(&message));
        let public = quickest(set).keys(Secret::Seed(&seed)).unwrap().public;
        let signature = quickest(set).sign(Secret::Seed(&seed), input, Randomness::Deterministic).unwrap();

        let damaged = signature_flips.into_iter().map(|flip| (public.clone(), flipped(&signature, flip)));
        for (public, signature) in damaged.chain([(flipped(&public, key_flip), signature.clone())]) {
            assert!(unanimous(set, |path| path.verify(&public, input, &signature)).is_err());
            assert!(!set.verify(&public, &m_prime(set, &message), &signature));
        }
    });
}

#[test]
fn one_flipped_bit_of_a_private_key() {
    check(16, flips(), |set, flip| {
        let keys = quickest(set).keys(Secret::Seed(&fixed_seed(set))).unwrap();
        let private = flipped(&keys.private, flip);
        let loaded = unanimous(set, |path| path.keys(Secret::Expanded(&private)));
        // Nothing else follows from K, so any K makes a consistent key.
        let only_k_changed = private[32..64] != keys.private[32..64];
        assert_eq!(loaded.ok().map(|keys| keys.public), only_k_changed.then_some(keys.public));
    });
}

#[test]
fn batches_of_mixed_verdicts_lengths_and_forms() {
    let pair = (vec(any::<u8>(), 0..450), 0..5u8, 0..12u8, flips());
    check(3, vec(pair, 4..14), |set, pairs| {
        let (public, private) = set.keygen(&fixed_seed(set));
        let mu = [3; 64];
        let inputs = Vec::from_iter(pairs.iter().map(|(message, form, ..)| match (form, set.scheme) {
            (0, _) => Input::Pieces(message, 100),
            (1, Scheme::MlDsa) => Input::Context(b"bound", &message[..message.len().min(255)]),
            (2, Scheme::MlDsa) => Input::Prehashed(lattisig::PreHash::Sha512, &mu, &message[..message.len() / 2]),
            (3, Scheme::MlDsa) => Input::Mu(&mu),
            _ => Input::Plain(message),
        }));
        let sign = |input| quickest(set).sign(Secret::Expanded(&private), input, Randomness::Deterministic).unwrap();
        let signatures = Vec::from_iter(pairs.iter().zip(&inputs).map(|(&(_, _, fault, flip), &input)| match fault {
            0 => sign(input)[1..].to_vec(),
            1 => sign(Input::Plain(b"another message")),
            2 => vec![0; set.signature_len()],
            3..6 => flipped(&sign(input), flip),
            _ => sign(input),
        }));

        let batch = Vec::from_iter(inputs.into_iter().zip(signatures.iter().map(Vec::as_slice)));
        let verdicts = unanimous(set, |path| path.verify_all(&public, &batch)).unwrap();
        assert!(verdicts.iter().map(Result::is_ok).eq(pairs.iter().map(|pair| pair.2 >= 6)), "{verdicts:?}");
    });
}

#[test]
fn contexts_of_every_length() {
    check(8, (vec(any::<u8>(), 0..256), vec(any::<u8>(), 0..200)), |set, (context, message)| {
        if set.scheme == Scheme::MlDsa {
            let (public, private) = set.keygen(&fixed_seed(set));
            let m_prime = pure_message(&context, &message);
            let mu = set.mu(&public, &m_prime).try_into().unwrap();
            let signature = set.sign(&private, &m_prime, reference::Randomness::Deterministic);
            let sign = |path: &Path, input| path.sign(Secret::Expanded(&private), input, Randomness::Deterministic);
            for input in [Input::Context(&message, &context), Input::Internal(&m_prime), Input::Mu(&mu)] {
                assert_eq!(sign(&quickest(set), input).unwrap(), signature);
                assert_eq!(unanimous(set, |path| path.verify(&public, input, &signature)), Ok(()));
            }
        }
    });
}

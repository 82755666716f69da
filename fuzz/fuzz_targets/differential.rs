//! The reference and every path of the library give the same keys, signatures and verdicts.
//!
//! Input: the set, the kind of randomness, the seed, the randomness, then the message.

#![no_main]

use lattisig_core::Error;
use lattisig_fuzz::{Input, KeyPair, Subject};
use lattisig_reference::Randomness;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let subject = Subject::choose(&mut input);
    let set = &subject.reference;
    let (kind, seed, random) = (input.byte(), input.bytes(set.seed_len()), input.bytes(set.mask_seed_len()));
    let randomness = match kind % 3 {
        0 => Randomness::Deterministic,
        1 => Randomness::Hedged(random.first_chunk().expect("a mask seed has more than 32 bytes")),
        _ => Randomness::MaskSeed(&random),
    };
    let message = input.rest();

    let keys = match subject.library.keygen(&seed) {
        // The reference panics on such a seed.
        Err(Error::UnusableMatrixSeed) => return assert_eq!(set.name, "SKCN"),
        result => result.unwrap(),
    };
    let (public, private) = set.keygen(&seed);
    assert_eq!(keys, KeyPair { public, private });

    let signature = subject.library.sign(&keys.private, message, randomness);
    assert_eq!(signature, set.sign(&keys.private, &subject.m_prime(message), randomness));
    assert_eq!(subject.verify_with_both(&keys.public, message, &signature), Ok(()));
});

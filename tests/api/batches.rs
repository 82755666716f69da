//! Batches, as users of `lattisig` meet them. The core's tests compare them with single calls at every width.

use std::cell::Cell;
use std::iter::repeat;

use lattisig::signature::{Signer, Verifier};
use lattisig::{Error, Message, MlDsa65, ParameterSet, SigningKey, verify_batch};

use crate::generators::{Broken, Counting};

fn key(byte: u8) -> SigningKey<MlDsa65> {
    SigningKey::from_seed(&[byte; 32]).unwrap()
}

fn texts(count: usize) -> Vec<Vec<u8>> {
    Vec::from_iter((0..count).map(|n| vec![n as u8; n * 37 % 300]))
}

fn signs_as_single_calls_do<P: ParameterSet>() {
    let (key, texts) = (SigningKey::<P>::from_seed(&[1; 96][..P::SEED_LEN]).unwrap(), texts(11));
    let rng = &mut Counting(0);
    let expected = Vec::from_iter(texts.iter().map(|text| key.sign_message_with_rng(rng, &Message::new(text))));
    assert!(key.sign_batch_with_rng(&mut Counting(0), &texts).eq(expected), "{}", P::NAME);
}

#[test]
fn a_batch_with_a_generator_signs_as_single_calls_do_in_every_set() {
    macro_rules! sets {
        ($($_:ident = $set:ty,)*) => { $(signs_as_single_calls_do::<$set>();)* };
    }
    lattisig_core::with_all_sets!(sets);
}

#[test]
fn a_deterministic_batch_of_any_size_gives_each_signature_in_its_place() {
    let (key, texts) = (key(1), texts(45));
    let expected = Vec::from_iter(texts.iter().map(|text| key.sign_deterministic(text)));
    for key in [key.prepare(), key] {
        for size in [0, 1, 7, 8, 9, 45] {
            assert!(key.sign_batch_deterministic(&texts[..size]).eq(expected[..size].iter().cloned()), "{size}");
        }
    }
}

#[test]
fn a_batch_is_hedged_by_default() {
    let key = key(1);
    let signatures = Vec::from_iter(key.sign_batch([b"same"; 20]).map(Result::unwrap));
    for (n, signature) in signatures.iter().enumerate() {
        key.verifying_key().verify(b"same", signature).unwrap();
        assert!(!signatures[..n].contains(signature));
    }
    assert!(key.sign_batch_with_rng(&mut Broken, [b"m"; 20]).eq(vec![Err(Error::Randomness); 20]));
}

#[test]
fn a_batch_reads_only_a_little_ahead() {
    let (key, read) = (key(1), Cell::new(0));
    let endless = || repeat(b"m").inspect(|_| read.set(read.get() + 1));
    for (n, signature) in key.sign_batch(endless()).take(100).enumerate() {
        assert!(signature.is_ok() && read.get() <= n + 32, "{read:?} messages for {n} results");
    }

    read.set(0);
    let (verifier, signature) = (key.verifying_key().prepare(), key.sign(b"m"));
    for (n, verdict) in verifier.verify_batch(endless().zip(repeat(&signature))).take(20).enumerate() {
        assert!(verdict.is_ok() && read.get() <= n + 8, "{read:?} items for {n} verdicts");
    }
}

#[test]
fn a_batch_of_any_size_gives_each_verdict_in_its_place() {
    let key = key(1);
    let (verifier, signature) = (key.verifying_key().prepare(), key.sign(b"good"));
    for size in 0..10 {
        for bad in 0..=size {
            let pairs = (0..size).map(|n| (if n == bad { "bad" } else { "good" }, &signature));
            let expected = (0..size).map(|n| if n == bad { Err(Error::InvalidSignature) } else { Ok(()) });
            for verifier in [&verifier, key.verifying_key()] {
                assert!(verifier.verify_batch(pairs.clone()).eq(expected.clone()), "pair {bad} of {size}");
            }
        }
    }
}

#[test]
fn each_item_is_verified_under_its_own_key() {
    let signers = [1, 2, 3].map(key);
    let signatures = signers.each_ref().map(|signer| signer.sign(b"m"));
    let keys = signers.each_ref().map(|signer| [signer.verifying_key().clone(), signer.verifying_key().prepare()]);
    let choices = (0..18).map(|n| (n % 3, n / 3 % 2, n / 6));
    let items = choices.clone().map(|(key, form, signer)| (&keys[key][form], b"m", &signatures[signer]));
    assert!(verify_batch(items).map(|verdict| verdict.is_ok()).eq(choices.map(|(key, _, signer)| key == signer)));
}

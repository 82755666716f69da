//! Keys on small threads. Run this with `--release`, which has the limits that the manual gives, and with
//! `--profile dev`, whose frames are the largest.

#![cfg(not(target_family = "wasm"))]

use std::sync::mpsc;
use std::thread;

use lattisig::signature::{Signer, Verifier};
use lattisig::{Backend, Message, MlDsa87, ParameterSet, Randomness, SigningKey, round3};
use lattisig_core::PrivateKey;

/// 128 KiB is what musl gives a thread.
const SMALL_KIB: usize = if cfg!(debug_assertions) { 256 } else { 128 };

/// Rust on Windows keeps this much of each thread's stack for reporting an overflow.
const RESERVE_KIB: usize = if cfg!(windows) { 20 } else { 0 };

/// An overflow aborts the process, which fails the test.
fn on_thread(kib: usize, work: impl FnOnce() + Send + 'static) {
    let (done, finished) = mpsc::channel();
    let run = move || {
        work();
        done.send(()).unwrap();
        // glibc would give the stack of a thread that has ended to one that asks for less.
        loop {
            thread::park();
        }
    };
    thread::Builder::new().stack_size((kib + RESERVE_KIB) << 10).spawn(run).unwrap();
    finished.recv().unwrap();
}

fn plain_keys<P: ParameterSet>() {
    let key = SigningKey::<P>::generate().unwrap();
    let key = SigningKey::<P>::from_expanded(key.as_expanded()).unwrap();
    let signature = key.sign(b"message");
    key.verifying_key().verify(b"message", &signature).unwrap();
}

fn streamed_messages<P: ParameterSet>() {
    let key = SigningKey::<P>::generate().unwrap();
    let (mut to_sign, mut to_verify) = (key.hasher(), key.verifying_key().hasher());
    for hasher in [&mut to_sign, &mut to_verify] {
        hasher.update(&[7; 5000]);
    }
    let signature = key.sign_message(&to_sign.finish()).unwrap();
    key.verifying_key().verify_message(&to_verify.finish(), &signature).unwrap();
}

fn prepared_keys_and_batches<P: ParameterSet>() {
    let key = SigningKey::<P>::generate().unwrap();
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    let signature = signer.sign(b"message");
    verifier.verify(b"message", &signature).unwrap();
    assert!(verifier.verify_batch([(b"message", &signature); 8]).eq([Ok(()); 8]));
}

fn batches_with_plain_keys<P: ParameterSet>() {
    let key = SigningKey::<P>::generate().unwrap();
    for count in [1, 9] {
        let signatures = Vec::from_iter(key.sign_batch(vec![b"message"; count]).map(Result::unwrap));
        assert!(key.verifying_key().verify_batch(signatures.iter().map(|it| (b"message", it))).all(|it| it.is_ok()));
    }
}

/// The core has no heap, so its signer needs most of the thread, and the key must be elsewhere.
fn every_backend<P: ParameterSet>() {
    for backend in Backend::available() {
        let make = move || Box::new(PrivateKey::<P>::from_seed(backend, &[1; 96][..P::SEED_LEN]).unwrap());
        on_thread(SMALL_KIB, move || drop(make()));
        let pair = make();
        on_thread(SMALL_KIB, move || {
            let (private, public) = &*pair;
            let signature = &private.sign(backend, &Message::new(b"message"), Randomness::Deterministic);
            public.verify(backend, &Message::new(b"message"), signature.as_ref().unwrap().as_ref()).unwrap();
        });
    }
}

fn every_operation<P: ParameterSet>() {
    for work in [plain_keys::<P>, streamed_messages::<P>, prepared_keys_and_batches::<P>, batches_with_plain_keys::<P>]
    {
        on_thread(SMALL_KIB, work);
    }
    every_backend::<P>();
}

#[test]
fn the_largest_sets() {
    every_operation::<MlDsa87>();
    every_operation::<round3::Dilithium5Aes>();
}

#[cfg(not(debug_assertions))]
mod release {
    use std::hint::black_box;

    use lattisig::{MlDsa44, MlDsa65, draft2023, round2, skcn};

    use super::*;

    #[test]
    fn the_other_sets() {
        macro_rules! sets {
            ($($set:ty),*) => { $(every_operation::<$set>();)* };
        }
        sets!(MlDsa44, MlDsa65, skcn::Skcn, draft2023::MlDsa44, draft2023::MlDsa65, draft2023::MlDsa87);
        sets!(round3::Dilithium2, round3::Dilithium3, round3::Dilithium5, round3::Dilithium2Aes, round3::Dilithium3Aes);
        sets!(round2::Dilithium1, round2::Dilithium2, round2::Dilithium3, round2::Dilithium4);
        sets!(round2::Dilithium1Aes, round2::Dilithium2Aes, round2::Dilithium3Aes, round2::Dilithium4Aes);
    }

    fn within_the_manuals_row<P: ParameterSet>() {
        let row =
            include_str!("../../docs/guide.md").lines().find_map(|line| line.strip_prefix("| ")?.strip_prefix(P::NAME));
        let kib: Vec<usize> = row.unwrap().split('|').filter_map(|cell| cell.trim().parse().ok()).collect();
        let [keygen, sign, verify, prepared_sign, batch, sign_batch, plain_batch] = kib[..] else { panic!("{row:?}") };

        let key: &SigningKey<P> = Box::leak(Box::new(SigningKey::generate().unwrap()));
        let (signer, verifier, signature) =
            &*Box::leak(Box::new((key.prepare(), key.verifying_key().prepare(), key.sign(b"message"))));
        on_thread(keygen, || _ = black_box(&SigningKey::<P>::generate()));
        on_thread(sign, || _ = black_box(&key.sign(b"message")));
        on_thread(verify, || key.verifying_key().verify(b"message", signature).unwrap());
        on_thread(prepared_sign, || _ = black_box(&signer.sign(b"message")));
        on_thread(batch, move || assert!(verifier.verify_batch([(b"message", signature); 9]).eq([Ok(()); 9])));
        for count in [1, 9] {
            on_thread(sign_batch, move || assert!(key.sign_batch(vec![b"message"; count]).all(|it| it.is_ok())));
        }
        on_thread(plain_batch, move || {
            assert!(key.verifying_key().verify_batch([(b"message", signature); 9]).eq([Ok(()); 9]));
        });
    }

    #[test]
    fn the_manuals_figures() {
        within_the_manuals_row::<MlDsa44>();
        within_the_manuals_row::<MlDsa65>();
        within_the_manuals_row::<MlDsa87>();
    }
}

//! What only the low-memory path offers.

use std::cell::Cell;

use lattisig::low_memory::{self, SigningKeyRef, Verdict, VerifyingKeyRef, WithKeccak};
use lattisig::{Error, Item, Message, MlDsa44, MlDsa65, MlDsa87, ParameterSet, Randomness};
use lattisig_reference::{Set, pure_message};

type P = MlDsa44;
const SEED: [u8; 32] = [1; 32];
const HEDGED: Randomness = Randomness::Hedged(&[2; 32]);
const REFERENCE_HEDGED: lattisig_reference::Randomness = lattisig_reference::Randomness::Hedged(&[2; 32]);

fn set() -> Set {
    Set::named(P::NAME).unwrap()
}

fn expected(private: &[u8], message: &[u8]) -> Vec<u8> {
    set().sign(private, &pure_message(&[], message), REFERENCE_HEDGED)
}

fn keccak_f(state: &mut [u64; 25]) {
    keccak::Keccak::new().with_f1600(|permute| permute(state));
}

#[test]
fn signing_in_steps_takes_the_attempts_of_the_reference() {
    let (_, private) = set().keygen(&SEED);
    let (key, signer) = (SigningKeyRef::<P>::from_expanded(&private).unwrap(), set().signer(&private));
    let mut longest = 0;
    for text in [b"a", b"b", b"c", b"d"] {
        let mu = signer.mu(&pure_message(&[], text));
        let rejected = signer.attempts(&mu, REFERENCE_HEDGED).take_while(|a| !a.rejections.is_empty()).count();
        longest = longest.max(rejected);
        for step in [1, 3, usize::MAX] {
            let (message, mut signature) = (Message::new(text), [0xa5; P::SIGNATURE_LEN]);
            let (mut signing, mut pauses) = (key.start_signing(&message, HEDGED), 0);
            assert!(signing.resume(0, &mut signature).unwrap().is_pending());
            while signing.resume(step, &mut signature).unwrap().is_pending() {
                assert_eq!(signature, [0; P::SIGNATURE_LEN], "a rejected attempt is left");
                signature.fill(0xa5);
                pauses += 1;
                // A mistake costs no progress.
                assert!(matches!(signing.resume(1, &mut []), Err(Error::Length { item: Item::Signature, .. })));
            }
            assert_eq!((pauses, &signature[..]), (rejected / step, &expected(&private, text)[..]));

            let mut again = [7; P::SIGNATURE_LEN];
            assert_eq!((signing.resume(1, &mut again), again), (Err(Error::AlreadySigned), [7; P::SIGNATURE_LEN]));
        }
    }
    assert!(longest >= 3, "no message paused a step of three");
}

#[test]
fn a_check_is_accepted_only_if_it_passes_twice() {
    for (passes, runs) in [(0, 1), (1, 2), (2, 2)] {
        let mut count = 0;
        let verdict = Verdict::of(|| {
            count += 1;
            if count <= passes { Ok(()) } else { Err(()) }
        });
        assert_eq!((verdict.is_accepted(), count), (passes == 2, runs));
        for address in [0, 0x0800_8000, usize::MAX - 1] {
            assert_eq!(verdict.gate(address), if passes == 2 { address } else { usize::MAX });
        }
        assert!(passes == 2 || (verdict.to_bits() ^ Verdict::ACCEPTED_BITS).count_ones() >= 8);
    }
    let (public, private) = set().keygen(&SEED);
    let (key, signature) = (VerifyingKeyRef::<P>::from_bytes(&public).unwrap(), expected(&private, b"m"));
    assert!(key.verify_hardened(&Message::new(b"m"), &signature).is_accepted());
    assert!(!key.verify_hardened(&Message::new(b"n"), &signature).is_accepted());
    assert!(!key.verify_hardened(&Message::new(b"m"), &signature[1..]).is_accepted());
}

#[test]
fn checked_signing_lets_out_only_what_verifies() {
    let ((public, private), (other, _)) = (set().keygen(&SEED), set().keygen(&[3; 32]));
    let key = SigningKeyRef::<P>::from_expanded(&private).unwrap();
    let [public, other] = [&public, &other].map(|bytes| VerifyingKeyRef::from_bytes(bytes).unwrap());
    let (message, mut signature) = (Message::new(b"m"), [0; P::SIGNATURE_LEN]);

    key.sign_checked(&public, &message, HEDGED, &mut signature).unwrap();
    assert_eq!(signature[..], expected(&private, b"m"));
    assert_eq!(key.sign_checked(&other, &message, HEDGED, &mut signature), Err(Error::FaultDetected));
    assert_eq!(signature, [0; P::SIGNATURE_LEN]);

    // The first permutation yields μ, so this signs something else.
    signature.fill(0xa5);
    assert_eq!(glitching(0).sign_checked(&key, &public, &message, HEDGED, &mut signature), Err(Error::FaultDetected));
    assert_eq!(signature, [0; P::SIGNATURE_LEN]);

    assert_eq!([key.pairwise_test(&public), key.pairwise_test(&other)], [Ok(()), Err(Error::FaultDetected)]);
    assert_eq!(glitching(0).pairwise_test(&key, &public), Err(Error::FaultDetected));
}

/// Gets one bit of permutation `at` wrong.
fn glitching(at: usize) -> WithKeccak<impl FnMut(&mut [u64; 25])> {
    let mut numbers = 0..;
    WithKeccak::new(move |state| {
        keccak_f(state);
        state[0] ^= u64::from(numbers.next() == Some(at));
    })
}

#[test]
fn the_self_test_passes_and_notices_a_fault() {
    let passed =
        [low_memory::self_test::<MlDsa44>(), low_memory::self_test::<MlDsa65>(), low_memory::self_test::<MlDsa87>()];
    assert_eq!(passed, [Ok(()); 3]);
    assert_eq!(glitching(usize::MAX).self_test::<P>(), Ok(()));
    // In making the key, in the attempt that succeeds, and in verifying.
    for at in [0, 400, 680] {
        assert_eq!(glitching(at).self_test::<P>(), Err(Error::FaultDetected), "{at}");
    }
}

#[test]
fn the_callers_keccak_runs_every_permutation() {
    let count = Cell::new(0);
    let mut engine = WithKeccak::new(|state| {
        count.set(count.get() + 1);
        keccak_f(state);
    });
    let (mut private, mut public, mut signature) =
        ([0; P::PRIVATE_KEY_LEN], [0; P::PUBLIC_KEY_LEN], [0; P::SIGNATURE_LEN]);
    let (text, reference) = ([7; 1000], set().keygen(&SEED));
    let message = Message::new(&text);

    // The seed, tr over 1,312 bytes, five blocks for each of 16 entries of Â, and one or two for each of 8 secrets.
    engine.keygen::<P>(&SEED, &mut private, &mut public).unwrap();
    let keygen = count.take();
    assert!((1 + 10 + 80 + 8..=1 + 10 + 80 + 16).contains(&keygen), "{keygen}");
    assert_eq!((&public[..], &private[..]), (&reference.0[..], &reference.1[..]));
    engine.public_key_from_seed::<P>(&SEED, &mut public).unwrap();
    assert_eq!((count.take(), &public[..]), (keygen, &reference.0[..]));
    let key = engine.signing_key::<P>(&private).unwrap();
    engine.write_public_key(&key, &mut public).unwrap();
    assert_eq!((count.take(), &public[..]), (2 * (10 + 80), &reference.0[..]));

    engine.sign(&key, &message, HEDGED, &mut signature).unwrap();
    let sign = count.take();
    assert_eq!(signature[..], expected(&private, &text));
    engine.sign_from_seed(&SEED, &message, HEDGED, &mut signature).unwrap();
    assert_eq!((count.take(), &signature[..]), (keygen + sign, &expected(&private, &text)[..]));

    // μ, ρ″, Â, y, c̃ over 832 bytes and c; and y again, as far as the attempt gets.
    let _ = engine.resume(&mut key.start_signing(&message, HEDGED), 1, &mut [0; P::SIGNATURE_LEN]).unwrap();
    let again = count.take() - (8 + 1 + 80 + 20 + 7 + 1);
    assert!(again <= 20 && again % 5 == 0, "{again}");

    // tr, μ, c, Â and c̃.
    let public = VerifyingKeyRef::from_bytes(&public).unwrap();
    engine.verify(&public, &message, &signature).unwrap();
    assert_eq!(count.take(), 10 + 8 + 1 + 80 + 7);
    for mut hasher in [engine.hasher(&public), engine.hasher_with_context(&public, b"").unwrap()] {
        text.chunks(300).for_each(|piece| engine.update(&mut hasher, piece));
        let message = engine.finish(&hasher);
        engine.verify(&public, &message, &signature).unwrap();
    }
    assert_eq!(count.take(), 2 * (10 + 8 + 1 + 80 + 7));
}

#[test]
fn a_hasher_gives_the_message_so_far() {
    let (public, private) = set().keygen(&SEED);
    let key = VerifyingKeyRef::<P>::from_bytes(&public).unwrap();
    let mut hasher = key.hasher();
    for (piece, whole) in [("one", "one"), (" two", "one two")] {
        hasher.update(piece.as_bytes());
        key.verify(&hasher.finish(), &expected(&private, whole.as_bytes())).unwrap();
    }
}

//! A key that streams past the verifier, from a chip that may fail or lie.

use lattisig::low_memory::{PinnedKey, Verdict, VerifyingKeyRef, WithKeccak};
use lattisig::{Error, Item, Message, MlDsa, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreHash};
use lattisig_reference::{Randomness, Set, pure_message};
use lattisig_tests::Forger;
use shake::{ExtendableOutput, Shake256, Update, XofReader};

type P = MlDsa65;
const TEXT: &[u8] = b"an image";

fn pin_of(public: &[u8]) -> [u8; 64] {
    let mut pin = [0; 64];
    Shake256::default().chain(public).finalize_xof().read(&mut pin);
    pin
}

/// A public key, and its signature of [`TEXT`] for a device with this pin, or else with the key's own.
fn signed<P: MlDsa>(seed: u8, pin: Option<&[u8; 64]>) -> (Vec<u8>, Vec<u8>) {
    let set = Set::named(P::NAME).unwrap();
    let (public, private) = set.keygen(&[seed; 32]);
    let mu = pin_of(&[&pin.copied().unwrap_or(pin_of(&public))[..], &pure_message(&[], TEXT)].concat());
    let signature = set.signer(&private).sign_mu(&mu, Randomness::Deterministic);
    assert!(set.verify_mu(&public, &mu, &signature));
    (public, signature)
}

fn reading(key: &[u8]) -> impl FnMut(usize, &mut [u8]) -> Result<(), ()> {
    |offset, buffer| key.get(offset..offset + buffer.len()).map(|bytes| buffer.copy_from_slice(bytes)).ok_or(())
}

#[test]
fn each_byte_is_read_once_in_order_and_in_aligned_pieces() {
    fn check<P: MlDsa>() {
        let (public, signature) = signed::<P>(1, None);
        let pin = pin_of(&public);
        assert_eq!(VerifyingKeyRef::<P>::from_bytes(&public).unwrap().pin(), pin);

        let (key, mut next) = (PinnedKey::<P>::new(&pin), 0);
        let read = |offset, buffer: &mut [u8]| {
            assert_eq!((offset, buffer.len() % 32), (next, 0));
            next += buffer.len();
            reading(&public)(offset, buffer)
        };
        assert_eq!(key.verify(read, &Message::new(TEXT), &signature), Ok(()));
        assert_eq!(next, P::PUBLIC_KEY_LEN);
        assert_eq!(key.verify(reading(&public), &Message::new(b"another"), &signature), Err(Error::InvalidSignature));
        let short = key.verify(reading(&public), &Message::new(TEXT), &signature[1..]);
        assert!(matches!(short, Err(Error::Length { item: Item::Signature, .. })));
    }
    check::<MlDsa44>();
    check::<MlDsa65>();
    check::<MlDsa87>();
}

#[test]
fn every_form_of_a_message_verifies_on_either_keccak() {
    let key = lattisig::SigningKey::<P>::from_seed(&[1; 32]).unwrap();
    let (public, mut permutations) = (key.verifying_key().as_bytes(), 0);
    let (pin, context) = (pin_of(public), [7; 255]);
    let pinned = PinnedKey::<P>::new(&pin);
    let mut engine = WithKeccak::new(|state| {
        permutations += 1;
        keccak::Keccak::new().with_f1600(|permute| permute(state));
    });

    let bound = Message::with_context(TEXT, &context).unwrap();
    let digest = Message::prehashed(PreHash::Sha384, &[3; 48], b"").unwrap();
    let mut hashers = [pinned.hasher(), pinned.hasher_with_context(&context).unwrap()];
    hashers.iter_mut().for_each(|hasher| hasher.update(TEXT));
    let mut on_engine = engine.pinned_hasher(&pinned, &context).unwrap();
    engine.update(&mut on_engine, TEXT);
    for (whole, given) in [
        (&Message::new(TEXT), hashers[0].finish()),
        (&bound, hashers[1].finish()),
        (&bound, Message::external_mu(&engine.finish_mu(&on_engine))),
        (&digest, digest.clone()),
    ] {
        let signature = key.sign_message_with(whole, lattisig::Randomness::Deterministic).unwrap();
        assert_eq!(pinned.verify(reading(public), &given, signature.as_bytes()), Ok(()));
        assert_eq!(engine.verify_pinned(&pinned, reading(public), &given, signature.as_bytes()), Ok(()));
    }
    // μ of the hasher and of the digest, then in each call the key, c, Â and c̃.
    assert_eq!(permutations, 3 + 1 + 4 * (15 + 1 + 150 + 7));
}

#[test]
fn a_signature_counts_only_under_the_pinned_key() {
    let (public, signature) = signed::<P>(1, None);
    let pin = pin_of(&public);
    let verify = |pin, key, signature| PinnedKey::<P>::new(pin).verify(reading(key), &Message::new(TEXT), signature);

    // Nothing but the comparison with the pin refuses these.
    let others = Vec::from_iter((0..64).map(|at| std::array::from_fn(|n| pin[n] ^ u8::from(n == at))));
    let resigned = Vec::from_iter(others.iter().map(|other| signed::<P>(1, Some(other)).1));
    for (other, signature) in others.iter().zip(&resigned) {
        assert_eq!(verify(other, &public, signature), Err(Error::NotThePinnedKey));
    }
    for erased in [&[0; 64], &[0xff; 64]] {
        assert_eq!(verify(erased, &public, &signature), Err(Error::NotThePinnedKey));
    }
}

#[test]
fn a_chip_that_changes_its_answers_gains_nothing() {
    let (vendor, genuine) = signed::<P>(1, None);
    let pin = pin_of(&vendor);
    let (attacker, forged) = signed::<P>(2, Some(&pin));
    let key = PinnedKey::<P>::new(&pin);

    // It changes keys after this many reads, of the 13 in each run.
    for change in 0..=26 {
        for (first, then) in [(&vendor, &attacker), (&attacker, &vendor)] {
            let accepts = |signature| {
                let mut reads = 0..;
                let mut read = |offset, buffer: &mut [u8]| {
                    reading(if reads.next() < Some(change) { first } else { then })(offset, buffer)
                };
                Verdict::of(|| key.verify(&mut read, &Message::new(TEXT), signature)).is_accepted()
            };
            assert!(!accepts(&forged), "{change}");
            assert_eq!(accepts(&genuine), change == if first == &vendor { 26 } else { 0 }, "{change}");
        }
    }
    assert_eq!(key.verify(reading(&attacker), &Message::new(TEXT), &forged), Err(Error::NotThePinnedKey));
}

#[test]
fn a_failed_read_is_named_even_if_its_bytes_were_right() {
    let (public, signature) = signed::<P>(1, None);
    let pin = pin_of(&public);
    for failing in [0].into_iter().chain((32..public.len()).step_by(160)) {
        let read = |offset, buffer: &mut [u8]| {
            assert!(offset <= failing, "it went on reading");
            reading(&public)(offset, buffer).and(if offset == failing { Err(()) } else { Ok(()) })
        };
        let error = PinnedKey::<P>::new(&pin).verify(read, &Message::new(TEXT), &signature).unwrap_err();
        assert_eq!(error.to_string(), format!("reading the public key failed at its byte {failing}"));
    }
}

#[test]
fn a_blank_key_is_refused_even_with_its_own_pin() {
    let forger = Forger::new(Set::named(P::NAME).unwrap());
    let signature = forger.sign(forger.small_z(), []);
    let verify =
        |key: &[u8]| PinnedKey::<P>::new(&pin_of(key)).verify(reading(key), &Message::new(Forger::MESSAGE), &signature);
    assert_eq!(verify(&forger.public), Err(Error::BlankKey));
    for place in [32, P::PUBLIC_KEY_LEN - 1] {
        let mut key = forger.public.clone();
        key[place] = 1;
        assert_eq!(verify(&key), Err(Error::InvalidSignature));
    }
}

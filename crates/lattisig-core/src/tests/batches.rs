//! Batches give what single calls give, at every width, and keep their lanes full.

use core::cell::Cell;
use std::boxed::Box;
use std::vec::Vec;

use super::inputs::noise;
use crate::schemes::Scheme;
use crate::streams::SHAKE256;
use crate::{
    Backend, BatchKey, BatchMemory, Error, Message, MlDsa44, MlDsa65, ParameterSet, PreHash, PrivateKey, PublicKey,
    Randomness, SigningTables, VerifyingTables, round2, round3, skcn, verify_batch,
};

std::thread_local! {
    static KECCAK_CALLS: Cell<usize> = const { Cell::new(0) };
}

/// Called before each Keccak kernel.
pub fn note_keccak() {
    KECCAK_CALLS.set(KECCAK_CALLS.get() + 1);
}

struct Keys<P: ParameterSet> {
    private: PrivateKey<P>,
    public: PublicKey<P>,
    signing: Box<SigningTables<P>>,
    verifying: Box<VerifyingTables<P>>,
}

fn keys<P: ParameterSet>(number: usize) -> Keys<P> {
    let backend = Backend::detect();
    let (private, public) = PrivateKey::from_seed(backend, &noise(number, P::SEED_LEN)).unwrap();
    let mut keys = Keys { private, public, signing: Box::default(), verifying: Box::default() };
    keys.private.prepare(backend, &mut keys.signing);
    keys.public.prepare(backend, &mut keys.verifying);
    keys
}

/// Four random choices for each item.
fn choices(seed: usize, count: usize) -> Vec<[usize; 4]> {
    Vec::from_iter(noise(seed, 4 * count).as_chunks().0.iter().map(|bytes| bytes.map(usize::from)))
}

/// Some end at a block's edge, with the tr of one scheme or another. Some forms make signing fail.
fn message<'a, P: ParameterSet>(text: &'a [u8], hashers: &PrivateKey<P>, [len, form]: [usize; 2]) -> Message<'a, P> {
    let lengths = [0, 1, 32, SHAKE256 - 67, SHAKE256 - 66, SHAKE256 - 48, SHAKE256 - 32, 300, 2000];
    let text = &text[len..][..lengths[len % lengths.len()]];
    match form % 8 {
        0 => {
            let mut hasher = hashers.hasher(Backend::PORTABLE);
            hasher.update(text);
            hasher.finish()
        }
        1 if P::Scheme::HAS_CONTEXT => Message::framed(None, &[7; 255][..len], text).unwrap(),
        2 if P::Scheme::HAS_CONTEXT => Message::framed(Some(PreHash::Sha224), &[], &[9; 28]).unwrap(),
        _ => Message::new(text),
    }
}

fn randomness([choice, byte]: [usize; 2], rnd: &mut [u8; 32]) -> Result<Randomness<'_>, Error> {
    rnd.fill(byte as u8);
    match choice % 16 {
        0 => Err(Error::Randomness),
        1..4 => Ok(Randomness::Deterministic),
        _ => Ok(Randomness::Hedged(rnd)),
    }
}

fn signing_equals_single_calls<P: ParameterSet>(counts: &[usize]) {
    let ([own, other], text) = ([0, 1].map(keys::<P>), noise(2, 2300));
    let mut memory = Box::new(BatchMemory::new());
    let mut errors = Vec::new();
    for &count in counts {
        let choices = choices(count, count);
        let messages = Vec::from_iter(choices.iter().map(|&[len, form, ..]| {
            message(&text, if form < 128 { &own.private } else { &other.private }, [len, form])
        }));
        let expected = Vec::from_iter(messages.iter().zip(&choices).map(|(message, &[.., choice, byte])| {
            own.private.sign(Backend::detect(), message, randomness([choice, byte], &mut [0; 32])?)
        }));
        errors.extend(expected.iter().filter_map(|result| result.err()));
        for backend in Backend::of_every_width() {
            let mut choices = choices.iter();
            let signed = own.private.sign_batch(backend, &own.signing, &mut memory, messages.clone(), |rnd| {
                let &[.., choice, byte] = choices.next().expect("each message draws once");
                randomness([choice, byte], rnd)
            });
            assert!(signed.eq(expected.iter().copied()), "{}, {backend:?}: {count} messages", P::NAME);
        }
    }
    assert!(errors.contains(&Error::Randomness) && errors.contains(&Error::HasherOfAnotherKey), "{errors:?}");
}

#[test]
fn a_batch_signs_as_single_calls_do() {
    signing_equals_single_calls::<MlDsa44>(&[3, 41]);
}

#[test]
fn slow_a_batch_signs_as_single_calls_do_in_every_scheme() {
    signing_equals_single_calls::<MlDsa65>(&[0, 1, 7, 8, 9, 16, 32, 33, 100]);
    signing_equals_single_calls::<round3::Dilithium5Aes>(&[3, 41]);
    signing_equals_single_calls::<round2::Dilithium2>(&[3, 41]);
    signing_equals_single_calls::<round2::Dilithium1Aes>(&[3, 41]);
    signing_equals_single_calls::<skcn::Skcn>(&[3, 41]);
}

fn verifying_equals_single_calls<P: ParameterSet>(counts: &[usize]) {
    let (keys, text, empty) = ([0, 1, 2].map(keys::<P>), noise(3, 2300), Box::<VerifyingTables<P>>::default());
    let (layout, mut seen) = (&P::PARAMS.signature, Vec::new());
    for &count in counts {
        let items = Vec::from_iter(choices(count, count).into_iter().map(|[len, form, key, fault]| {
            let keys = &keys[key % 3];
            let message = message(&text, &keys.private, [len, form]);
            let signed = keys.private.sign(Backend::detect(), &message, Randomness::Deterministic);
            let mut signature = signed.unwrap_or(crate::ByteArray::ZERO).as_ref().to_vec();
            match fault % 16 {
                0 => layout.challenge.of_mut(&mut signature)[0] ^= 1,
                1 => layout.z.of_mut(&mut signature)[len] ^= 1,
                2 => layout.z.poly(P::PARAMS.row.l - 1).of_mut(&mut signature).fill(0),
                3 => layout.hint.of_mut(&mut signature).fill(0xff),
                4 => signature.truncate(len),
                _ => {}
            }
            let key = match key % 16 {
                0 => BatchKey::Prepared(&empty),
                1..7 => BatchKey::Prepared(&keys.verifying),
                _ => BatchKey::Plain(&keys.public),
            };
            (key, message, signature)
        }));
        let expected = Vec::from_iter(items.iter().map(|(key, message, signature)| match key {
            BatchKey::Plain(key) => key.verify(Backend::detect(), message, signature),
            BatchKey::Prepared(tables) => tables.verify(Backend::detect(), message, signature),
        }));
        for backend in Backend::of_every_width() {
            let items = items.iter().map(|(key, message, signature)| (*key, message.clone(), &signature[..]));
            assert_eq!(Vec::from_iter(verify_batch(backend, items)), expected, "{}, {backend:?}", P::NAME);
        }
        seen.extend(expected);
    }
    let bad_z = Err(Error::MalformedSignature(crate::SignatureField::Z));
    assert!([Ok(()), Err(Error::InvalidSignature), bad_z].iter().all(|verdict| seen.contains(verdict)), "{seen:?}");
}

#[test]
fn a_batch_verifies_as_single_calls_do() {
    verifying_equals_single_calls::<MlDsa44>(&[2, 65]);
}

#[test]
fn slow_a_batch_verifies_as_single_calls_do_in_every_scheme() {
    verifying_equals_single_calls::<MlDsa65>(&[0, 1, 2, 3, 5, 8, 9, 200]);
    verifying_equals_single_calls::<round3::Dilithium5Aes>(&[2, 65]);
    verifying_equals_single_calls::<round2::Dilithium2>(&[2, 65]);
    verifying_equals_single_calls::<skcn::Skcn>(&[2, 65]);
}

#[test]
fn a_batch_with_another_keys_tables_signs_nothing() {
    let ([own, other], mut memory) = ([0, 1].map(keys::<MlDsa44>), Box::new(BatchMemory::new()));
    for count in [3, 41] {
        let messages = core::iter::repeat_n(Message::new(b"m"), count);
        let signed = own
            .private
            .sign_batch(Backend::detect(), &other.signing, &mut memory, messages, |_| Ok(Randomness::Deterministic));
        assert!(signed.eq(core::iter::repeat_n(Err(Error::NotPrepared), count)));
    }
}

/// A signature takes 5.1 attempts of 33 permutations on average, so full lanes would make 21.3 calls.
#[test]
fn slow_eight_lanes_sign_in_24_keccak_calls() {
    const COUNT: usize = 2000;
    let (keys, texts) = (keys::<MlDsa65>(0), noise(1, 32 * COUNT));
    for backend in Backend::of_every_width().filter(|backend| backend.lanes() == 8 && backend.name() == "portable") {
        let (messages, mut memory) = (texts.chunks(32).map(Message::new), Box::new(BatchMemory::new()));
        KECCAK_CALLS.set(0);
        let signed =
            keys.private.sign_batch(backend, &keys.signing, &mut memory, messages, |_| Ok(Randomness::Deterministic));
        assert_eq!(signed.flatten().count(), COUNT);
        let calls = KECCAK_CALLS.get() as f64 / COUNT as f64;
        std::println!("{backend:?}: {calls:.1} calls a signature");
        assert!((20.0..=24.0).contains(&calls), "{calls}");
    }
}

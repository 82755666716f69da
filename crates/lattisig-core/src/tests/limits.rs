//! What real sets almost never do, with sets that are bent to do it often.

use std::cell::RefCell;
use std::collections::HashSet;
use std::vec;

use lattisig_reference::Set;

use super::routes;
use crate::algorithms::sign::{Attempt, Job};
use crate::backend::Coefficients;
use crate::hashing::{Hashing, MAX_ATTEMPTS, kappas};
use crate::low_memory;
use crate::params::{Params, Row};
use crate::poly::Poly;
use crate::schemes::round2::{Round2, WEAK};
use crate::schemes::round3::{self, Round3};
use crate::schemes::{Scheme, Seeds, ml_dsa, round2, skcn};
use crate::sets::{Definition, Element};
use crate::steps::Steps;
use crate::streams::{Permute, Reader, Shake};
use crate::{Backend, BatchMemory, Error, Message, ParameterSet, PrivateKey, Randomness, SigningTables};

crate::sets::sets! {
    Hopeless "no hint is allowed": Watched, Shake, round3::params(Row { k: 2, l: 2, omega: 0, ..ml_dsa::LEVEL_2 });
    Unlucky "SKCN with a strict matrix sampler": skcn::Skcn, Shake, strict_matrix(skcn::params(skcn::ROW));
    Trickling "Dilithium1 in short chunks": Round2, Shake, short_chunks(round2::params(WEAK));
}

/// About two keys in five then have an entry that runs short.
const fn strict_matrix(mut p: Params) -> Params {
    p.matrix.candidates.limit = 1_793_000;
    p
}

const fn short_chunks(mut p: Params) -> Params {
    (p.matrix.stream.chunk, p.secrets.stream.chunk, p.masks.stream.chunk) = (300, 50, 250);
    p
}

std::thread_local! {
    static MASKS: RefCell<HashSet<Coefficients>> = RefCell::default();
}

/// Round 3.1, keeping every mask.
pub enum Watched {}

impl Scheme for Watched {
    type Challenge = <Round3 as Scheme>::Challenge;
    type MatrixChunk = <Round3 as Scheme>::MatrixChunk;

    fn expand_entropy(keccak: &mut impl Permute, row: &Row, xi: &[u8], seeds: Seeds<'_>) {
        Round3::expand_entropy(keccak, row, xi, seeds);
    }

    fn sample_mask(steps: Steps, stream: &mut Reader<'_>, y: &mut Poly) {
        Round3::sample_mask(steps, stream, y);
        MASKS.with_borrow_mut(|masks| masks.insert(**y));
    }
}

/// Counts the attempts since the last call by their distinct masks, so one that repeats is missed.
fn attempts() -> usize {
    MASKS.take().len() / Hopeless::PARAMS.row.l
}

#[test]
fn slow_signing_gives_up_after_at_least_821_attempts() {
    let (seed, message) = ([1; 32], Message::<Hopeless>::new(b"m"));
    for backend in Backend::available() {
        let (key, _) = PrivateKey::from_seed(backend, &seed).unwrap();
        assert_eq!(key.sign(backend, &message, Randomness::Deterministic), Err(Error::TooManyAttempts));
        assert!(attempts() >= 821, "{backend}");
    }

    // The hint is tested last, so by then the buffer holds a rejected z.
    let mut signature = [0xa5; Hopeless::SIGNATURE_LEN];
    let result = low_memory::sign_from_seed(&seed, &message, Randomness::Deterministic, &mut signature);
    assert_eq!((result, signature), (Err(Error::TooManyAttempts), [0; Hopeless::SIGNATURE_LEN]));
    assert!(attempts() >= 821);
}

#[test]
fn slow_a_batch_gives_up_on_each_message_as_a_single_call_does() {
    let (key, _) = PrivateKey::<Hopeless>::from_seed(Backend::detect(), &[1; 32]).unwrap();
    let (mut tables, mut memory) = (SigningTables::new(), BatchMemory::new());
    key.prepare(Backend::detect(), &mut tables);
    let (backend, texts) = (Backend::of_every_width().last().unwrap(), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    let messages = texts.chunks(1).map(Message::new);
    let signed = key.sign_batch(backend, &tables, &mut memory, messages, |_| Ok(Randomness::Deterministic));
    assert!(signed.eq([Err(Error::TooManyAttempts); 9]));
    assert_eq!(attempts(), 9 * MAX_ATTEMPTS);
}

/// With two attempts at a time, an odd number is left.
#[test]
fn a_job_that_is_taken_up_again_makes_only_the_attempts_that_are_left() {
    let (key, _) = PrivateKey::<Hopeless>::from_seed(Backend::detect(), &[1; 32]).unwrap();
    let (mut tables, message) = (SigningTables::new(), Message::new(b"m"));
    key.prepare(Backend::detect(), &mut tables);
    for backend in Backend::of_every_width() {
        let signer = key.signer(backend, &tables).unwrap();
        let hashing: &mut Hashing<Hopeless> = &mut Hashing::<Hopeless>::for_signing(signer.steps);
        let (mut jobs, mut room, mut work): ([Job; 1], [Attempt<Hopeless>; 2], _) = bytemuck::zeroed();
        signer.begin(hashing, &[signer.request(&message, Randomness::Deterministic).ok()], &mut jobs);
        jobs[0].attempts = MAX_ATTEMPTS - 3;
        assert!(signer.finish_alone(hashing, &jobs[0], &mut room, &mut work).is_none());
        assert_eq!(attempts(), 3, "{backend:?}");
    }
}

#[test]
fn the_nonces_of_the_masks_cannot_wrap() {
    for (set, _) in super::inputs::sets() {
        let nonces = kappas(set.l, MAX_ATTEMPTS);
        assert_eq!(usize::from(nonces.rows) * usize::from(nonces.columns), set.l * MAX_ATTEMPTS);
        assert!(set.l * MAX_ATTEMPTS < 1 << 16);
    }
}

#[test]
fn the_smallest_set_makes_the_references_keys() {
    let expected = Set::named("Dilithium1-R2").unwrap().keygen(&[2; 96]);
    assert!(routes::keygen::<crate::round2::Dilithium1>(&[2; 96]).unwrap() == expected);
}

/// A seed of `Unlucky` that gives a key, and one that does not.
fn lucky_and_unlucky_seeds() -> [[u8; 32]; 2] {
    [Ok(()), Err(Error::UnusableMatrixSeed)].map(|outcome| {
        (0..40)
            .map(|start| core::array::from_fn(|n| start + n as u8))
            .find(|seed: &[u8; 32]| routes::keygen::<Unlucky>(seed).map(drop) == outcome)
            .unwrap()
    })
}

#[test]
fn slow_generate_draws_again_when_the_matrix_runs_short() {
    let [lucky, unlucky] = lucky_and_unlucky_seeds();
    let (public, private) = routes::keygen::<Unlucky>(&lucky).unwrap();
    for backend in Backend::available() {
        let generate = |seeds: &mut dyn Iterator<Item = [u8; 32]>| {
            PrivateKey::<Unlucky>::generate(backend, |seed| {
                seed.copy_from_slice(&seeds.next().expect("the generator is not asked again"));
                Ok(())
            })
        };
        let pair = generate(&mut [unlucky, unlucky, lucky].into_iter()).unwrap();
        assert_eq!((pair.0.seed(), pair.0.as_expanded()), (Some(&lucky[..]), &private[..]));
        assert_eq!(pair.1.as_bytes(), public);
        assert_eq!(generate(&mut [unlucky; 100].into_iter()).err(), Some(Error::Randomness));
    }
}

#[test]
fn slow_a_key_whose_matrix_runs_short_is_refused_everywhere() {
    let [lucky, unlucky] = lucky_and_unlucky_seeds();
    let (mut public, mut private) = routes::keygen::<Unlucky>(&lucky).unwrap();
    let signatures = vec![routes::sign::<Unlucky>(&private, b"m").unwrap(); 5];
    assert_eq!(routes::verify::<Unlucky>(&public, b"m", &signatures), [Ok(()); 5]);

    let rho = &Set::named("SKCN").unwrap().keygen(&unlucky).0[..32];
    public[..32].copy_from_slice(rho);
    private[..32].copy_from_slice(rho);
    assert_eq!(routes::verify::<Unlucky>(&public, b"m", &signatures), [Err(Error::UnusableMatrixSeed); 5]);
    // The low-memory path compares t0 row by row, so it may find that fault first.
    let refusal = low_memory::SigningKeyRef::<Unlucky>::from_expanded(&private).err();
    assert!(matches!(refusal, Some(Error::UnusableMatrixSeed | Error::CorruptPrivateKey(crate::KeyField::T0))));
    for backend in Backend::available() {
        assert_eq!(PrivateKey::<Unlucky>::from_expanded(backend, &private).err(), Some(Error::UnusableMatrixSeed));
    }
}

#[test]
fn slow_samplers_read_on_when_a_chunk_runs_out() {
    let set = Set::named("Dilithium1-R2").unwrap();
    let (public, private) = routes::keygen::<Trickling>(&[1; 96]).unwrap();
    assert!((public.clone(), private.clone()) == set.keygen(&[1; 96]));
    let signature = routes::sign::<Trickling>(&private, b"m").unwrap();
    assert!(signature == set.sign(&private, b"m", lattisig_reference::Randomness::Deterministic));
    assert_eq!(routes::verify::<Trickling>(&public, b"m", &[signature]), [Ok(())]);
}

//! Signing and verifying on every backend, at every width and in low memory, which must all agree.

use core::fmt::Debug;
use core::task::Poll;
use std::vec;
use std::vec::Vec;

use crate::algorithms::{sign, signing_tables};
use crate::low_memory::{self, SigningKeyRef, VerifyingKeyRef};
use crate::sets::steps;
use crate::{
    Backend, BatchKey, Error, Message, ParameterSet, PrivateKey, PublicKey, Randomness, VerifyingTables, verify_batch,
};

fn unanimous<T: PartialEq + Debug>(low_memory: T, fast: impl Fn(Backend) -> T) -> T {
    Backend::of_every_width().for_each(|backend| assert_eq!(fast(backend), low_memory, "{backend:?} and low memory"));
    low_memory
}

/// The public and the private key.
pub fn keygen<P: ParameterSet>(seed: &[u8]) -> Result<(Vec<u8>, Vec<u8>), Error> {
    let (mut public, mut private) = (vec![0; P::PUBLIC_KEY_LEN], vec![0; P::PRIVATE_KEY_LEN]);
    let result = low_memory::keygen::<P>(seed, &mut private, &mut public).map(drop);
    assert!(result.is_ok() || private.iter().all(|&byte| byte == 0), "a failure left secrets behind");
    unanimous(result.map(|()| (public, private)), |backend| {
        let (private, public) = PrivateKey::<P>::from_seed(backend, seed)?;
        Ok((public.as_bytes().into(), private.as_expanded().into()))
    })
}

pub fn load<P: ParameterSet>(private: &[u8]) -> Result<(), Error> {
    let fast = |backend| PrivateKey::<P>::from_expanded(backend, private).map(drop);
    unanimous(SigningKeyRef::<P>::from_expanded(private).map(drop), fast)
}

/// Signs deterministically. The key is not checked, so a test may choose its t0.
pub fn sign<P: ParameterSet>(private: &[u8], message: &[u8]) -> Result<Vec<u8>, Error> {
    let (message, randomness) = (Message::<P>::new(message), Randomness::Deterministic);
    let mut signature = vec![0xa5; P::SIGNATURE_LEN];
    let mut signing = low_memory::Signing::new(private, &message, randomness);
    assert_eq!(signing.resume(0, &mut signature), Ok(Poll::Pending));
    let result = loop {
        assert!(signature.iter().all(|&byte| byte == 0), "a pause left secrets behind");
        match signing.resume(1, &mut signature) {
            Ok(Poll::Pending) => {}
            outcome => break outcome.map(drop),
        }
    };
    unanimous(result.map(|()| signature), |backend| {
        let (steps, mut tables) = (steps::<P>(backend), bytemuck::zeroed::<signing_tables::Tables<P>>());
        let mut t0_hat = vec![bytemuck::zeroed(); P::PARAMS.row.k];
        tables.fill(steps, private)?;
        signing_tables::transform_all_t0::<P>(steps, private, &mut t0_hat);
        let [plain, prepared] = [None, Some(&t0_hat[..])].map(|t0_hat| {
            let signer = sign::Signer { steps, private, tables: &tables, t0_hat };
            signer.sign(&message, randomness, |signature| signature.as_ref().to_vec())
        });
        assert!(plain == prepared, "{backend}: with and without t̂0");
        plain
    })
}

/// The verdict on each signature, from plain keys, tables and batches alike.
pub fn verify<P: ParameterSet>(public: &[u8], message: &[u8], signatures: &[Vec<u8>]) -> Vec<Result<(), Error>> {
    let (message, borrowed) = (Message::<P>::new(message), VerifyingKeyRef::even_if_blank(public).unwrap());
    let each = |verify: &dyn Fn(&[u8]) -> _| Vec::from_iter(signatures.iter().map(|signature| verify(signature)));
    unanimous(each(&|signature| borrowed.verify(&message, signature)), |backend| {
        let (key, mut tables) = (PublicKey::from_bytes(public).unwrap(), VerifyingTables::new());
        key.prepare(backend, &mut tables);
        let verdicts = each(&|signature| key.verify(backend, &message, signature));
        assert_eq!(each(&|signature| tables.verify(backend, &message, signature)), verdicts, "{backend}");
        let pairs = signatures.iter().map(|signature| (message.clone(), &signature[..]));
        assert_eq!(Vec::from_iter(tables.verify_batch(backend, pairs)), verdicts, "{backend}");
        let items = signatures.iter().map(|signature| (BatchKey::Plain(&key), message.clone(), &signature[..]));
        assert_eq!(Vec::from_iter(verify_batch(backend, items)), verdicts, "{backend}");
        verdicts
    })
}

#[test]
fn the_tests_reach_the_backend_that_is_chosen() {
    assert_eq!(Backend::available().last(), Some(Backend::detect()));
    // For `cargo xtask cross`.
    std::println!("The tests cover the backends up to {}.", Backend::detect());
}

//! Each operation on every path of the library: plain and prepared on each backend, and low-memory.

use std::fmt::Debug;
use std::marker::PhantomData;

use lattisig_core::low_memory::{self, SigningKeyRef, VerifyingKeyRef};
use lattisig_core::{
    Backend, Error, Message, ParameterSet, PrivateKey, PublicKey, Randomness, SigningTables, VerifyingTables,
};
use lattisig_reference as reference;

use crate::batches::{self, BatchItem};

#[derive(Debug, PartialEq)]
pub struct KeyPair {
    pub public: Vec<u8>,
    pub private: Vec<u8>,
}

/// Each method panics unless all paths give the same result.
pub trait Paths: Sync {
    fn keygen(&self, seed: &[u8]) -> Result<KeyPair, Error>;

    /// Decodes an expanded private key, and encodes both keys.
    fn load(&self, private: &[u8]) -> Result<KeyPair, Error>;

    /// Takes a valid key.
    fn sign(&self, private: &[u8], message: &[u8], randomness: reference::Randomness) -> Vec<u8>;

    fn verify(&self, public: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error>;

    /// Signs and verifies `items` in batches and one by one.
    fn compare_batches(&self, backend: Backend, keys: &KeyPair, items: &[BatchItem]);
}

pub struct Of<P>(PhantomData<P>);

impl<P> Of<P> {
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<P: ParameterSet> Paths for Of<P> {
    fn keygen(&self, seed: &[u8]) -> Result<KeyPair, Error> {
        let mut keys = KeyPair { public: vec![0; P::PUBLIC_KEY_LEN], private: vec![0; P::PRIVATE_KEY_LEN] };
        let small = low_memory::keygen::<P>(seed, &mut keys.private, &mut keys.public).map(drop).map(|()| keys);
        agree(small, |backend| [PrivateKey::<P>::from_seed(backend, seed).map(encode)])
    }

    fn load(&self, private: &[u8]) -> Result<KeyPair, Error> {
        let small = SigningKeyRef::<P>::from_expanded(private).map(|key| {
            let mut public = vec![0; P::PUBLIC_KEY_LEN];
            key.write_public_key(&mut public).expect("the key was checked");
            KeyPair { public, private: private.to_vec() }
        });
        agree(small, |backend| [PrivateKey::<P>::from_expanded(backend, private).map(encode)])
    }

    fn sign(&self, private: &[u8], message: &[u8], randomness: reference::Randomness) -> Vec<u8> {
        let message = Message::<P>::new(message);
        let randomness = match randomness {
            reference::Randomness::Deterministic => Randomness::Deterministic,
            reference::Randomness::Hedged(rnd) => Randomness::Hedged(rnd),
            reference::Randomness::MaskSeed(seed) => Randomness::MaskSeed(seed),
        };
        let mut small = vec![0; P::SIGNATURE_LEN];
        SigningKeyRef::from_expanded(private).unwrap().sign(&message, randomness, &mut small).unwrap();
        agree(small, |backend| {
            let (key, _) = PrivateKey::<P>::from_expanded(backend, private).unwrap();
            let mut tables = SigningTables::new();
            key.prepare(backend, &mut tables);
            [key.sign(backend, &message, randomness), key.sign_prepared(backend, &tables, &message, randomness)]
                .map(|signature| signature.unwrap().as_ref().to_vec())
        })
    }

    fn verify(&self, public: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let message = Message::<P>::new(message);
        let (small, key) = (VerifyingKeyRef::even_if_blank(public), PublicKey::<P>::from_bytes(public));
        assert_eq!(small.as_ref().err(), key.as_ref().err());
        let (small, key) = (small?, key?);
        assert_eq!(key.as_bytes(), public);
        agree(small.verify(&message, signature), |backend| {
            let mut tables = VerifyingTables::new();
            key.prepare(backend, &mut tables);
            let alone = [key.verify(backend, &message, signature), tables.verify(backend, &message, signature)];
            alone
                .into_iter()
                .chain(tables.verify_batch(backend, vec![(message.clone(), signature); 4]))
                .collect::<Vec<_>>()
        })
    }

    fn compare_batches(&self, backend: Backend, keys: &KeyPair, items: &[BatchItem]) {
        batches::compare::<P>(backend, keys, items);
    }
}

fn encode<P: ParameterSet>((private, public): (PrivateKey<P>, PublicKey<P>)) -> KeyPair {
    KeyPair { public: public.as_bytes().to_vec(), private: private.as_expanded().to_vec() }
}

fn agree<T: Debug + PartialEq, I: IntoIterator<Item = T>>(low_memory: T, results: impl Fn(Backend) -> I) -> T {
    for backend in Backend::available() {
        for (path, result) in results(backend).into_iter().enumerate() {
            assert_eq!(result, low_memory, "path {path} of the {backend} backend against low-memory");
        }
    }
    low_memory
}

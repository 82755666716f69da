//! Batches against single calls.

use lattisig_core::{
    Backend, BatchKey, BatchMemory, Error, Message, ParameterSet, PrivateKey, PublicKey, Randomness, SigningTables,
    VerifyingTables, verify_batch,
};

use crate::{Input, KeyPair};

/// A message to sign, and how to verify its signature.
pub struct BatchItem {
    pub message: Vec<u8>,
    pub rnd: Option<[u8; 32]>,
    pub generator_fails: bool,
    pub key_is_prepared: bool,
    pub key_is_another: bool,
    /// For [`Input::edit`].
    pub edits: Vec<u8>,
}

impl BatchItem {
    fn randomness<'a>(&self, buffer: &'a mut [u8; 32]) -> Result<Randomness<'a>, Error> {
        *buffer = self.rnd.unwrap_or_default();
        match self.rnd {
            _ if self.generator_fails => Err(Error::Randomness),
            Some(_) => Ok(Randomness::Hedged(buffer)),
            None => Ok(Randomness::Deterministic),
        }
    }
}

pub fn compare<P: ParameterSet>(backend: Backend, keys: &KeyPair, items: &[BatchItem]) {
    let (private, public) = PrivateKey::<P>::from_expanded(backend, &keys.private).unwrap();
    let (mut tables, mut memory) = (Box::<SigningTables<P>>::default(), Box::<BatchMemory<P>>::default());
    private.prepare(backend, &mut tables);
    let (messages, mut drawing) = (items.iter().map(|item| Message::new(&item.message)), items.iter());
    let signed = private
        .sign_batch(backend, &tables, &mut memory, messages.clone(), |rnd| drawing.next().unwrap().randomness(rnd));
    let signed = Vec::from_iter(signed);
    let alone = items
        .iter()
        .zip(messages.clone())
        .map(|(item, message)| private.sign_prepared(backend, &tables, &message, item.randomness(&mut [0; 32])?));
    assert!(alone.eq(signed.iter().copied()));

    let another = PublicKey::from_bytes(&Vec::from_iter(keys.public.iter().map(|byte| !byte))).unwrap();
    let verifiers = [public, another].map(|key| {
        let mut tables = Box::<VerifyingTables<P>>::default();
        key.prepare(backend, &mut tables);
        (key, tables)
    });
    let signatures = Vec::from_iter(items.iter().zip(&signed).map(|(item, signature)| {
        signature.map_or(Vec::new(), |signature| Input(&item.edits).edit(signature.as_ref()))
    }));
    let batch = items.iter().zip(messages).zip(&signatures).map(|((item, message), signature)| {
        let (key, tables) = &verifiers[usize::from(item.key_is_another)];
        (if item.key_is_prepared { BatchKey::Prepared(tables) } else { BatchKey::Plain(key) }, message, &signature[..])
    });
    let alone = batch.clone().map(|(key, message, signature)| match key {
        BatchKey::Plain(key) => key.verify(backend, &message, signature),
        BatchKey::Prepared(tables) => tables.verify(backend, &message, signature),
    });
    assert_eq!(Vec::from_iter(verify_batch(backend, batch)), Vec::from_iter(alone));
}

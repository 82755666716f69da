//! The parameter sets as suites: the core's keys, with their tables once they are prepared.

use lattisig_core::{PrivateKey, PublicKey, SigningTables, VerifyingTables, without_copies};

use crate::facts::Facts;
use crate::suite::{Draw, Hashing, Messages, MlDsaSuite, Private, Public, Suite};
use crate::{
    Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, PreHash, Randomness, SigningKey, VerifyingKey,
};

impl<P: ParameterSet> Suite for P {
    type Message<'a> = Message<'a, P>;
    type Hasher = MessageHasher<P>;

    const FACTS: &'static Facts = &Facts::of_set::<P>();
    type Private = PlainPrivate<P>;
    type Public = PlainPublic<P>;
    type Signed = P::SignatureBytes;
}

impl<P: MlDsa> MlDsaSuite for P {}

/// Tables are filled in place, also for a copy of a key, since moving them would take them through the stack.
#[cfg(feature = "alloc")]
fn tables<T: bytemuck::Zeroable>(is_wanted: bool, fill: impl FnOnce(&mut T)) -> Tables<T> {
    let mut tables = is_wanted.then(bytemuck::zeroed_box);
    tables.as_deref_mut().map(fill);
    tables
}

#[cfg(feature = "alloc")]
type Tables<T> = Option<alloc::boxed::Box<T>>;

/// Without a heap a key has none. `lattisig-core` takes the caller's own.
#[cfg(not(feature = "alloc"))]
type Tables<T> = Option<&'static T>;

#[cfg(not(feature = "alloc"))]
fn tables<T>(_: bool, _: impl FnOnce(&mut T)) -> Tables<T> {
    None
}

pub struct PlainPrivate<P: ParameterSet> {
    pub key: PrivateKey<P>,
    pub tables: Tables<SigningTables<P>>,
}

#[cfg(feature = "alloc")]
impl<P: ParameterSet> PlainPrivate<P> {
    pub fn tables_on_the_heap(&self) -> alloc::boxed::Box<SigningTables<P>> {
        let mut tables = bytemuck::zeroed_box();
        self.key.prepare(Backend::detect(), &mut tables);
        tables
    }
}

pub struct PlainPublic<P: ParameterSet> {
    pub key: PublicKey<P>,
    pub tables: Tables<VerifyingTables<P>>,
}

pub fn build<P: ParameterSet>(
    make: impl FnOnce(Backend) -> Result<(PrivateKey<P>, PublicKey<P>), Error>,
) -> Result<SigningKey<P>, Error> {
    without_copies(|| {
        make(Backend::detect()).map(|(private, public)| SigningKey {
            private: PlainPrivate { key: private, tables: None },
            public: VerifyingKey(PlainPublic { key: public, tables: None }),
        })
    })
}

impl<P: ParameterSet> Private<P> for PlainPrivate<P> {
    fn generate(draw: &mut Draw<'_>) -> Result<SigningKey<P>, Error> {
        build(|backend| PrivateKey::generate(backend, draw))
    }

    /// No set has a seed as long as its expanded key.
    fn from_bytes(bytes: &[u8]) -> Result<SigningKey<P>, Error> {
        let load = if bytes.len() == P::SEED_LEN { PrivateKey::from_seed } else { PrivateKey::from_expanded };
        build(|backend| load(backend, bytes))
    }

    fn seed(&self) -> Option<&[u8]> {
        self.key.seed()
    }

    fn whole(&self) -> &[u8] {
        self.key.as_expanded()
    }

    fn copy(&self, prepare: bool) -> Self {
        let tables = tables(prepare || self.tables.is_some(), |tables| self.key.prepare(Backend::detect(), tables));
        Self { key: self.key.clone(), tables }
    }

    fn hasher(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        self.key.hasher_with_context(Backend::detect(), context)
    }

    fn sign<S>(
        &self,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        wrap: impl FnOnce(P::SignatureBytes) -> S,
    ) -> Result<S, Error> {
        let tables = self.tables.as_deref().filter(|_| cfg!(feature = "alloc"));
        // The largest sets' tables would leave a caller nothing of the 128 KiB that musl gives a thread.
        #[cfg(feature = "std")]
        if tables.is_none() && const { size_of::<SigningTables<P>>() > 64 << 10 } {
            return self.key.sign_as(Backend::detect(), Some(&self.tables_on_the_heap()), message, randomness, wrap);
        }
        self.key.sign_as(Backend::detect(), tables, message, randomness, wrap)
    }
}

impl<P: ParameterSet> Public<P> for PlainPublic<P> {
    #[inline]
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        PublicKey::from_bytes(bytes).map(|key| Self { key, tables: None })
    }

    fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    fn copy(&self, prepare: bool) -> Self {
        let tables = tables(prepare || self.tables.is_some(), |tables| self.key.prepare(Backend::detect(), tables));
        Self { key: self.key.clone(), tables }
    }

    fn hasher(&self, context: &[u8]) -> Result<MessageHasher<P>, Error> {
        match &self.tables {
            Some(tables) => tables.hasher_with_context(Backend::detect(), context),
            None => self.key.hasher_with_context(Backend::detect(), context),
        }
    }

    fn verify(&self, message: &Message<'_, P>, signature: &[u8]) -> Result<(), Error> {
        match &self.tables {
            Some(tables) if cfg!(feature = "alloc") => tables.verify(Backend::detect(), message, signature),
            _ => self.key.verify(Backend::detect(), message, signature),
        }
    }
}

impl<P: ParameterSet> Hashing for MessageHasher<P> {
    fn update(&mut self, piece: &[u8]) {
        self.update(piece);
    }

    fn finish_mu(&self) -> Result<[u8; 64], Error> {
        self.try_finish_mu()
    }
}

impl<P: ParameterSet> Messages<P> for MessageHasher<P> {
    fn framed<'a>(hash: Option<PreHash>, context: &'a [u8], body: &'a [u8]) -> Result<Message<'a, P>, Error> {
        Message::framed(hash, context, body)
    }

    fn external_mu(mu: &[u8; 64]) -> Result<Message<'static, P>, Error> {
        Message::try_external_mu(mu)
    }

    fn finish(&self) -> Message<'static, P> {
        self.finish()
    }
}

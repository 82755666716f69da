//! One interface to every set and every way through the library.

use std::fmt;

use lattisig::{Backend, Error, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreHash, Randomness};
use lattisig_reference::{Scheme, Set};

use crate::routes::Typed;

/// What a verifier says.
pub type Verdict = Result<(), Error>;

/// A way through the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The core's keys.
    Plain(Backend),
    /// The core's keys with their tables.
    Prepared(Backend),
    /// As `Prepared`, verifying in batches.
    Batch(Backend),
    /// The `low_memory` module.
    LowMemory,
    /// The keys of `lattisig`, on the backend that they choose.
    Facade,
    /// Those keys, prepared.
    PreparedFacade,
}

impl Route {
    /// Every route that this CPU runs.
    pub fn all() -> impl Iterator<Item = Self> {
        let core = Backend::available().flat_map(|b| [Self::Plain(b), Self::Prepared(b), Self::Batch(b)]);
        core.chain([Self::LowMemory, Self::Facade, Self::PreparedFacade])
    }
}

/// A private key as it is stored.
#[derive(Clone, Copy, Debug)]
pub enum Secret<'a> {
    /// ξ.
    Seed(&'a [u8]),
    /// The specification's encoding.
    Expanded(&'a [u8]),
}

/// The bytes of a key pair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys {
    /// The public key.
    pub public: Vec<u8>,
    /// The expanded private key.
    pub private: Vec<u8>,
}

/// A way to give a message. All but the first two are for ML-DSA only.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// The message.
    Plain(&'a [u8]),
    /// The message, streamed through the key's hasher in pieces of this length.
    Pieces(&'a [u8], usize),
    /// The message and its context.
    Context(&'a [u8], &'a [u8]),
    /// The hash, the digest and the context.
    Prehashed(PreHash, &'a [u8], &'a [u8]),
    /// External μ.
    Mu(&'a [u8; 64]),
    /// M′.
    Internal(&'a [u8]),
}

/// The operations of one set.
pub(crate) trait Operations {
    fn keys(&self, route: Route, secret: Secret) -> Result<Keys, Error>;
    fn sign(&self, route: Route, secret: Secret, input: Input, randomness: Randomness) -> Result<Vec<u8>, Error>;
    fn verify(&self, route: Route, public: &[u8], pairs: &[(Input, &[u8])]) -> Result<Vec<Verdict>, Error>;
}

/// One set on one route.
pub struct Path {
    /// The same set in the reference.
    pub set: Set,
    /// The route.
    pub route: Route,
    operations: Box<dyn Operations>,
}

impl Path {
    /// `set` on `route`.
    pub fn new(set: Set, route: Route) -> Self {
        macro_rules! by_name {
            ($($_:ident = $set:ty,)*) => {
                match set.name {
                    $(<$set>::NAME => Box::new(Typed::<$set>::PLAIN),)*
                    name => panic!("the library has no set {name}"),
                }
            };
        }
        let operations: Box<dyn Operations> = match set.name {
            MlDsa44::NAME => Box::new(Typed::<MlDsa44>::FRAMED),
            MlDsa65::NAME => Box::new(Typed::<MlDsa65>::FRAMED),
            MlDsa87::NAME => Box::new(Typed::<MlDsa87>::FRAMED),
            _ => lattisig_core::with_all_sets!(by_name),
        };
        Self { set, route, operations }
    }

    /// `set` on every route.
    pub fn all(set: Set) -> impl Iterator<Item = Self> {
        Route::all().map(move |route| Self::new(set, route))
    }

    /// Whether the set has contexts, pre-hashing and external μ.
    pub fn is_ml_dsa(&self) -> bool {
        self.set.scheme == Scheme::MlDsa
    }

    /// Makes or loads a key pair.
    pub fn keys(&self, secret: Secret) -> Result<Keys, Error> {
        self.operations.keys(self.route, secret)
    }

    /// Makes or loads the key, and signs.
    pub fn sign(&self, secret: Secret, input: Input, randomness: Randomness) -> Result<Vec<u8>, Error> {
        self.operations.sign(self.route, secret, input, randomness)
    }

    /// The verdict on each pair, unless the key is refused.
    pub fn verify_all(&self, public: &[u8], pairs: &[(Input, &[u8])]) -> Result<Vec<Verdict>, Error> {
        self.operations.verify(self.route, public, pairs)
    }

    /// One verdict. A batch gets the pair in each of its four lanes, which must agree.
    pub fn verify(&self, public: &[u8], input: Input, signature: &[u8]) -> Verdict {
        let lanes = if matches!(self.route, Route::Batch(_)) { 4 } else { 1 };
        let verdicts = self.verify_all(public, &vec![(input, signature); lanes])?;
        assert_eq!(verdicts, vec![verdicts[0]; lanes], "{self}");
        verdicts[0]
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {:?}", self.set.name, self.route)
    }
}

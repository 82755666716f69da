//! What a key needs of its algorithm. `plain.rs` supplies it for the parameter sets, and `composite/` for composites.

use core::any::Any;
use core::fmt::Debug;
use core::hash::Hash;

use crate::facts::Facts;
use crate::{Error, PreHash, Randomness, SigningKey};

/// The algorithm of a key: a [`ParameterSet`](crate::ParameterSet) or a composite. Only this crate implements it.
pub trait Suite: Copy + Debug + Default + Eq + Hash + Send + Sync + 'static {
    /// What is signed: a [`Message`](crate::Message), or a `composite::Message`.
    type Message<'a>;
    /// What takes a message in pieces: a [`MessageHasher`](crate::MessageHasher), or again a `composite::Message`.
    type Hasher: Messages<Self>;

    #[doc(hidden)]
    const FACTS: &'static Facts;
    #[doc(hidden)]
    type Private: Private<Self>;
    #[doc(hidden)]
    type Public: Public<Self>;
    #[doc(hidden)]
    type Signed: AsRef<[u8]> + for<'a> TryFrom<&'a [u8]> + Clone + Eq + Hash + Send + Sync;
}

/// ML-DSA and its composites. Only they have contexts, and the traits of `pkcs8`.
pub trait MlDsaSuite: Suite {}

/// Fills a buffer from a generator.
pub type Draw<'a> = dyn FnMut(&mut [u8]) -> Result<(), Error> + 'a;

/// It is wiped on drop. A copy of either key is prepared if that is asked for, or if the original is.
pub trait Private<A: Suite>: Sized + Send + Sync {
    /// These two build the whole key, since every move of its parts costs stack and leaves a copy.
    fn generate(draw: &mut Draw<'_>) -> Result<SigningKey<A>, Error>;
    fn from_bytes(bytes: &[u8]) -> Result<SigningKey<A>, Error>;
    fn seed(&self) -> Option<&[u8]>;
    /// The expanded key, or both halves of a composite.
    fn whole(&self) -> &[u8];
    fn copy(&self, prepare: bool) -> Self;
    fn hasher(&self, context: &[u8]) -> Result<A::Hasher, Error>;
    /// Wrapping the signature afterwards would take the stack of another copy.
    fn sign<S>(
        &self,
        message: &A::Message<'_>,
        randomness: Randomness<'_>,
        wrap: impl FnOnce(A::Signed) -> S,
    ) -> Result<S, Error>;
}

pub trait Public<A: Suite>: Sized + Send + Sync {
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error>;
    fn as_bytes(&self) -> &[u8];
    fn copy(&self, prepare: bool) -> Self;
    fn hasher(&self, context: &[u8]) -> Result<A::Hasher, Error>;
    fn verify(&self, message: &A::Message<'_>, signature: &[u8]) -> Result<(), Error>;
}

/// The part of a hasher that needs no type.
pub trait Hashing: Any + Send + Sync {
    fn update(&mut self, piece: &[u8]);
    fn finish_mu(&self) -> Result<[u8; 64], Error>;
}

/// The ways to make a message. Each refuses a form that the algorithm does not have.
pub trait Messages<A: Suite>: Hashing {
    fn framed<'a>(hash: Option<PreHash>, context: &'a [u8], body: &'a [u8]) -> Result<A::Message<'a>, Error>;
    fn external_mu(mu: &[u8; 64]) -> Result<A::Message<'static>, Error>;
    fn finish(&self) -> A::Message<'static>;
}

/// For a message that may hold its own hash. Moving it out with `?` would leave a copy that nothing wipes.
pub fn in_place<T>(result: &Result<T, Error>) -> Result<&T, Error> {
    result.as_ref().map_err(|error| *error)
}

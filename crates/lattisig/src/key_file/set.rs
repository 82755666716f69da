//! Files with several keys, and choosing among them.

use alloc::vec::Vec;

use super::attributes::KeyAttributes;
use super::encoding::Encoding;
use super::file::{Key, KeyFile, Rank};
use crate::any::Accepted;
use crate::{Error, KeyProblem};

const EMPTY: Error = Error::UnusableKey(KeyProblem::EmptySet);
const NO_SUBJECT: Error = Error::SeveralKeys("certificates, and does not show which is the subject's");
const MAX_KEYS: usize = 1000;

/// Every key of ours in a file: a JWK Set, a COSE_KeySet, a PEM bundle, or a single key. Keys of other
/// algorithms are passed over, and so are the entries of a set that cannot be read.
#[derive(Clone, Debug)]
pub struct KeySet {
    keys: Vec<KeyFile>,
    /// The rank of the main keys, or why there are none.
    main: Result<Rank, Error>,
    /// What is wrong with a private key that was passed over.
    lost_private_key: Option<Error>,
}

impl KeySet {
    /// All the keys, in the order of the file.
    pub fn keys(&self) -> &[KeyFile] {
        &self.keys
    }

    /// The keys without those that only accompany them. In PEM these are the private keys, else the public
    /// keys, else the certificates that are not authorities. If all are authorities, they are the lowest of one
    /// chain, or all of a list of self-signed ones. Verify under these, so that a chain does not let its
    /// authority sign.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignKey`] or [`Error::WrongAlgorithm`] if only authorities have keys of ours, and
    /// [`Error::SeveralKeys`] if the certificates leave any doubt about their subject.
    pub fn main_keys(&self) -> Result<Vec<&KeyFile>, Error> {
        self.main.map(|main| self.keys.iter().filter(|key| key.rank == main).collect())
    }

    /// The one main key, or the first if they are certificates.
    ///
    /// # Errors
    ///
    /// [`Error::SeveralKeys`], those of [`Self::main_keys`], or the fault of a damaged private key in the set, so
    /// that no other signs in its place.
    pub fn single(&self) -> Result<&KeyFile, Error> {
        let keys = self.lost_private_key.map_or_else(|| self.main_keys(), Err)?;
        let first = *keys.first().ok_or(EMPTY)?;
        Err(Error::SeveralKeys(match (first.encoding(), first.rank) {
            (_, rank) if keys.len() == 1 || rank == Rank::Certificate => return Ok(first),
            (Encoding::Jwk, _) => "JSON Web Keys",
            (Encoding::Cose, _) => "COSE keys",
            (_, Rank::First) => "private keys",
            _ => "public keys",
        }))
    }

    /// The key with this `kid`.
    ///
    /// # Errors
    ///
    /// [`KeyProblem::NoSuchKid`] if there is none, or [`Error::SeveralKeys`].
    pub fn by_kid(&self, kid: &[u8]) -> Result<&KeyFile, Error> {
        let mut keys = self.keys.iter().filter(|key| key.attributes().kid.as_deref() == Some(kid));
        let key = keys.next().ok_or(Error::UnusableKey(KeyProblem::NoSuchKid))?;
        keys.next().map_or(Ok(key), |_| Err(Error::SeveralKeys("keys with this kid")))
    }
}

/// What a reader has found so far.
pub(super) struct Found {
    encoding: Encoding,
    pub accepted: Accepted,
    keys: Vec<KeyFile>,
    /// The first of the best rank among the keys of other algorithms, and among the damaged ones.
    foreign: Option<(Rank, Error)>,
    damaged: Option<(Rank, Error)>,
    lost_private_key: Option<Error>,
}

impl Found {
    pub fn new(encoding: Encoding, accepted: Accepted) -> Self {
        Self { encoding, accepted, keys: Vec::new(), foreign: None, damaged: None, lost_private_key: None }
    }

    pub fn add(&mut self, rank: Rank, key: Result<Key, Error>) -> Result<(), Error> {
        self.add_ranked(rank, key.map(|key| (key, KeyAttributes::default())))
    }

    /// An entry of a JWK Set or a COSE_KeySet.
    #[cfg(any(feature = "jwk", feature = "cose"))]
    pub fn add_entry(&mut self, key: Result<(Key, KeyAttributes), Error>, has_priv: bool) -> Result<(), Error> {
        let damage = key.as_ref().err().copied().filter(|error| !is_foreign(*error) && has_priv);
        self.lost_private_key = self.lost_private_key.or(damage);
        self.add_ranked(Rank::First, key)
    }

    fn add_ranked(&mut self, rank: Rank, key: Result<(Key, KeyAttributes), Error>) -> Result<(), Error> {
        let (slot, error) = match key.and_then(|(key, attributes)| KeyFile::new(self.encoding, rank, key, attributes)) {
            Ok(_) if self.keys.len() == MAX_KEYS => return Err(Error::UnusableKey(KeyProblem::TooManyKeys)),
            Ok(key) => {
                self.keys.push(key);
                return Ok(());
            }
            Err(error) if is_foreign(error) => (&mut self.foreign, error),
            Err(error) => (&mut self.damaged, error),
        };
        // Among equals, a key of ours is the one that the caller meant.
        let order = |(rank, error): (Rank, Error)| (rank, !matches!(error, Error::WrongAlgorithm { .. }));
        *slot = slot.filter(|best| order(*best) <= order((rank, error))).or(Some((rank, error)));
        Ok(())
    }

    pub fn finish(self) -> Result<KeySet, Error> {
        let main = self.keys.iter().map(|key| key.rank).min().filter(|rank| *rank != Rank::Authority);
        let refusal = self.foreign.map(|(_, error)| error);
        let no_main = self.foreign.filter(|(rank, _)| *rank != Rank::Authority).map_or(NO_SUBJECT, |(_, error)| error);
        // The entries of a set are equals, and a bad one is passed over: RFC 7517, section 5, and RFC 9052, section 7.
        let is_set = self.encoding != Encoding::Pem || main == Some(Rank::PublicKey);
        match self.damaged {
            // Passing over it would put another key in its place.
            Some((rank, error)) if main.is_none_or(|main| rank < main || rank == main && !is_set) => Err(error),
            _ if self.keys.is_empty() => Err(refusal.unwrap_or(EMPTY)),
            _ => Ok(KeySet { keys: self.keys, main: main.ok_or(no_main), lost_private_key: self.lost_private_key }),
        }
    }
}

fn is_foreign(error: Error) -> bool {
    matches!(
        error,
        Error::ForeignKey(_)
            | Error::WrongAlgorithm { .. }
            | Error::FeatureDisabled(_)
            | Error::UnusableKey(KeyProblem::OtherAlgorithm(_))
    )
}

//! What a key's file allows it to do.

use crate::{Error, KeyProblem, PreHash};

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The hash, if the key was stored under an identifier of HashML-DSA.
    pub prehash: Option<PreHash>,
    /// What `use` and `key_ops` say.
    pub signing: Result<(), Error>,
    pub verifying: Result<(), Error>,
}

/// `prehash` is that of the message. Whatever would forget the limits, such as a typed key, asks with `None`.
impl Limits {
    pub const NONE: Self = Self { prehash: None, signing: Ok(()), verifying: Ok(()) };

    pub fn allow_signing(&self, prehash: Option<PreHash>) -> Result<(), Error> {
        self.signing.and(self.allow_mode(prehash))
    }

    pub fn allow_verifying(&self, prehash: Option<PreHash>) -> Result<(), Error> {
        self.verifying.and(self.allow_mode(prehash))
    }

    pub fn allow_mode(&self, prehash: Option<PreHash>) -> Result<(), Error> {
        let is_allowed = self.prehash.is_none() || self.prehash == prehash;
        if is_allowed { Ok(()) } else { Err(Error::UnusableKey(KeyProblem::OnlyForPreHash)) }
    }
}

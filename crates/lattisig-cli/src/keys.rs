//! Reading keys.

use anyhow::{Context, Result};
use lattisig::{Contents, Error, KeyFile, KeySet, Zeroizing};

use crate::args::Reading;
use crate::input::{self, Inputs, Source};
use crate::password::Password;
use crate::secrets::shown;

/// Keys that have been parsed, but may still be encrypted.
pub struct StoredKeys<'a> {
    /// Safe to print.
    pub name: String,
    set: KeySet,
    reading: &'a Reading,
}

impl<'a> StoredKeys<'a> {
    pub fn read(source: Source<'_>, reading: &'a Reading, inputs: &mut Inputs) -> Result<Self> {
        let (name, bytes) = read_bytes(source, inputs)?;
        Self::parse(name, &bytes, reading)
    }

    pub fn parse(name: String, bytes: &[u8], reading: &'a Reading) -> Result<Self> {
        let set = KeySet::parse_with(reading.from, reading.alg, bytes).context(name.clone())?;
        Ok(Self { name, set, reading })
    }

    pub fn all(&self) -> Result<Vec<&KeyFile>> {
        chosen(&self.set, self.reading).context(self.name.clone())
    }

    pub fn one(&self) -> Result<&KeyFile> {
        let key = self.reading.kid.as_ref().map_or_else(|| self.set.single(), |kid| self.set.by_kid(kid.as_bytes()));
        key.context(self.name.clone())
    }

    /// One of these keys in the clear, asking for its password if need be.
    pub fn unlock(&self, file: &KeyFile, password: Option<&Password>) -> Result<KeyFile> {
        if !is_encrypted(file) {
            return Ok(file.clone());
        }
        self.password(password)?.decrypt(file).context(self.name.clone())
    }

    /// The given password, or else one that is asked for.
    pub fn password(&self, given: Option<&Password>) -> Result<Password> {
        let ask = || Password::ask(&format!("Password for {}: ", self.name))?.ok_or(Error::PasswordNeeded.into());
        given.cloned().map_or_else(ask, anyhow::Ok).context(self.name.clone())
    }
}

/// A name that is safe to print, and the bytes.
pub fn read_bytes(source: Source<'_>, inputs: &mut Inputs) -> Result<(String, Zeroizing<Vec<u8>>)> {
    match source {
        Source::File(path) => {
            let input = inputs.open(path)?;
            input.read_secret_past(KeyFile::MAX_LEN).map(|bytes| (input.name, bytes))
        }
        Source::Variable(variable) => {
            let name = format!("the variable {}", shown(variable));
            let unset = || format!("{name} is empty or not set; --key-env takes its name, without `$`");
            input::variable(variable).with_context(unset).map(|bytes| (name, bytes))
        }
    }
}

/// The key that `--kid` names, or else every main key.
pub fn chosen<'s>(set: &'s KeySet, reading: &Reading) -> Result<Vec<&'s KeyFile>, Error> {
    reading.kid.as_ref().map_or_else(|| set.main_keys(), |kid| Ok(vec![set.by_kid(kid.as_bytes())?]))
}

pub fn is_encrypted(file: &KeyFile) -> bool {
    file.contents() == Contents::EncryptedPrivateKey
}

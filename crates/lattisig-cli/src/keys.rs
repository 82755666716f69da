//! Reading keys.

use anyhow::{Context, Result};
use lattisig::{Contents, Encoding, Error, KeyFile, KeyProblem, KeySet, Zeroizing};

use crate::args::Reading;
use crate::input::{self, Inputs, Source};
use crate::password::Password;
use crate::secrets::shown;
use crate::values::Format;

/// Keys that have been parsed, but may still be encrypted.
pub struct StoredKeys<'a> {
    /// Safe to print.
    pub name: String,
    set: KeySet,
    reading: &'a Reading,
}

impl<'a> StoredKeys<'a> {
    pub fn read(source: Source<'_>, reading: &'a Reading, inputs: &mut Inputs) -> Result<Self> {
        let (name, bytes) = read_bytes(source, reading, inputs)?;
        Self::parse(name, &bytes, reading)
    }

    pub fn parse(name: String, bytes: &[u8], reading: &'a Reading) -> Result<Self> {
        let set = parse(bytes, reading).context(name.clone())?;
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

/// A name that is safe to print, and the bytes, decoded if `--from` says that they are text.
pub fn read_bytes(source: Source<'_>, reading: &Reading, inputs: &mut Inputs) -> Result<(String, Zeroizing<Vec<u8>>)> {
    let (name, bytes) = match source {
        Source::File(path) => {
            let input = inputs.open(path)?;
            input.read_secret_past(KeyFile::MAX_LEN).map(|bytes| (input.name, bytes))
        }
        Source::Variable(variable) => {
            let name = format!("the variable {}", shown(variable));
            let unset = || format!("{name} is empty or not set; --key-env takes its name, without `$`");
            input::variable(variable).with_context(unset).map(|bytes| (name, bytes))
        }
    }?;
    match reading.from {
        // `parse` refuses a longer file, of which only the start was read.
        Some(Format::Text(text)) if bytes.len() <= KeyFile::MAX_LEN => {
            text.decode(&bytes).context(name.clone()).map(|decoded| (name, decoded))
        }
        _ => Ok((name, bytes)),
    }
}

/// The keys in what [`read_bytes`] gave.
pub fn parse(bytes: &[u8], reading: &Reading) -> Result<KeySet, Error> {
    let parse = |encoding| KeySet::parse_with(encoding, reading.alg, bytes);
    match reading.from {
        None => parse(None),
        Some(Format::Encoding(encoding)) => parse(Some(encoding)),
        Some(Format::Text(_)) => match parse(None) {
            // To name hex or base64 is to say that this is a key, which is all that a seed waits for.
            Err(Error::UnusableKey(KeyProblem::UnnamedEncoding)) => parse(Some(Encoding::Raw)),
            other => other,
        },
    }
}

/// The key that `--kid` names, or else every main key.
pub fn chosen<'s>(set: &'s KeySet, reading: &Reading) -> Result<Vec<&'s KeyFile>, Error> {
    reading.kid.as_ref().map_or_else(|| set.main_keys(), |kid| Ok(vec![set.by_kid(kid.as_bytes())?]))
}

pub fn is_encrypted(file: &KeyFile) -> bool {
    file.contents() == Contents::EncryptedPrivateKey
}

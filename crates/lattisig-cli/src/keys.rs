//! Reading and writing keys.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lattisig::{Algorithm, AnySigningKey, AnyVerifyingKey, Contents, Encoding, Error, KeyFile};
use lattisig::{PasswordHash, PrivateKeyForm};

use crate::args::Reading;
use crate::input::Inputs;
use crate::output::{Output, Readers};
use crate::password::{self, Password};

/// A key that has been parsed, but may still be encrypted.
pub struct StoredKey {
    /// Safe to print.
    pub name: String,
    file: KeyFile,
    pub password: Option<Password>,
}

impl StoredKey {
    pub fn read(path: &Path, reading: &Reading, inputs: &mut Inputs) -> Result<Self> {
        let input = inputs.open(path)?;
        let password = password::read(reading.password_file.as_deref(), inputs)?;
        let file = parse(&input.read_past(KeyFile::MAX_LEN)?, reading.alg).context(input.name.clone())?;
        Ok(Self { name: input.name.clone(), file, password })
    }

    pub fn is_encrypted(&self) -> bool {
        self.file.contents() == Contents::EncryptedPrivateKey
    }

    /// The key in the clear, asking for its password if need be.
    pub fn unlock(&self) -> Result<KeyFile> {
        let unlocked = match &self.password {
            _ if !self.is_encrypted() => Ok(self.file.clone()),
            Some(password) => decrypt(&self.file, password),
            None => match password::ask(&format!("Password for {}: ", self.name))? {
                Some(typed) => self.file.decrypt(typed.as_bytes()).map_err(Into::into),
                None => Err(Error::PasswordNeeded.into()),
            },
        };
        unlocked.context(self.name.clone())
    }
}

pub fn parse(bytes: &[u8], algorithm: Option<Algorithm>) -> Result<KeyFile, Error> {
    match algorithm {
        Some(algorithm) => KeyFile::parse_as(algorithm, bytes),
        None => KeyFile::parse(bytes),
    }
}

/// Decrypts with the password from a file.
pub fn decrypt(file: &KeyFile, password: &Password) -> Result<KeyFile> {
    match file.decrypt(password.as_bytes()) {
        Err(error @ Error::WrongPassword) => bail!("{error}; the password is the file's first line, spaces included"),
        other => Ok(other?),
    }
}

/// PEM, for the algorithms that have it.
pub fn default_encoding(algorithm: Algorithm) -> Encoding {
    if algorithm.oid().is_some() { Encoding::Pem } else { Encoding::Raw }
}

fn suited(output: Output, encoding: Encoding) -> Result<Output> {
    if matches!(encoding, Encoding::Pem | Encoding::Jwk) { Ok(output) } else { output.for_binary() }
}

pub fn write_public(key: &AnyVerifyingKey, encoding: Encoding, output: Output) -> Result<()> {
    suited(output, encoding)?.write(&key.encode(encoding)?, Readers::Anyone)
}

pub fn write_private(
    key: &AnySigningKey,
    encoding: Encoding,
    form: Option<PrivateKeyForm>,
    output: Output,
) -> Result<()> {
    let bytes = match form {
        Some(form) => match key.encode_as(encoding, form) {
            Err(Error::NoSuchFormat { key: name, .. }) if key.encode(encoding).is_ok() => {
                bail!("a {encoding} file of {name} has no such form; leave --form out")
            }
            other => other,
        },
        // Other programs take the expanded keys of Dilithium and SKCN. And under a mistaken `--alg`, a seed would
        // work, as another key.
        None if encoding == Encoding::Raw && key.algorithm().oid().is_none() => {
            key.encode_as(encoding, PrivateKeyForm::Expanded)
        }
        None => key.encode(encoding),
    };
    suited(output, encoding)?.write(&bytes?, Readers::Owner)
}

pub fn write_encrypted(
    key: &AnySigningKey,
    encoding: Encoding,
    hash: PasswordHash,
    password: Option<Password>,
    output: Output,
) -> Result<()> {
    let algorithm = key.algorithm();
    ensure!(algorithm.oid().is_some(), "{algorithm} keys are raw and cannot have a password; ML-DSA keys can");
    ensure!(matches!(encoding, Encoding::Pem | Encoding::Der), "a password needs --to pem or --to der");
    let output = suited(output, encoding)?;
    let password = password::choose(password)?;
    output.write(&key.encode_encrypted(encoding, password.as_bytes(), hash)?, Readers::Owner)
}

//! From a file to what a key signs or verifies: the file itself, its digest, or the digest or μ that it holds.

use std::fmt::Display;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use lattisig::{AnyMessage, AnyVerifyingKey};

use crate::args::Mode;
use crate::hashes::Hash;
use crate::input::Input;

impl Mode {
    /// Whether this key takes such messages.
    pub fn check(&self, key: &AnyVerifyingKey) -> Result<()> {
        let (algorithm, context) = (key.algorithm(), self.context.bytes());
        if let Some(only) = key.required_prehash().filter(|only| self.prehash.is_none_or(|hash| hash.id != *only)) {
            bail!("the key is for HashML-DSA with {only} alone; use --prehash {only}");
        }
        if self.mu || self.prehash.is_some() {
            ensure!(algorithm.is_ml_dsa(), "--mu and --prehash need an ML-DSA key, and this one is for {algorithm}");
            AnyMessage::with_context(&[], context)?;
        } else {
            key.hasher_with_context(context)?;
        }
        Ok(())
    }

    /// The message for each of `keys`, from one reading of the file. `digest` is room for a pre-hash.
    pub fn read<'a>(
        &'a self,
        file: &Input,
        keys: &[&AnyVerifyingKey],
        bar: &ProgressBar,
        digest: &'a mut Box<[u8]>,
    ) -> Result<Vec<AnyMessage<'a>>> {
        let context = self.context.bytes();
        if self.mu {
            let mu = given(file, "what `lattisig mu` writes", 64)?[..].try_into()?;
            Ok(keys.iter().map(|_| AnyMessage::external_mu(&mu)).collect())
        } else if let Some(hash) = self.prehash {
            *digest = if self.digest {
                given(file, format_args!("a digest of {}", hash.id), hash.id.digest_len())?
            } else {
                digest_of(file, hash, bar)?
            };
            let digest = &**digest;
            keys.iter().map(|_| Ok(AnyMessage::prehashed(hash.id, digest, context)?)).collect()
        } else {
            let mut hashers = keys.iter().map(|key| key.hasher_with_context(context)).collect::<Result<Vec<_>, _>>()?;
            file.stream(bar, |piece| hashers.iter_mut().for_each(|hasher| hasher.update(piece)))?;
            Ok(hashers.into_iter().map(|hasher| hasher.finish()).collect())
        }
    }
}

fn digest_of(file: &Input, hash: Hash, bar: &ProgressBar) -> Result<Box<[u8]>> {
    let mut hasher = (hash.start)();
    file.stream(bar, |piece| hasher.update(piece))?;
    Ok(hasher.finalize())
}

/// A hash that was made elsewhere, of `len` bytes.
fn given(file: &Input, what: impl Display, len: usize) -> Result<Box<[u8]>> {
    let (bytes, wanted) = (file.read_past(len)?, format!("{what} is {len} raw bytes"));
    let found = if bytes.len() > len { format!("more than {len}") } else { bytes.len().to_string() };
    ensure!(bytes.len() == len, "{} has {found} bytes; {wanted}, and not text", file.name);
    // The hex of a hash half as long. A real one looks so with a chance of 2⁻⁹⁹ at most.
    let digits = bytes.iter().filter(|byte| byte.is_ascii_hexdigit()).count();
    ensure!(digits < len, "{} is text in hex; {wanted}", file.name);
    Ok(bytes.into())
}

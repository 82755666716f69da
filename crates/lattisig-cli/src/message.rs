//! From a file to what a key signs or verifies: the file itself, its digest, or the digest or μ that it holds.

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use lattisig::{AnyMessage, AnyVerifyingKey, PreHash};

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
            let mu = file.read_past(64)?.try_into().ok();
            let mu = mu.with_context(|| format!("{} is not the 64 raw bytes that `lattisig mu` writes", file.name))?;
            Ok(keys.iter().map(|_| AnyMessage::external_mu(&mu)).collect())
        } else if let Some(hash) = self.prehash {
            *digest = if self.digest { given_digest(file, hash.id)? } else { digest_of(file, hash, bar)? };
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

fn given_digest(file: &Input, hash: PreHash) -> Result<Box<[u8]>> {
    let (wanted, digest) = (hash.digest_len(), file.read_past(hash.digest_len())?);
    let found = if digest.len() > wanted { format!("more than {wanted}") } else { digest.len().to_string() };
    ensure!(digest.len() == wanted, "{} has {found} bytes; a digest of {hash} is {wanted} raw bytes", file.name);
    Ok(digest.into())
}

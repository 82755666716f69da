//! `lattisig sign`, and `lattisig mu`, which does its first half for a key that is held elsewhere.

use std::{io, thread};

use anyhow::{Context, Result, bail};
use lattisig::{AnyMessage, Randomness};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::args::{Mu, Sign};
use crate::input::{Input, Inputs, progress};
use crate::keys::{StoredKeys, read_bytes};
use crate::output::{Kind, Output};
use crate::password::Password;
use crate::secrets::shown;
use crate::{signature_file, whole_file};

/// How many files are signed before their signatures are written.
const BATCH: usize = 128;

pub fn run(args: &Sign) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let paths = signature_file::paths(&args.files, args.out.as_deref(), "--out")?;
    // The key comes first: if its text was given without quotes, the rest of it is among the files' names.
    let (name, bytes) = read_bytes(args.key.source(), &args.reading, &mut inputs)?;
    let files = args.files.iter().map(|path| inputs.open(path)).collect::<Result<Vec<_>>>()?;
    let stored = StoredKeys::parse(name, &bytes, &args.reading)?;
    // A link among the files of a release could lead to any file at all.
    if let Some(link) = paths.iter().find(|path| args.out.is_none() && path.is_symlink()) {
        bail!("cannot write {}: it is a link; remove it, or name it with --out", shown(link));
    }
    let outputs = Output::plan_all(&paths, args.force, Kind::Public, inputs)?.into_iter();
    let outputs = outputs.map(|output| if args.text.form().is_some() { Ok(output) } else { output.for_binary() });
    let outputs = outputs.collect::<Result<Vec<_>>>()?;

    let unlocked = stored.unlock(stored.one()?, password.as_ref())?;
    let key = unlocked.signing_key().and_then(|key| unlocked.check_may_sign().map(|()| key)).context(stored.name)?;
    args.mode.check(key.verifying_key())?;
    // Before the files are read, a digest of zeros shows whether the key signs with this hash.
    if let Some(hash) = args.mode.prehash {
        key.sign_message(&AnyMessage::prehashed(hash.id, &vec![0; hash.id.digest_len()], &[])?)?;
    }

    let (key, public) = (key.prepare(), key.verifying_key().prepare());
    let bar = progress(&args.files)?;
    let sign = |file: &Input| {
        let mut digest = Box::default();
        let message = &args.mode.read(file, &[&public], &bar, &mut digest)?[0];
        let signature = match args.deterministic {
            true => key.sign_message_with(message, Randomness::Deterministic),
            false => key.sign_message(message),
        };
        anyhow::Ok(signature_file::encode(&signature?, args.text.form()))
    };
    let pool = pool(files.len())?;
    // A digest or a μ of the wrong length shows only when it is read, and must stop the run before it writes.
    let batch = if args.mode.digest || args.mode.mu { files.len() } else { BATCH };
    for (files, outputs) in files.chunks(batch).zip(outputs.chunks(batch)) {
        let signatures = pool.install(|| files.par_iter().map(sign).collect::<Vec<_>>());
        Output::write_all(outputs, signatures.into_iter().collect::<Result<Vec<_>>>()?)?;
    }
    Ok(())
}

/// This thread is one of the pool's, so a single file starts no other. The others never take a signal, so none can
/// end the run while a temporary file exists.
fn pool(files: usize) -> Result<ThreadPool> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(files);
    let start = || ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build().map_err(io::Error::other);
    whole_file::without_signals(start).context("cannot start a thread")
}

pub fn mu(args: &Mu) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let (name, bytes) = read_bytes(args.key.source(), &args.reading, &mut inputs)?;
    let file = inputs.open(&args.file)?;
    let stored = StoredKeys::parse(name, &bytes, &args.reading)?;
    let output = Output::plan(&args.out, Kind::Mu, inputs)?.for_binary()?;

    let unlocked = stored.unlock(stored.one()?, password.as_ref())?;
    let key = unlocked.verifying_key()?;
    // Before the file is read, an empty message shows whether the key has a μ.
    unlocked.check_may_verify().and_then(|()| key.hasher()?.finish_mu()).context(stored.name)?;
    let mut hasher = key.hasher_with_context(args.context.bytes())?;
    file.stream(&progress(std::slice::from_ref(&args.file))?, |piece| hasher.update(piece))?;
    output.write(&hasher.finish_mu()?)
}

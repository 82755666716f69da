//! The files that a command writes: each whole or not at all, and never over an input.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{ErrorKind, IsTerminal, Write};
#[cfg(unix)]
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lattisig::{KeyFile, Zeroizing};
use same_file::Handle;

use crate::args::Destination;
use crate::input::Inputs;
use crate::private_file::may_hold_private_key;
use crate::secrets::shown;
use crate::whole_file::{self, folder, sync_folder};

const EXISTS: &str = "it exists; choose another name, or replace it with --force";
const FOLDER: &str = "it names a folder; name a file";

const OWNER: u32 = 0o600;
const ANYONE: u32 = 0o666;

/// What is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It is for its owner alone, and nothing else may replace one.
    PrivateKey,
    Public,
    Mu,
}

pub struct Output {
    name: String,
    kind: Kind,
    target: Target,
}

enum Target {
    /// Standard output, a pipe or a device, which is written to and never replaced.
    Stream(Handle),
    File {
        path: PathBuf,
        /// Only a file that was there to be checked is replaced.
        replace: bool,
    },
}

impl Output {
    pub fn plan(destination: &Destination, kind: Kind, inputs: Inputs) -> Result<Self> {
        Ok(Self::plan_all(std::slice::from_ref(&destination.path), destination.force, kind, inputs)?.remove(0))
    }

    /// Makes every check that it can before the work starts, and creates nothing. It takes the inputs so that none
    /// can be opened after it.
    pub fn plan_all(paths: &[PathBuf], force: bool, kind: Kind, inputs: Inputs) -> Result<Vec<Self>> {
        let (mut files, mut folders) = (HashSet::new(), HashSet::new());
        let mut named = |path| {
            let target = Target::named(path, force, kind, &inputs)?;
            if let Target::File { path, .. } = &target {
                ensure!(files.insert(path.clone()), "it would be written twice; give each file once");
                if folders.insert(folder(path).to_owned()) {
                    check_folder(folder(path))?;
                }
            }
            Ok(target)
        };
        let outputs = paths.iter().map(|path| {
            let is_stdout = path.as_os_str() == "-";
            let name = if is_stdout { "standard output".into() } else { shown(path) };
            let target = if is_stdout { Target::stdout(&inputs) } else { named(path) };
            Ok(Self { target: target.with_context(|| unwritable(&name))?, kind, name })
        });
        outputs.collect()
    }

    /// Refuses a terminal, which would obey some of the bytes.
    pub fn for_binary(self) -> Result<Self> {
        let is_terminal = matches!(&self.target, Target::Stream(stream) if stream.as_file().is_terminal());
        ensure!(!is_terminal, "{} is a terminal and the output is binary; write to a file or a pipe", self.name);
        Ok(self)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        Self::write_all(std::slice::from_ref(self), [bytes])
    }

    /// Writes each in turn, up to the first error. On success all that went to a file is on the disk.
    pub fn write_all(outputs: &[Self], contents: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        let mut folders = HashMap::new();
        for (output, bytes) in outputs.iter().zip(contents) {
            output.put(bytes.as_ref()).with_context(|| unwritable(&output.name))?;
            if let Target::File { path, .. } = &output.target {
                folders.insert(folder(path), &output.name);
            }
        }
        folders.into_iter().try_for_each(|(folder, name)| sync_folder(folder).with_context(|| unwritable(name)))
    }

    fn put(&self, bytes: &[u8]) -> Result<()> {
        let mode = if self.kind == Kind::PrivateKey { OWNER } else { ANYONE };
        match &self.target {
            Target::File { path, replace } => match whole_file::write(path, *replace, bytes, mode) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(EXISTS),
                written => Ok(written?),
            },
            // The shell has made this file, for all to read.
            Target::Stream(stream) if is_regular(stream) => {
                #[cfg(unix)]
                if mode == OWNER {
                    let private = stream.as_file().set_permissions(PermissionsExt::from_mode(OWNER));
                    private.context("it cannot be given mode 0600; name a new file with --out")?;
                }
                stream.as_file().write_all(bytes)?;
                Ok(stream.as_file().sync_all()?)
            }
            Target::Stream(stream) => Ok(stream.as_file().write_all(bytes)?),
        }
    }
}

impl Target {
    fn stdout(inputs: &Inputs) -> Result<Self> {
        let stdout = Handle::stdout()?;
        // A terminal or a socket may well be standard input too.
        if is_regular(&stdout) {
            refuse_input(&stdout, inputs)?;
        }
        Ok(Self::Stream(stdout))
    }

    fn named(path: &Path, force: bool, kind: Kind, inputs: &Inputs) -> Result<Self> {
        let (path, replace) = match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!(FOLDER),
            Ok(found) if found.is_file() => {
                // What cannot be opened is not an input. macOS opens /dev/stdout only as the shell did, for writing.
                let for_writing = |_| File::options().write(true).open(path).and_then(Handle::from_file);
                if let Ok(file) = Handle::from_path(path).or_else(for_writing) {
                    // Such as /dev/stdout. Replacing that file would lose what the shell appends to.
                    if Handle::stdout().is_ok_and(|stdout| stdout == file) {
                        return Self::stdout(inputs);
                    }
                    refuse_input(&file, inputs)?;
                }
                ensure!(force, EXISTS);
                refuse_private_key(path, &found, kind)?;
                // A link stays, and its file is replaced.
                (fs::canonicalize(path)?, true)
            }
            #[cfg(unix)]
            Ok(found) if found.file_type().is_block_device() && !force => bail!(EXISTS),
            Ok(_) => {
                let stream = Handle::from_file(File::options().write(true).open(path)?)?;
                refuse_input(&stream, inputs)?;
                return Ok(Self::Stream(stream));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => bail!(error),
            Err(_) if path.is_symlink() => bail!("it is a link to nothing; remove it, or choose another name"),
            Err(_) if path.to_string_lossy().ends_with(path::is_separator) => bail!(FOLDER),
            Err(_) => (path::absolute(path)?, false),
        };
        Ok(Self::File { path, replace })
    }
}

fn is_regular(stream: &Handle) -> bool {
    stream.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

fn refuse_private_key(path: &Path, found: &Metadata, kind: Kind) -> Result<()> {
    // Any 64 bytes are a raw key of a composite with Ed25519, so only its mode tells one from an older μ.
    let is_mu = kind == Kind::Mu && found.len() == 64;
    #[cfg(unix)]
    let is_mu = is_mu && found.permissions().mode() & 0o077 != 0;
    if kind == Kind::PrivateKey || is_mu || found.len() > KeyFile::MAX_LEN as u64 {
        return Ok(());
    }
    let bytes = Zeroizing::new(fs::read(path).context("it cannot be read, and may hold a private key")?);
    ensure!(!may_hold_private_key(&bytes), "it may hold a private key; choose another name, or remove it first");
    Ok(())
}

fn check_folder(folder: &Path) -> Result<()> {
    ensure!(folder.is_dir(), "its folder does not exist; create that first");
    // This file has no name, so no interruption can leave it behind.
    Ok(tempfile::tempfile_in(folder).map(drop)?)
}

fn unwritable(name: &str) -> String {
    format!("cannot write {name}")
}

fn refuse_input(output: &Handle, inputs: &Inputs) -> Result<()> {
    inputs.find(output).map_or(Ok(()), |name| bail!("it is also an input ({name}); choose another output"))
}

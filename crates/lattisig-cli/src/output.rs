//! The files that a command writes: each whole or not at all, and never over an input.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::args::Destination;
use crate::input::Inputs;
use crate::secrets::shown;

const EXISTS: &str = "it exists; choose another name, or replace it with --force";
const FOLDER: &str = "it names a folder; name a file";

/// Who may read a new file, before the umask. Elsewhere than on Unix, its folder decides.
#[derive(Clone, Copy)]
pub enum Readers {
    Owner = 0o600,
    Anyone = 0o666,
}

pub struct Output {
    name: String,
    target: Target,
}

enum Target {
    /// Standard output, a pipe or a device, which is written to and never replaced.
    Stream(Handle),
    File {
        path: PathBuf,
        force: bool,
        /// Whether to wait for the disk. For each of many signatures, that would take longer than making it.
        sync: bool,
    },
}

impl Output {
    pub fn plan(destination: &Destination, inputs: Inputs) -> Result<Self> {
        Ok(Self::plan_all(std::slice::from_ref(&destination.path), destination.force, inputs)?.remove(0))
    }

    /// Makes every check that it can before the work starts, and creates nothing. It takes the inputs so that none
    /// can be opened after it.
    pub fn plan_all(paths: &[PathBuf], force: bool, inputs: Inputs) -> Result<Vec<Self>> {
        let (mut files, mut folders) = (HashSet::new(), HashSet::new());
        let mut named = |path| {
            let target = Target::named(path, force, paths.len() == 1, &inputs)?;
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
            Ok(Self { target: target.with_context(|| unwritable(&name))?, name })
        });
        outputs.collect()
    }

    /// Refuses a terminal, which would obey some of the bytes.
    pub fn for_binary(self) -> Result<Self> {
        let is_terminal = matches!(&self.target, Target::Stream(stream) if stream.as_file().is_terminal());
        ensure!(!is_terminal, "{} is a terminal and the output is binary; write to a file or a pipe", self.name);
        Ok(self)
    }

    pub fn write(&self, bytes: &[u8], readers: Readers) -> Result<()> {
        let written = match &self.target {
            Target::Stream(stream) => stream.as_file().write_all(bytes),
            Target::File { path, force, sync } => write_whole(path, *force, *sync, bytes, readers),
        };
        written.with_context(|| unwritable(&self.name))
    }
}

impl Target {
    fn stdout(inputs: &Inputs) -> Result<Self> {
        let stdout = Handle::stdout()?;
        // A terminal or a socket may well be standard input too.
        if stdout.as_file().metadata().is_ok_and(|metadata| metadata.is_file()) {
            refuse_input(&stdout, inputs)?;
        }
        Ok(Self::Stream(stdout))
    }

    fn named(path: &Path, force: bool, sync: bool, inputs: &Inputs) -> Result<Self> {
        let path = match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!(FOLDER),
            Ok(found) if found.is_file() => {
                // What cannot be opened is not an input.
                if let Ok(file) = Handle::from_path(path) {
                    // Such as /dev/stdout. Replacing that file would lose what the shell appends to.
                    if Handle::stdout().is_ok_and(|stdout| stdout == file) {
                        return Self::stdout(inputs);
                    }
                    refuse_input(&file, inputs)?;
                }
                ensure!(force, EXISTS);
                // A link stays, and its file is replaced.
                fs::canonicalize(path)?
            }
            #[cfg(unix)]
            Ok(found) if std::os::unix::fs::FileTypeExt::is_block_device(&found.file_type()) && !force => bail!(EXISTS),
            Ok(_) => {
                let stream = Handle::from_file(File::options().write(true).open(path)?)?;
                refuse_input(&stream, inputs)?;
                return Ok(Self::Stream(stream));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => bail!(error),
            Err(_) if path.is_symlink() => bail!("it is a link to nothing; remove it, or choose another name"),
            Err(_) if path.to_string_lossy().ends_with(path::is_separator) => bail!(FOLDER),
            Err(_) => path::absolute(path)?,
        };
        Ok(Self::File { path, force, sync })
    }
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

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Writes a temporary file beside `path`, and renames it.
#[cfg_attr(not(unix), expect(unused_mut, unused_variables))]
fn write_whole(path: &Path, force: bool, sync: bool, bytes: &[u8], readers: Readers) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(readers as u32));
    // A signal would leave the temporary file behind, so all wait. After an error they stay blocked, so that the
    // run ends with its message and not by SIGXFSZ.
    #[cfg(unix)]
    let unblocked = nix::sys::signal::SigSet::all().thread_swap_mask(nix::sys::signal::SigmaskHow::SIG_BLOCK)?;

    let mut temporary = builder.tempfile_in(folder(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    if sync {
        temporary.as_file().sync_all()?;
    }
    // Another program may have taken the name since it was checked.
    let renamed = if force { temporary.persist(path) } else { temporary.persist_noclobber(path) };
    renamed.map_err(|failed| match failed.error.kind() {
        ErrorKind::AlreadyExists => io::Error::other(EXISTS),
        _ => failed.error,
    })?;
    if sync {
        let _not_on_every_system = File::open(folder(path)).and_then(|folder| folder.sync_all());
    }
    #[cfg(unix)]
    unblocked.thread_set_mask()?;
    Ok(())
}

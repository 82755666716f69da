//! The one file that a command writes: whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::args::Destination;
use crate::input::Inputs;
use crate::report::escaped;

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
    },
}

impl Output {
    /// Makes every check that it can before the work starts, and creates nothing. It takes the inputs so that none
    /// can be opened after it.
    pub fn plan(destination: &Destination, inputs: Inputs) -> Result<Self> {
        let is_stdout = destination.path.as_os_str() == "-";
        let name = if is_stdout { "standard output".into() } else { escaped(&destination.path) };
        let target = if is_stdout { Target::stdout(&inputs) } else { Target::named(destination, &inputs) };
        Ok(Self { target: target.with_context(|| unwritable(&name))?, name })
    }

    /// Refuses a terminal, which would obey some of the bytes.
    pub fn for_binary(self) -> Result<Self> {
        let is_terminal = matches!(&self.target, Target::Stream(stream) if stream.as_file().is_terminal());
        ensure!(!is_terminal, "{} is a terminal and the output is binary; write to a file or a pipe", self.name);
        Ok(self)
    }

    pub fn write(self, bytes: &[u8], readers: Readers) -> Result<()> {
        let written = match &self.target {
            Target::Stream(stream) => stream.as_file().write_all(bytes),
            Target::File { path, force } => write_whole(path, *force, bytes, readers),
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

    fn named(&Destination { ref path, force }: &Destination, inputs: &Inputs) -> Result<Self> {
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
        ensure!(folder(&path).is_dir(), "its folder does not exist; create that first");
        // This file has no name, so no interruption can leave it behind.
        tempfile::tempfile_in(folder(&path))?;
        Ok(Self::File { path, force })
    }
}

fn unwritable(name: &str) -> String {
    format!("cannot write {name}")
}

fn refuse_input(output: &Handle, inputs: &Inputs) -> Result<()> {
    inputs.find(output).map_or(Ok(()), |input| bail!("it is also an input ({}); choose another output", input.name))
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Writes a temporary file beside `path`, and renames it once it is on the disk.
#[cfg_attr(not(unix), expect(unused_mut, unused_variables))]
fn write_whole(path: &Path, force: bool, bytes: &[u8], readers: Readers) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    {
        use std::sync::atomic::AtomicBool;

        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(readers as u32));
        // These would leave the temporary file behind. They are caught and dropped, since the run ends right after.
        static CAUGHT: AtomicBool = AtomicBool::new(false);
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ] {
            signal_hook::flag::register(signal, &CAUGHT)?;
        }
    }
    let mut temporary = builder.tempfile_in(folder(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    // Another program may have taken the name since it was checked.
    let renamed = if force { temporary.persist(path) } else { temporary.persist_noclobber(path) };
    renamed.map_err(|failed| match failed.error.kind() {
        ErrorKind::AlreadyExists => io::Error::other(EXISTS),
        _ => failed.error,
    })?;
    let _not_on_every_system = File::open(folder(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

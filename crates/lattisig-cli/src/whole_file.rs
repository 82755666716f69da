//! Putting a file on the disk, whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{NamedTempFile, PersistError};

pub fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Writes a temporary file beside `path`, and renames it. Its name is on the disk only after [`sync_folder`].
/// `mode` is before the umask. Elsewhere than on Unix, the folder decides who may read.
#[cfg_attr(not(unix), expect(unused_mut, unused_variables))]
pub fn write(path: &Path, replace: bool, bytes: &[u8], mode: u32) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    // A signal would leave the temporary file behind.
    without_signals(|| {
        let mut temporary = builder.tempfile_in(folder(path))?;
        temporary.as_file_mut().write_all(bytes)?;
        temporary.as_file().sync_all()?;
        if replace { Ok(temporary.persist(path).map(drop)?) } else { rename_to_new(temporary, path) }
    })
}

/// On Unix, signals wait during `work`, and for ever in the threads that it starts. After an error they stay
/// blocked, so that the run ends with its message and not by SIGXFSZ.
pub fn without_signals<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(unix)]
    let unblocked = nix::sys::signal::SigSet::all().thread_swap_mask(nix::sys::signal::SigmaskHow::SIG_BLOCK)?;
    let done = work()?;
    #[cfg(unix)]
    unblocked.thread_set_mask()?;
    Ok(done)
}

/// Another program may have taken the name since it was checked.
fn rename_to_new(temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    let Err(PersistError { file, .. }) = temporary.persist_noclobber(path) else { return Ok(()) };
    // Some file systems have neither an exclusive rename nor hard links. An empty file claims the name there.
    File::create_new(path)?;
    let renamed = file.persist(path).inspect_err(|_| drop(fs::remove_file(path)));
    Ok(renamed.map(drop)?)
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows does not open a folder as a file, and some file systems have no such call.
    File::open(folder).and_then(|folder| folder.sync_all()).or_else(|error| match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(error),
    })
}

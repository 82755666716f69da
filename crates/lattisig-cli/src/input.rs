//! The files and variables that a command reads.

use std::collections::HashMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lattisig::Zeroizing;
use same_file::Handle;

use crate::secrets::shown;

const BUFFER_LEN: usize = 1 << 16;

/// Where a key or a password is.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    File(&'a Path),
    Variable(&'a OsStr),
}

/// A file or standard input. It is read with no buffer of the standard library in between, which would keep a
/// copy of a key.
pub struct Input {
    /// Safe to print.
    pub name: String,
    place: Place,
}

enum Place {
    /// A regular file is opened again to be read, since a run may have more files than it can hold open.
    Closed(PathBuf),
    Open(Handle),
}

/// Every input of one run.
#[derive(Default)]
pub struct Inputs {
    /// By a keyed hash of the file's identity.
    names: HashMap<u64, String>,
    has_stdin: bool,
}

impl<'a> Source<'a> {
    pub fn either(file: &'a Option<PathBuf>, variable: &'a Option<OsString>) -> Option<Self> {
        file.as_deref().map(Self::File).or(variable.as_deref().map(Self::Variable))
    }
}

/// The bytes of an environment variable. A CI gives an empty one for a secret that it withholds.
pub fn variable(name: &OsStr) -> Option<Zeroizing<Vec<u8>>> {
    env::var_os(name).filter(|value| !value.is_empty()).map(|value| Zeroizing::new(value.into_encoded_bytes()))
}

impl Inputs {
    pub fn open(&mut self, path: &Path) -> Result<Input> {
        self.open_or_say(path, |name| format!("cannot open {name}"))
    }

    /// `failure` is given the name of a file that cannot be opened.
    pub fn open_or_say(&mut self, path: &Path, failure: impl FnOnce(&str) -> String) -> Result<Input> {
        let is_stdin = is_stdin(path);
        let name = if is_stdin { "standard input".into() } else { shown(path) };
        let handle = if is_stdin { Handle::stdin() } else { Handle::from_path(path) };
        let handle = handle.with_context(|| failure(&name))?;
        let kind = handle.as_file().metadata().ok().map(|metadata| metadata.file_type());
        ensure!(!kind.is_some_and(|kind| kind.is_dir()), "{name} is a folder; give a file");
        let is_regular = kind.is_some_and(|kind| kind.is_file());

        // The second reader would get nothing, and could take that for an empty message.
        let is_repeated = is_stdin && self.has_stdin || !is_regular && self.find(&handle).is_some();
        ensure!(!is_repeated, "{name} is given twice but can be read only once; put one of the two in a file");
        self.has_stdin |= is_stdin;
        self.names.entry(self.names.hasher().hash_one(&handle)).or_insert_with(|| name.clone());
        let place = if is_regular && !is_stdin { Place::Closed(path.into()) } else { Place::Open(handle) };
        Ok(Input { name, place })
    }

    /// The name of the input that is this file, under whatever name or link.
    pub fn find(&self, file: &Handle) -> Option<&String> {
        self.names.get(&self.names.hasher().hash_one(file))
    }
}

impl Input {
    /// The whole file or, if it is longer than `limit`, one byte more than that.
    pub fn read_past(&self, limit: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map(|_| bytes)
    }

    /// The same, in a buffer that never grows, so that it leaves no copy.
    pub fn read_secret_past(&self, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
        let mut bytes = Zeroizing::new(Vec::with_capacity(limit + 1));
        self.read(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map(|_| bytes)
    }

    /// Gives the file to `update` in pieces, in constant memory.
    pub fn stream(&self, bar: &ProgressBar, update: impl FnMut(&[u8])) -> Result<()> {
        let reader = |file| BufReader::with_capacity(BUFFER_LEN, bar.wrap_read(file));
        self.read(|file| io::copy(&mut reader(file), &mut Sink(update))).map(drop)
    }

    fn read<T>(&self, read: impl FnOnce(File) -> io::Result<T>) -> Result<T> {
        let file = match &self.place {
            Place::Closed(path) => File::open(path),
            Place::Open(handle) => handle.as_file().try_clone(),
        };
        file.and_then(read).with_context(|| format!("cannot read {}", self.name))
    }
}

struct Sink<F>(F);

impl<F: FnMut(&[u8])> Write for Sink<F> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// One bar for all these files. It shows only if standard error is a terminal.
pub fn progress(paths: &[PathBuf]) -> Result<ProgressBar> {
    let is_typed = |path: &PathBuf| io::stdin().is_terminal() && (is_stdin(path) || path.starts_with("/dev"));
    // It would overwrite what is being typed.
    if !io::stderr().is_terminal() || paths.iter().any(is_typed) {
        return Ok(ProgressBar::hidden());
    }
    let metadata = paths.iter().filter_map(|path| {
        if is_stdin(path) { Handle::stdin().and_then(|it| it.as_file().metadata()) } else { fs::metadata(path) }.ok()
    });
    // Pipes and devices have no length.
    let (bar, template) = match metadata.map(|found| found.is_file().then_some(found.len())).sum() {
        Some(len) => (ProgressBar::new(len), "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left"),
        None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
}

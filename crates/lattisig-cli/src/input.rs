//! The files that a command reads.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read, Write};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lattisig::Zeroizing;
use same_file::Handle;

use crate::report::escaped;

const BUFFER_LEN: usize = 1 << 16;

/// An open file or standard input. It is read with no buffer of the standard library in between, which
/// would keep a copy of a key.
pub struct Input {
    /// Safe to print.
    pub name: String,
    handle: Handle,
    is_stdin: bool,
    /// Pipes and devices have none.
    len: Option<u64>,
}

/// Every input of one run.
#[derive(Default)]
pub struct Inputs(Vec<Rc<Input>>);

impl Inputs {
    pub fn open(&mut self, path: &Path) -> Result<Rc<Input>> {
        let is_stdin = path.as_os_str() == "-";
        let name = if is_stdin { "standard input".into() } else { escaped(path) };
        let handle = if is_stdin { Handle::stdin() } else { File::open(path).and_then(Handle::from_file) };
        let handle = handle.with_context(|| format!("cannot open {name}"))?;
        let metadata = handle.as_file().metadata().ok();
        ensure!(!metadata.as_ref().is_some_and(|metadata| metadata.is_dir()), "{name} is a folder; give a file");
        let len = metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());

        // The second reader would get nothing, and could take that for an empty message.
        if self.0.iter().any(|other| is_stdin && other.is_stdin || len.is_none() && other.handle == handle) {
            bail!("{name} is given twice but can be read only once; put one of the two in a file");
        }
        let input = Rc::new(Input { name, handle, is_stdin, len });
        self.0.push(Rc::clone(&input));
        Ok(input)
    }

    /// The input that is this file, under whatever name or link.
    pub fn find(&self, file: &Handle) -> Option<&Input> {
        self.0.iter().map(Rc::as_ref).find(|input| input.handle == *file)
    }
}

impl Input {
    /// The whole file or, if it is longer than `limit`, one byte more than that. The buffer never grows, so it
    /// leaves no copy.
    pub fn read_past(&self, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
        let mut bytes = Zeroizing::new(Vec::with_capacity(limit + 1));
        self.handle.as_file().take(limit as u64 + 1).read_to_end(&mut bytes).with_context(|| self.unreadable())?;
        Ok(bytes)
    }

    /// Copies the file in constant memory. The bar shows only if standard error is a terminal.
    pub fn stream(&self, sink: &mut impl Write) -> Result<()> {
        let file = self.handle.as_file();
        let (bar, template) = match self.len {
            Some(len) => (ProgressBar::new(len), "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left"),
            // It would overwrite what is being typed.
            None if file.is_terminal() => (ProgressBar::hidden(), ""),
            None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
        };
        let bar = bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear);
        let mut reader = BufReader::with_capacity(BUFFER_LEN, bar.wrap_read(file));
        io::copy(&mut reader, sink).map(drop).with_context(|| self.unreadable())
    }

    fn unreadable(&self) -> String {
        format!("cannot read {}", self.name)
    }
}

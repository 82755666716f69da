//! Builds the images of `tests/firmware`, and reads their sizes and symbols.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use object::{Object, ObjectSegment, ObjectSymbol};
use xshell::Shell;

use super::qemu::Board;
use crate::toolchain;

#[derive(Clone, Copy, PartialEq)]
pub enum OptLevel {
    Speed,
    Size,
}

impl OptLevel {
    /// As Cargo.toml spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "3",
            Self::Size => "\"s\"",
        }
    }
}

/// Returns the file, which the next build of that binary for that board replaces.
pub fn build(sh: &Shell, board: Board, level: OptLevel, binary: &str, env: &[(&str, String)]) -> Result<PathBuf> {
    // Cargo locks its folder, so each board has its own.
    let folder = toolchain::root().join("target/firmware").join(board.target);
    let mut cargo = toolchain::cargo_for(sh, "build", board.target)?
        .args(["--quiet", "--release", "--manifest-path", "tests/firmware/Cargo.toml", "--bin", binary])
        .args(["--config", &format!("profile.release.opt-level={}", level.name())]);
    // If the standard library is built from source, build it once, and as rustup ships it.
    for package in ["core", "compiler_builtins"] {
        cargo = cargo.args(["--config", &format!("profile.release.package.{package}.opt-level=3")]);
    }
    cargo.arg("--target-dir").arg(&folder).envs(env.iter().cloned()).quiet().run()?;
    Ok(folder.join(board.target).join("release").join(binary))
}

pub struct Elf {
    pub path: PathBuf,
    /// Code and constants.
    pub flash_bytes: u64,
    /// Those bytes, from the lowest address on.
    pub contents: Vec<u8>,
    symbols: BTreeMap<String, u64>,
}

impl Elf {
    pub fn read(path: PathBuf) -> Result<Self> {
        let bytes = fs::read(&path)?;
        let file = object::File::parse(&*bytes)?;
        let flash_bytes = file.segments().map(|segment| segment.file_range().1).sum();
        let (mut contents, mut origin) = (Vec::new(), None);
        for segment in file.segments().filter(|segment| segment.file_range().1 > 0) {
            contents.resize((segment.address() - *origin.get_or_insert(segment.address())) as usize, 0);
            contents.extend(segment.data()?);
        }
        let symbols = file.symbols().map(|symbol| Ok((symbol.name()?.to_owned(), symbol.address())));
        Ok(Self { path, flash_bytes, contents, symbols: symbols.collect::<Result<_>>()? })
    }

    pub fn address_of(&self, symbol: &str) -> Result<u64> {
        self.symbols.get(symbol).copied().with_context(|| format!("{} has no {symbol}", self.path.display()))
    }

    /// A symbol whose mangled name contains one of `words`.
    pub fn symbol_with(&self, words: &[&str]) -> Option<&str> {
        self.symbols.keys().map(String::as_str).find(|name| words.iter().any(|word| name.contains(word)))
    }

    /// The function that holds `address`. That of a Thumb function is odd.
    pub fn symbol_before(&self, address: u64) -> &str {
        let before = self.symbols.iter().filter(|&(name, &start)| start & !1 <= address && !name.starts_with('$'));
        before.max_by_key(|&(_, start)| start).map_or("", |(name, _)| name)
    }

    /// A symbol of the code that panics or formats.
    pub fn panic_or_formatting(&self) -> Option<&str> {
        self.symbol_with(&["panic", "unwind", "_fail", "3fmt", "..fmt.."])
    }
}

//! The generated blocks of docs/performance.md.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use lattisig::Backend;

/// The path of a file of the manual.
pub fn docs(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(file)
}

/// The first value of `key` in a file of Linux's `/proc`.
pub fn proc_value(file: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(Path::new("/proc").join(file)).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|field| field.0.trim() == key).map(|field| field.1.trim().to_owned())
}

/// The CPU, the backend that it runs and the compiler.
pub fn machine() -> Result<String> {
    // A virtual machine may give only the brand as its name, so the family and model go with it.
    let cpu = match ["model name", "cpu family", "model"].map(|key| proc_value("cpuinfo", key)) {
        [Some(name), Some(family), Some(model)] => format!("{name} (family {family}, model {model})"),
        _ => std::env::consts::ARCH.into(),
    };
    let cores = std::thread::available_parallelism()?;
    let rustc = String::from_utf8(Command::new("rustc").arg("--version").output().context("no rustc")?.stdout)?;
    Ok(format!("{cpu}, {cores} cores, {} backend, {}", Backend::detect(), rustc.trim()))
}

/// Puts `markdown` in the block of the page that has this name, and this machine in its own.
pub fn record(name: &str, markdown: &str) -> Result<()> {
    let path = docs("performance.md");
    let mut page = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    replace_block(&mut page, name, markdown)?;
    replace_block(&mut page, "machine", &format!("{}.\n", machine()?))?;
    fs::write(&path, page).with_context(|| format!("cannot write {}", path.display()))
}

fn replace_block(page: &mut String, name: &str, text: &str) -> Result<()> {
    let (open, close) = (format!("<!-- race: {name} -->"), format!("<!-- end: {name} -->"));
    let start = page.find(&open).with_context(|| format!("docs/performance.md lacks {open}"))? + open.len();
    let len = page[start..].find(&close).with_context(|| format!("docs/performance.md lacks {close}"))?;
    page.replace_range(start..start + len, &format!("\n\n{text}\n"));
    Ok(())
}

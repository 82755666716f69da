//! Where a signature is kept, and as what bytes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use lattisig::AnySignature;

use crate::input::is_stdin;
use crate::text::Text;

pub const MAX_LEN: usize = 1 << 20;

/// For each file, the path that `option` gave, or else its own with `.sig`.
pub fn paths(files: &[PathBuf], given: Option<&Path>, option: &str) -> Result<Vec<PathBuf>> {
    if let Some(given) = given {
        ensure!(files.len() == 1, "{option} is for one file; leave it out, and each FILE has its FILE.sig");
        return Ok(vec![given.into()]);
    }
    ensure!(!files.iter().any(|file| is_stdin(file)), "standard input has no name to add .sig to; use {option}");
    let beside = |file: &PathBuf| {
        let mut path = file.clone();
        path.as_mut_os_string().push(".sig");
        path
    };
    Ok(files.iter().map(beside).collect())
}

pub fn encode(signature: &AnySignature, text: Option<Text>) -> Vec<u8> {
    text.map_or_else(|| signature.as_bytes().into(), |text| (text.encode(signature.as_bytes()) + "\n").into())
}

pub fn decode(bytes: &[u8], text: Option<Text>) -> Result<AnySignature> {
    ensure!(
        bytes.len() <= MAX_LEN,
        "it has more than 1 MiB, and a signature has a few thousand bytes; is it the right file?"
    );
    let decoded = text.map(|text| text.decode(bytes)).transpose()?;
    Ok(AnySignature::from_bytes(decoded.as_ref().map_or(bytes, |decoded| decoded)))
}

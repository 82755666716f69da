//! Where a signature is kept, and as what bytes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64ct::{Base64, Encoding};
use lattisig::AnySignature;

use crate::input::is_stdin;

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

pub fn encode(signature: &AnySignature, base64: bool) -> Vec<u8> {
    if base64 { (Base64::encode_string(signature.as_bytes()) + "\n").into() } else { signature.as_bytes().into() }
}

/// Base64 may have any line width and line ending, and a byte-order mark.
pub fn decode(bytes: &[u8], base64: bool) -> Result<AnySignature> {
    ensure!(
        bytes.len() <= MAX_LEN,
        "it has more than 1 MiB, and a signature has a few thousand bytes; is it the right file?"
    );
    if !base64 {
        return Ok(AnySignature::from_bytes(bytes));
    }
    let digits: String = encoding_rs::UTF_8.decode(bytes).0.split_whitespace().collect();
    let decoded = Base64::decode_vec(&digits).ok();
    Ok(AnySignature::from_bytes(&decoded.context("it is not base64, which --base64 asks for")?))
}

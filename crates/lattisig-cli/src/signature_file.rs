//! Where a signature is kept, and as what bytes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64ct::{Base64, Encoding};
use lattisig::{AnySignature, AnyVerifyingKey};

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
        "it has more than 1 MiB, so it is no signature, or has its message attached; is it the right file?"
    );
    if !base64 {
        return Ok(AnySignature::from_bytes(bytes));
    }
    let digits: String = encoding_rs::UTF_8.decode(bytes).0.split_whitespace().collect();
    let decoded = Base64::decode_vec(&digits).ok();
    Ok(AnySignature::from_bytes(&decoded.context("it is not base64; for a raw signature, leave --base64 out")?))
}

/// Why a signature has the wrong length, if its bytes show that.
pub fn misfit(bytes: &[u8], keys: &[&AnyVerifyingKey], context: &[u8]) -> Option<&'static str> {
    let is_signed_by = |key: &&AnyVerifyingKey| {
        let len = *key.algorithm().signature_len().end();
        let Some(message_len) = bytes.len().checked_sub(len) else { return false };
        let (first, (message, last)) = (bytes.split_at(len), bytes.split_at(message_len));
        [first, (last, message)]
            .into_iter()
            .any(|(signature, message)| key.verify_with_context(message, context, &signature.into()).is_ok())
    };
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if keys.iter().any(is_signed_by) {
        Some("it is a signature with its message attached, so cut it into those two files")
    } else if !text.is_empty() && !is_malformed && text.chars().all(|c| c.is_ascii_graphic() || c.is_whitespace()) {
        Some("it is text, and a signature file is raw bytes, with no base64 or hex; --base64 reads base64")
    } else {
        let is_cut_right = |len| keys.iter().any(|key| key.algorithm().signature_len().contains(&len));
        let lens = [&b"\n"[..], b"\r\n"].map(|ending| bytes.strip_suffix(ending).map(<[u8]>::len));
        lens.into_iter().flatten().any(is_cut_right).then_some("it has a line ending after it, so remove that")
    }
}

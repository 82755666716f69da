//! Messages and exit codes. Nothing here panics if a stream is closed or full, as `eprintln!` would.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use lattisig::{Algorithm, Error, Item};

const NOT_VALID: u8 = 1;
const FAILED: u8 = 2;

/// The context that makes an error a verdict on a signature.
#[derive(Debug)]
pub struct NotValid;

impl Display for NotValid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not valid")
    }
}

/// Text from outside, with nothing left in it that a terminal would obey.
pub fn escaped(text: impl AsRef<OsStr>) -> String {
    // Quotes are harmless, and common in names.
    text.as_ref().to_string_lossy().escape_debug().to_string().replace("\\'", "'").replace("\\\"", "\"")
}

pub fn names(algorithms: impl Iterator<Item = Algorithm>) -> String {
    algorithms.map(Algorithm::name).collect::<Vec<_>>().join(", ")
}

pub fn note(message: impl Display) {
    let _nowhere_to_report = writeln!(io::stderr(), "lattisig: {message}");
}

/// Prints help, the version, or what is wrong with the command line.
pub fn usage(message: &clap::Error) -> ExitCode {
    if message.print().is_err() || message.use_stderr() { FAILED.into() } else { ExitCode::SUCCESS }
}

pub fn failure(error: &anyhow::Error) -> ExitCode {
    note(format_args!("{error:#}"));
    if let Some(hint) = error.downcast_ref().and_then(hint) {
        note(format_args!("hint: {hint}"));
    }
    if error.is::<NotValid>() { NOT_VALID.into() } else { FAILED.into() }
}

/// The library's messages name the way out, but cannot know our options.
fn hint(error: &Error) -> Option<String> {
    let hint = match *error {
        Error::Length { item: Item::Signature, actual, .. }
        | Error::CompositeLength { item: Item::Signature, actual, .. }
            if Algorithm::fitting(Item::Signature, actual).next().is_none() =>
        {
            "a signature file is the raw bytes, with no base64, hex or line ending"
        }
        // The message names only the plain sets that fit.
        Error::Length { item, actual, .. } | Error::CompositeLength { item, actual, .. } => {
            let composites = names(Algorithm::fitting(item, actual).filter(|algorithm| algorithm.is_composite()));
            return (!composites.is_empty()).then(|| format!("that length fits {composites}"));
        }
        Error::NotAKeyFile(1..) => "--alg NAME reads a raw key, and `lattisig inspect` says what a file may be",
        Error::WrongAlgorithm { .. } => "give another key, or leave --alg out",
        Error::CorruptPrivateKey(_) | Error::InvalidTraditionalKey(_) => {
            "restore the key from a backup; if it is raw, first check --alg, since some algorithms share lengths"
        }
        Error::PasswordNeeded => "with no terminal to ask on, use --password-file FILE",
        Error::NoSeed => "use --form expanded, with --to pem, der or raw",
        Error::NoSuchFormat { .. } => "every key has --to raw, and every key but Dilithium and SKCN has pem and der",
        _ => return None,
    };
    Some(hint.into())
}

//! Messages and exit codes. Nothing here panics if a stream is closed or full, as `eprintln!` would.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use lattisig::{Algorithm, Error, KeyProblem};

use crate::text::Text;

pub const DONE: u8 = 0;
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

pub fn print(text: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(text).and_then(|()| stdout.flush()).context("cannot write standard output")
}

/// A key's identifier, as text if it is that.
pub fn kid(kid: &[u8]) -> String {
    str::from_utf8(kid).map_or_else(|_| format!("{} (in hex)", Text::Hex.encode(kid)), escaped)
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

/// Prints the error on one line, and gives its exit code.
pub fn failure(error: &anyhow::Error) -> u8 {
    match error.downcast_ref().and_then(hint) {
        Some(hint) => note(format_args!("{error:#}; hint: {hint}")),
        None => note(format_args!("{error:#}")),
    }
    if error.is::<NotValid>() { NOT_VALID } else { FAILED }
}

/// The library's messages name the way out, but cannot know our options.
fn hint(error: &Error) -> Option<&'static str> {
    Some(match *error {
        Error::NotAKeyFile(1..) => "a raw key needs --alg NAME, and one in hex or base64 needs --from",
        Error::NotARawKey { .. } => "check --alg, and for a key in hex or base64, --from",
        Error::UnusableKey(KeyProblem::UnnamedAlgorithm) => "add --alg NAME",
        Error::UnusableKey(KeyProblem::UnnamedEncoding) => {
            "add --from raw, with --alg NAME; if it is text in hex or base64, give that to --from"
        }
        Error::SeveralKeys(kind) if !kind.starts_with("certificates") => {
            "--kid KID or --alg NAME chooses among the keys of a set"
        }
        Error::WrongAlgorithm { .. } => "give another key, or leave --alg out",
        Error::CorruptPrivateKey(_) | Error::InvalidTraditionalKey(_) => {
            "restore the key from a backup; if it is raw, first check --alg, since some algorithms share lengths"
        }
        Error::PasswordNeeded => "with no terminal to ask on, use --password-file FILE or --password-env NAME",
        Error::NoSeed => "use --form expanded, with --to pem, der or raw",
        Error::NoSuchFormat { .. } => "every key has --to raw, and every key but round 2 and SKCN has pem and der",
        _ => return None,
    })
}

//! Keeping a key or password that was given as an argument out of our messages.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use crate::args::Command;
use crate::report::escaped;

const KEY_TEXT: &str = "(what may be key text; give a file's name, or use --key-env NAME)";
const PASSWORD: &str = "(what may be a password; give a file's name, or use --password-env NAME)";

/// The base64 of a seed.
const SHORTEST_KEY: usize = 43;

/// The name of a file, unless there is no such file and it may be a key.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    let is_withheld = may_be_key(&name.as_ref().to_string_lossy()) && Path::new(&name).symlink_metadata().is_err();
    if is_withheld { KEY_TEXT.into() } else { escaped(name) }
}

/// PEM or JWK, or a part of one; hex; base64; or raw bytes.
fn may_be_key(text: &str) -> bool {
    // Paths are in the alphabet of base64 too, but have fewer capitals than its 2 in 5.
    let is_base64 = |run: &str| {
        let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
        run.len() >= SHORTEST_KEY && capitals >= if run.len() == SHORTEST_KEY { 3 } else { run.len() / 6 }
    };
    // Files are named after hashes too, but mostly with a folder or an extension.
    let digits = text.replace("0x", "").replace(|c: char| c.is_whitespace() || ":,".contains(c), "");
    let is_hex =
        !text.contains(['/', '.']) && digits.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= 64);
    ["-----", "\"kty\"", "\"priv\""].iter().any(|mark| text.contains(mark))
        || is_hex
        || text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c)).any(is_base64)
        || text.matches(char::REPLACEMENT_CHARACTER).count() >= 4
}

/// clap's messages quote arguments as they are, and a shell's `*` makes arguments of file names. So the error
/// returned is the one that the escaped arguments give, with any secret taken out.
pub fn parse_arguments() -> Result<Command, clap::Error> {
    Command::try_parse().map_err(|error| {
        let mut error = Command::try_parse_from(env::args_os().map(escaped)).err().unwrap_or(error);
        for (secret, stand_in) in secret_arguments() {
            for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
                if matches!(error.get(kind), Some(ContextValue::String(quoted)) if !quoted.is_empty() && secret.contains(quoted))
                {
                    error.insert(kind, ContextValue::String(stand_in.into()));
                    // Its tips quote the argument again.
                    error.remove(ContextKind::Suggested);
                }
            }
        }
        error
    })
}

/// Each argument that may be a secret, escaped, with what to print in its place. A password that was not quoted
/// runs up to the next option.
fn secret_arguments() -> Vec<(String, &'static str)> {
    let (mut secrets, mut words_after_option) = (Vec::new(), None);
    for argument in env::args_os().skip(1) {
        let text = escaped(&argument);
        let (option, value) = text.split_once('=').unwrap_or((&text, ""));
        words_after_option = words_after_option.filter(|words| *words == 0 || !text.starts_with("--"));
        if may_be_key(&argument.to_string_lossy()) {
            secrets.push((text, KEY_TEXT));
        } else if let Some(words) = &mut words_after_option {
            *words += 1;
            secrets.push((text, PASSWORD));
        } else if option.starts_with("--") && option.contains("pass") || option == "--encrypt" {
            words_after_option = Some(usize::from(!value.is_empty()));
            secrets.push((value.into(), PASSWORD));
        }
    }
    secrets
}

//! Keeping a key or password that was given as an argument out of our messages.

use std::ffi::OsStr;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::report::escaped;

const KEY_TEXT: &str = "(what may be key text; give a file's name, or use --key-env NAME)";
const NOT_REPEATED: &str = "(not repeated, in case it is a secret)";

/// The base64 of a seed.
pub const SHORTEST_KEY: usize = 43;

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

/// clap quotes arguments as they are, and one may be a key, a password or a name with control characters. So an
/// error names the option, and never repeats a value.
pub fn without_values(mut error: clap::Error) -> clap::Error {
    let is_option = |text: &str| {
        let letters = text.replace("base64", "").bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-'));
        letters && (text.starts_with("--") || text.starts_with('-') && text.len() == 2)
    };
    let given = match error.kind() {
        ErrorKind::UnknownArgument => ContextKind::InvalidArg,
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        _ => ContextKind::InvalidValue,
    };
    if let Some(ContextValue::String(text)) = error.get(given)
        && !text.is_empty()
        && !(given == ContextKind::InvalidArg && is_option(text))
    {
        error.insert(given, ContextValue::String(NOT_REPEATED.into()));
        // Its tips quote the argument again.
        error.remove(ContextKind::Suggested);
    }
    error
}

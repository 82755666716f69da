//! Passwords, from a file or from the terminal.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::DecoderResult;
use lattisig::Zeroizing;

use crate::input::Inputs;

pub type Password = Zeroizing<String>;

const MAX_FILE_LEN: usize = 4096;

/// The first line of the file, if one is named. It is UTF-8, or what a byte-order mark names.
pub fn read(path: Option<&Path>, inputs: &mut Inputs) -> Result<Option<Password>> {
    let Some(path) = path else { return Ok(None) };
    let file = inputs.open(path)?;
    let bytes = file.read_past(MAX_FILE_LEN)?;
    ensure!(
        bytes.len() <= MAX_FILE_LEN,
        "{} has more than {MAX_FILE_LEN} bytes, the limit for a password file; is it the right file?",
        file.name
    );

    // The buffer never grows, so it leaves no copy. Replacing bad bytes would make different passwords equal.
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let capacity = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
    let mut text = Zeroizing::new(String::with_capacity(capacity));
    let (outcome, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, true);
    ensure!(
        outcome == DecoderResult::InputEmpty && !text.contains('\0'),
        "the password file {} is not UTF-8 text; save it as UTF-8",
        file.name
    );
    let line_len = text.find(['\r', '\n']).unwrap_or(text.len());
    text.truncate(line_len);
    Ok(Some(text))
}

/// Asks without echo. A run with no terminal on either side is a script, which must fail and not wait.
pub fn ask(prompt: &str) -> Result<Option<Password>> {
    if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
        return Ok(None);
    }
    let password =
        rpassword::prompt_password(prompt).context("no password was typed; --password-file FILE gives one")?;
    Ok(Some(Zeroizing::new(password)))
}

/// The password to encrypt with: the given one, or one typed twice.
pub fn choose(given: Option<Password>) -> Result<Password> {
    let password = match given {
        Some(password) => password,
        None => {
            let typed = ask("New password: ")?.context("no terminal to ask for a password on; use a password file")?;
            ensure!(ask("Again: ")?.as_ref() == Some(&typed), "the two passwords differ; try again");
            typed
        }
    };
    ensure!(!password.trim().is_empty(), "the new password is blank; in a file, it must be on the first line");
    Ok(password)
}

//! Passwords, from a file, a variable or the terminal.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{DecoderResult, Encoding};
use lattisig::{Error, KeyFile, Zeroizing};
use lattisig_core::wiping_stack;

use crate::input::{self, Input, Inputs, Source};
use crate::report;

const MAX_FILE_LEN: usize = 4096;
/// The most that OpenSSL reads of a password file.
const OPENSSL_MAX_LEN: usize = 1023;
const EXACT_BYTES: &str = "if OpenSSL encrypted the key with this file, give the same bytes with --password-env";

/// `encoding_rs` and `rpassword` leave pieces of a password on the stack.
type ReaderStack = [u8; 4096];

#[derive(Clone)]
pub struct Password {
    bytes: Zeroizing<Vec<u8>>,
    origin: Origin,
    /// Whether its file or variable holds a key, whose first line anyone can guess.
    is_from_key: bool,
}

#[derive(Clone, Copy)]
enum Origin {
    Typed,
    Variable,
    /// With the reason, if OpenSSL reads another password from the same file.
    File(Option<&'static str>),
}

impl Password {
    /// What was given in place of a name may be the password itself, so only a file that exists is named.
    pub fn read(source: Option<Source<'_>>, inputs: &mut Inputs) -> Result<Option<Self>> {
        let password = source.map(|source| match source {
            Source::File(path) => Self::first_line(&inputs.open_or_say(path, |_| {
                "cannot open the password file, whose name is not repeated in case it is the password".into()
            })?),
            Source::Variable(name) => {
                let unset = "the password's variable is empty or not set; give its name, without `$`";
                let bytes = input::variable(name).context(unset)?;
                Ok(Self { is_from_key: is_key(&bytes), bytes, origin: Origin::Variable })
            }
        });
        password.transpose()
    }

    /// It is UTF-8, or what a byte-order mark names.
    fn first_line(file: &Input) -> Result<Self> {
        let bytes = file.read_secret_past(MAX_FILE_LEN)?;
        ensure!(
            bytes.len() <= MAX_FILE_LEN,
            "{} has more than {MAX_FILE_LEN} bytes, the limit for a password file; is it the right file?",
            file.name
        );

        // The buffer never grows, so it leaves no copy. Replacing bad bytes would make different passwords equal.
        let mut decoder = encoding_rs::UTF_8.new_decoder();
        let capacity = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut text = Zeroizing::new(String::with_capacity(capacity));
        let (outcome, _) =
            wiping_stack::<ReaderStack, _>(|| decoder.decode_to_string_without_replacement(&bytes, &mut text, true));
        ensure!(
            outcome == DecoderResult::InputEmpty && !text.contains('\0'),
            "the password file {} is not UTF-8 text, and may be Latin-1; save it as UTF-8, or {EXACT_BYTES}",
            file.name
        );
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let differences = [
            (Encoding::for_bom(&bytes).is_some(), "OpenSSL takes the file's byte-order mark as part of the password"),
            (line.len() > OPENSSL_MAX_LEN, "OpenSSL takes only the first 1,023 bytes of the password"),
            (rest.starts_with('\r'), "OpenSSL on Unix takes the CR of the file's line ending as part of the password"),
        ];
        let difference = differences.into_iter().find_map(|(holds, difference)| holds.then_some(difference));
        Ok(Self {
            bytes: Zeroizing::new(line.into()),
            origin: Origin::File(difference),
            is_from_key: is_key(text.as_bytes()),
        })
    }

    /// Asks without echo. A run with no terminal on either side is a script, which must fail and not wait.
    pub fn ask(prompt: &str) -> Result<Option<Self>> {
        if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
            return Ok(None);
        }
        let typed = wiping_stack::<ReaderStack, _>(|| rpassword::prompt_password(prompt));
        let bytes =
            Zeroizing::new(typed.context("no password was typed; --password-file FILE gives one")?.into_bytes());
        Ok(Some(Self { is_from_key: is_key(&bytes), bytes, origin: Origin::Typed }))
    }

    /// A new password: the given one, or one typed twice. Only here are weak ones refused, so a key that has one opens.
    pub fn choose(given: Option<Self>) -> Result<Self> {
        let password = match given {
            Some(password) => password,
            None => {
                let typed = Self::ask("New password: ")?;
                let typed = typed.context("no terminal to ask for a password on; use a password file")?;
                let again = Self::ask("Again: ")?;
                ensure!(again.is_some_and(|again| again.bytes == typed.bytes), "the two passwords differ; try again");
                typed
            }
        };
        let text = str::from_utf8(&password.bytes).ok();
        ensure!(!password.is_from_key, "the new password comes from a key or a certificate; is it the right file?");
        ensure!(
            text.is_none_or(|text| !text.trim().is_empty()),
            "the new password is blank; in a file, it must be on the first line"
        );
        // `rpassword` gives this for whatever is not UTF-8, so many passwords would be one.
        ensure!(
            text.is_none_or(|text| !text.contains(char::REPLACEMENT_CHARACTER)),
            "the new password has letters that were not UTF-8, and were lost; set the terminal to UTF-8, or use ASCII"
        );
        if let Origin::File(Some(difference)) = password.origin {
            report::note(format_args!("{difference}, so it will not open this key with that file"));
        }
        Ok(password)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn decrypt(&self, file: &KeyFile) -> Result<KeyFile> {
        match (file.decrypt(&self.bytes), self.origin) {
            (Err(error @ Error::WrongPassword), Origin::File(Some(difference))) => {
                bail!("{error}; {difference}, so {EXACT_BYTES}")
            }
            (Err(error @ Error::WrongPassword), Origin::File(None)) => {
                bail!("{error}; the password is the file's first line, spaces included")
            }
            (Err(error @ Error::WrongPassword), Origin::Variable) => {
                bail!("{error}; the password is the variable's whole value, spaces and line endings included")
            }
            (other, _) => Ok(other?),
        }
    }
}

/// PEM or JWK. The other formats are not text.
fn is_key(text: &[u8]) -> bool {
    [&b"-----BEGIN "[..], b"\"kty\""].iter().any(|mark| text.windows(mark.len()).any(|window| window == *mark))
}

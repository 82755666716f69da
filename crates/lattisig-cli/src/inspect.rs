//! `lattisig inspect`. It prints our own words and a hash of the public key, and nothing else of the file.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use lattisig::{Algorithm, Contents, Error, Item, KeyFile};
use sha2::{Digest, Sha256};

use crate::args::{FORMS, Inspect};
use crate::input::Inputs;
use crate::report::names;
use crate::{keys, password};

type Lines = Vec<(&'static str, String)>;

pub fn run(args: &Inspect) -> Result<()> {
    let mut inputs = Inputs::default();
    let input = inputs.open(&args.file)?;
    let password = password::read(args.reading.password_file.as_deref(), &mut inputs)?;
    let bytes = input.read_past(KeyFile::MAX_LEN)?;

    let lines = match keys::parse(&bytes, args.reading.alg) {
        Ok(stored) => {
            let unlocked = password.map(|password| keys::decrypt(&stored, &password)).transpose();
            unlocked.map(|unlocked| describe(&stored, unlocked.as_ref().unwrap_or(&stored)))
        }
        Err(Error::NotAKeyFile(1..) | Error::Length { .. } | Error::CompositeLength { .. }) if is_raw(&bytes) => {
            guess(bytes.len())
        }
        Err(error) => Err(error.into()),
    };
    let lines = lines.context(input.name.clone())?;
    let text: String = lines.iter().map(|(label, value)| format!("{label}: {value}\n")).collect();
    io::stdout().write_all(text.as_bytes()).context("cannot write standard output")
}

/// A container can have a part of the wrong length too, and then that is the thing to say.
fn is_raw(bytes: &[u8]) -> bool {
    matches!(keys::parse(bytes, None), Err(Error::NotAKeyFile(_)))
}

fn describe(stored: &KeyFile, unlocked: &KeyFile) -> Lines {
    let contents = match stored.contents() {
        Contents::PrivateKey(_) => "private key",
        Contents::EncryptedPrivateKey => "encrypted private key",
        Contents::Certificate => "certificate (not checked)",
        Contents::PublicKey => "public key",
        _ => "key",
    };
    let mut lines = vec![("contents", contents.into()), ("format", stored.encoding().to_string())];
    let form = FORMS.iter().find(|(_, form)| unlocked.contents() == Contents::PrivateKey(*form));
    lines.extend(form.map(|(name, _)| ("form", name.to_string())));
    if let Ok(key) = unlocked.verifying_key() {
        let fingerprint = Sha256::digest(key.as_bytes()).iter().map(|byte| format!("{byte:02x}")).collect();
        lines.extend([("algorithm", key.algorithm().to_string()), ("fingerprint", fingerprint)]);
    } else {
        lines.push(("algorithm", "unknown without --password-file".into()));
    }
    lines
}

/// What raw bytes may be, by their length alone.
fn guess(len: usize) -> Result<Lines> {
    let items = [
        ("fits a seed of", Item::Seed),
        ("fits a private key of", Item::PrivateKey),
        ("fits a public key of", Item::PublicKey),
        ("fits a signature of", Item::Signature),
    ];
    let mut lines: Lines = items.map(|(label, item)| (label, names(Algorithm::fitting(item, len)))).into();
    lines.retain(|(_, algorithms)| !algorithms.is_empty());
    ensure!(!lines.is_empty(), "not a key in PEM, DER, JWK or COSE_Key, and no raw key or signature has {len} bytes");
    lines.insert(0, ("contents", format!("{len} raw bytes")));
    Ok(lines)
}

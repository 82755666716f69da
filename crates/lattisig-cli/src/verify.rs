//! `lattisig verify`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use lattisig::{AnyVerifyingKey, Contents, Error, KeyFile};

use crate::args::Verify;
use crate::input::{Inputs, progress};
use crate::keys::StoredKeys;
use crate::password::Password;
use crate::report::{self, NotValid};
use crate::signature_file;

const ONLY_THE_KEY: &str = " (only the key was taken from the certificate, which was not checked)";

/// A key that a signature may be of.
struct Signer {
    key: AnyVerifyingKey,
    /// Safe to print.
    name: String,
    is_from_certificate: bool,
}

/// Gives the highest of the files' exit codes.
pub fn run(args: &Verify) -> Result<u8> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let signatures = signature_file::paths(&args.files, args.sig.as_deref(), "--sig")?;
    let mut signers = Vec::new();
    for source in args.keys.sources() {
        signers.extend(usable(&StoredKeys::read(source, &args.reading, &mut inputs)?, password.as_ref(), args)?);
    }

    let bar = progress(&args.files)?;
    let codes = args.files.iter().zip(&signatures).map(|(file, signature)| {
        let outcome = verify(file, signature, &signers, args, &mut inputs, &bar);
        bar.suspend(|| match outcome {
            Ok(line) => {
                let _the_exit_code_is_the_verdict = writeln!(io::stdout(), "{line}");
                report::DONE
            }
            Err(error) => report::failure(&error),
        })
    });
    Ok(codes.fold(report::DONE, u8::max))
}

/// The keys of one file that may verify such messages. If none may, the error is that of the first.
fn usable(stored: &StoredKeys<'_>, password: Option<&Password>, args: &Verify) -> Result<Vec<Signer>> {
    let files = stored.all()?;
    let signer = |place: usize, file: &KeyFile| {
        file.check_may_verify()?;
        let key = file.verifying_key()?;
        args.mode.check(key)?;
        let name = match &file.attributes().kid {
            Some(kid) => format!("{}, kid {}", stored.name, report::kid(kid)),
            None if files.len() > 1 => format!("{}, key {place}", stored.name),
            None => stored.name.clone(),
        };
        // Tables take up to 64 KiB a key, and pay only if the key is used again.
        let pays = args.files.len() > files.len();
        anyhow::Ok(Signer {
            key: if pays { key.prepare() } else { key.clone() },
            name,
            is_from_certificate: file.contents() == Contents::Certificate,
        })
    };
    let (mut signers, mut refusal) = (Vec::new(), None);
    for (place, file) in (1..).zip(&files) {
        match signer(place, &stored.unlock(file, password)?) {
            Ok(signer) => signers.push(signer),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    refusal.filter(|_| signers.is_empty()).map_or(Ok(signers), Err).context(stored.name.clone())
}

/// The line to print for a valid signature.
fn verify(
    file: &Path,
    signature: &Path,
    signers: &[Signer],
    args: &Verify,
    inputs: &mut Inputs,
    bar: &ProgressBar,
) -> Result<String> {
    let file = inputs.open(file)?;
    let hint = if args.sig.is_none() { " (--sig names another signature)" } else { "" };
    let stored = inputs.open_or_say(signature, |name| format!("cannot open {name}{hint}"))?;
    let not_valid = |cause: anyhow::Error| cause.context(NotValid).context(stored.name.clone());
    let signature = signature_file::decode(&stored.read_past(signature_file::MAX_LEN)?, args.text.form());
    let signature = signature.map_err(not_valid)?;

    // No message can save a signature of the wrong length.
    let fits = |signer: &&Signer| signer.key.algorithm().signature_len().contains(&signature.as_bytes().len());
    let candidates = Vec::from_iter(signers.iter().filter(fits));
    if candidates.is_empty() {
        return Err(not_valid(wrong_length(signature.as_bytes().len(), signers)));
    }
    let (keys, mut digest) = (Vec::from_iter(candidates.iter().map(|signer| &signer.key)), Box::default());
    let mut cause = Error::InvalidSignature;
    for (signer, message) in candidates.iter().zip(args.mode.read(&file, &keys, bar, &mut digest)?) {
        let Err(error) = signer.key.verify_message(&message, &signature) else {
            let under = if signers.len() > 1 { format!(" under {}", signer.name) } else { String::new() };
            let caveat = if signer.is_from_certificate { ONLY_THE_KEY } else { "" };
            return Ok(format!("{}: valid {} signature{under}{caveat}", file.name, signer.key.algorithm()));
        };
        cause = error;
    }
    Err(match (cause, signers.len()) {
        (Error::UnusableMatrixSeed, _) => anyhow!(cause).context(file.name),
        (Error::InvalidSignature, count @ 2..) => {
            not_valid(anyhow!("signature does not match any of the {count} keys"))
        }
        _ => not_valid(cause.into()),
    })
}

fn wrong_length(len: usize, signers: &[Signer]) -> anyhow::Error {
    let wanted = BTreeSet::from_iter(signers.iter().map(|signer| {
        let algorithm = signer.key.algorithm();
        match algorithm.signature_len().into_inner() {
            (least, most) if least < most => format!("{algorithm} needs {least} to {most}"),
            (_, only) => format!("{algorithm} needs {only}"),
        }
    }));
    anyhow!("signature has {len} bytes; {}", Vec::from_iter(wanted).join(", and "))
}

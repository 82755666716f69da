//! The commands that make keys and signatures, and check them. Each opens its inputs and plans its output before
//! it asks for a password or reads the message, so that a mistake costs no time.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, ensure};
use lattisig::{AnySignature, AnySigningKey, Error, KeyFile, Randomness};

use crate::args::{Convert, Keygen, Pubkey, Sign, Verify};
use crate::input::Inputs;
use crate::keys::{self, StoredKey};
use crate::output::{Output, Readers};
use crate::password;
use crate::report::{self, NotValid};

pub fn keygen(args: &Keygen) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = password::read(args.password_file.as_deref(), &mut inputs)?;
    let output = Output::plan(&args.out, inputs)?;

    let key = AnySigningKey::generate(args.alg)?;
    let encoding = args.to.unwrap_or(keys::default_encoding(args.alg));
    match args.storage.password_hash(password.is_some()) {
        Some(hash) => keys::write_encrypted(&key, encoding, hash, password, output),
        None => keys::write_private(&key, encoding, args.storage.form, output),
    }
}

pub fn pubkey(args: &Pubkey) -> Result<()> {
    let mut inputs = Inputs::default();
    let stored = StoredKey::read(&args.key, &args.reading, &mut inputs)?;
    let output = Output::plan(&args.out, inputs)?;

    let file = stored.unlock()?;
    let key = file.verifying_key()?;
    keys::write_public(key, args.to.unwrap_or(keys::default_encoding(key.algorithm())), output)
}

pub fn sign(args: &Sign) -> Result<()> {
    let mut inputs = Inputs::default();
    let message = inputs.open(&args.file)?;
    let stored = StoredKey::read(&args.key, &args.reading, &mut inputs)?;
    let output = Output::plan(&args.out, inputs)?.for_binary()?;

    let file = stored.unlock()?;
    let mut stream = file.signing_key().context(stored.name)?.stream(args.context.as_bytes())?;
    message.stream(&mut stream)?;
    let signature = if args.deterministic { stream.sign_with(Randomness::Deterministic) } else { stream.sign() };
    output.write(signature?.as_bytes(), Readers::Anyone)
}

pub fn verify(args: &Verify) -> Result<()> {
    let mut inputs = Inputs::default();
    let message = inputs.open(&args.file)?;
    let signature = inputs.open(&args.sig)?;
    let file = StoredKey::read(&args.key, &args.reading, &mut inputs)?.unlock()?;
    let key = file.verifying_key()?;
    let mut stream = key.stream(args.context.as_bytes())?;

    let not_valid = |cause: anyhow::Error| cause.context(NotValid).context(signature.name.clone());
    let bytes = signature.read_past(KeyFile::MAX_LEN)?;
    if bytes.len() > KeyFile::MAX_LEN {
        return Err(not_valid(anyhow!("it has more than 1 MiB, so it is no signature; is it the right file?")));
    }
    // No message can save a signature of the wrong length.
    if key.algorithm().signature_len().contains(&bytes.len()) {
        message.stream(&mut stream)?;
    }
    stream.verify(&AnySignature::from_bytes(&bytes)).map_err(|error| match error {
        Error::UnusableMatrixSeed => error.into(),
        _ => not_valid(error.into()),
    })?;
    let _the_exit_code_is_the_verdict = writeln!(io::stdout(), "{}: valid {} signature", message.name, key.algorithm());
    Ok(())
}

pub fn convert(args: &Convert) -> Result<()> {
    let mut inputs = Inputs::default();
    let new_password = password::read(args.new_password_file.as_deref(), &mut inputs)?;
    let stored = StoredKey::read(&args.key, &args.reading, &mut inputs)?;
    let output = Output::plan(&args.out, inputs)?;

    let hash = args.storage.password_hash(new_password.is_some());
    // Whoever gives a password must not get a key in the clear that they take for an encrypted one.
    ensure!(
        stored.password.is_none() || stored.is_encrypted() || hash.is_some(),
        "{} has no password; add --encrypt to give it this one, or leave --password-file out",
        stored.name
    );
    let file = stored.unlock()?;
    match (file.signing_key(), hash) {
        (Ok(key), Some(hash)) => keys::write_encrypted(key, args.to, hash, new_password.or(stored.password), output),
        (Ok(key), None) => {
            keys::write_private(key, args.to, args.storage.form, output)?;
            if stored.is_encrypted() {
                report::note("the key was written without a password; --encrypt gives it one");
            }
            Ok(())
        }
        (Err(_), None) if args.storage.form.is_none() => keys::write_public(file.verifying_key()?, args.to, output),
        (Err(error), _) => Err(error).context(stored.name),
    }
}

//! The commands that write a key: `keygen`, `pubkey` and `convert`.

use anyhow::{Context, Result, bail, ensure};
use lattisig::{Algorithm, AnySigningKey, AnyVerifyingKey, Encoding, Error, KeyAttributes, KeyFile};
use lattisig::{PasswordHash, PrivateKeyForm};

use crate::args::{Convert, Keygen, Pubkey};
use crate::input::Inputs;
use crate::keys::{StoredKeys, is_encrypted};
use crate::output::{Kind, Output};
use crate::password::Password;
use crate::private_file::is_private;
use crate::report;

pub fn keygen(args: &Keygen) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.password(), &mut inputs)?;
    let encoding = args.to.unwrap_or(default_encoding(args.alg));
    let writer =
        Writer::new(Output::plan(&args.out, Kind::PrivateKey, inputs)?, encoding, KeyAttributes::default(), &args.kid)?;

    let key = AnySigningKey::generate(args.alg)?;
    match args.storage.password_hash(password.is_some(), None) {
        Some(hash) => writer.encrypted(&key, hash, || Password::choose(password)),
        None => writer.private(&key, args.storage.form),
    }
}

pub fn pubkey(args: &Pubkey) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let stored = StoredKeys::read(args.key.source(), &args.reading, &mut inputs)?;
    let output = Output::plan(&args.out, Kind::Public, inputs)?;

    let file = stored.unlock(stored.one()?, password.as_ref())?;
    let (key, attributes) = (file.verifying_key()?, file.attributes());
    let attributes = if file.signing_key().is_ok() { attributes.for_public_key() } else { attributes.clone() };
    let encoding = args.to.unwrap_or(default_encoding(key.algorithm()));
    Writer::new(output, encoding, attributes, &args.new_kid)?.public(key)?;
    note_lost_restriction(&file, file.check_may_verify(), encoding);
    Ok(())
}

pub fn convert(args: &Convert) -> Result<()> {
    let mut inputs = Inputs::default();
    let new_password = Password::read(args.new_password(), &mut inputs)?;
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let stored = StoredKeys::read(args.key.source(), &args.reading, &mut inputs)?;
    let locked = stored.one()?;
    let kind = if is_private(locked) { Kind::PrivateKey } else { Kind::Public };
    let writer =
        Writer::new(Output::plan(&args.out, kind, inputs)?, args.to, locked.attributes().clone(), &args.new_kid)?;

    let (had_password, asks_for_one) = (is_encrypted(locked) && !args.no_password, args.storage.encrypt.is_some());
    let keeps_password = had_password && new_password.is_none() && (password.is_some() || !asks_for_one);
    let hash = args.storage.password_hash(keeps_password || new_password.is_some(), locked.password_hash());
    ensure!(
        !keeps_password || has_passwords(args.to) && args.storage.form.is_none(),
        "{} has a password, which only --to pem and --to der keep, without --form; --no-password removes it",
        stored.name
    );
    // Whoever gives a password must not get a key in the clear that they take for an encrypted one.
    ensure!(
        password.is_none() || is_encrypted(locked) || hash.is_some() || args.no_password,
        "{} has no password; add --encrypt to give it this one, or leave the password out",
        stored.name
    );
    let kept = keeps_password.then(|| stored.password(password.as_ref())).transpose()?;
    let file = stored.unlock(locked, kept.as_ref().or(password.as_ref()))?;
    let password = || kept.map_or_else(|| Password::choose(new_password.or(password)), Ok);
    match (file.signing_key(), hash) {
        (Ok(key), Some(hash)) => writer.encrypted(key, hash, password)?,
        (Ok(key), None) => writer.private(key, args.storage.form)?,
        (Err(_), None) if args.storage.form.is_none() => writer.public(file.verifying_key()?)?,
        (Err(error), _) => return Err(error).context(stored.name),
    }
    let allowed = if file.signing_key().is_ok() { file.check_may_sign() } else { file.check_may_verify() };
    note_lost_restriction(&file, allowed, args.to);
    Ok(())
}

/// Its raw key opens as ML-DSA too, though it must not sign under both.
fn is_2023_draft(algorithm: Algorithm) -> bool {
    algorithm.name().ends_with("-ipd")
}

/// PEM, for the algorithms that a standard gives an identifier, and where a raw key is a risk.
fn default_encoding(algorithm: Algorithm) -> Encoding {
    if algorithm.oid().is_some() || is_2023_draft(algorithm) { Encoding::Pem } else { Encoding::Raw }
}

fn has_passwords(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::Pem | Encoding::Der)
}

fn has_attributes(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::Jwk | Encoding::Cose)
}

fn note_lost_restriction(file: &KeyFile, allowed: Result<(), Error>, encoding: Encoding) {
    let is_for_prehash = file.verifying_key().is_ok_and(|key| key.required_prehash().is_some());
    if allowed.is_err() && !has_attributes(encoding) || is_for_prehash && encoding == Encoding::Raw {
        report::note(format_args!("the key's use is restricted, and a {encoding} file cannot say so"));
    }
}

struct Writer {
    output: Output,
    encoding: Encoding,
    attributes: KeyAttributes,
}

impl Writer {
    fn new(output: Output, encoding: Encoding, mut attributes: KeyAttributes, kid: &Option<String>) -> Result<Self> {
        if let Some(kid) = kid {
            ensure!(has_attributes(encoding), "a {encoding} file has no kid; use --to jwk or --to cose");
            attributes.kid = Some(kid.as_bytes().into());
        }
        let output = if matches!(encoding, Encoding::Pem | Encoding::Jwk) { output } else { output.for_binary()? };
        Ok(Self { output, encoding, attributes })
    }

    fn public(self, key: &AnyVerifyingKey) -> Result<()> {
        self.output.write(&key.encode_with(self.encoding, &self.attributes)?)
    }

    fn private(self, key: &AnySigningKey, form: Option<PrivateKeyForm>) -> Result<()> {
        let Self { encoding, .. } = self;
        let bytes = match form.filter(|form| !has_attributes(encoding) || *form != PrivateKeyForm::Seed) {
            Some(form) => match key.encode_as(encoding, form) {
                Err(Error::NoSuchFormat { key: name, .. }) if key.encode(encoding).is_ok() => {
                    bail!("a {encoding} file of {name} has no such form; leave --form out")
                }
                other => other,
            },
            // Other programs take the expanded keys of Dilithium and SKCN. And under a mistaken `--alg`, a seed would
            // work, as another key.
            None if encoding == Encoding::Raw && key.algorithm().oid().is_none() => {
                key.encode_as(encoding, PrivateKeyForm::Expanded)
            }
            None => key.encode_with(encoding, &self.attributes),
        };
        self.output.write(&bytes?)?;
        if encoding == Encoding::Raw && is_2023_draft(key.algorithm()) {
            report::note(
                "a raw file cannot say that this key is of the 2023 draft; never sign with it under another --alg",
            );
        }
        Ok(())
    }

    fn encrypted(
        self,
        key: &AnySigningKey,
        hash: PasswordHash,
        password: impl FnOnce() -> Result<Password>,
    ) -> Result<()> {
        let (algorithm, has_pkcs8) = (key.algorithm(), key.verifying_key().encode(Encoding::Der).is_ok());
        ensure!(has_pkcs8, "{algorithm} keys are raw and cannot have a password; ML-DSA keys can");
        ensure!(has_passwords(self.encoding), "a password needs --to pem or --to der");
        self.output.write(&key.encode_encrypted(self.encoding, password()?.as_bytes(), hash)?)
    }
}

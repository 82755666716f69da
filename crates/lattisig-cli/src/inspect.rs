//! `lattisig inspect`. Of the file it prints hashes of the public key, `kid`, `use` and `key_ops`, and nothing else.

use anyhow::{Context, Result, ensure};
use digest::XofFixedWrapper;
use digest::consts::U64;
use lattisig::{Algorithm, Contents, Error, Item, KeyFile, KeyProblem, KeySet};
use sha2::{Digest, Sha256};

use crate::args::Inspect;
use crate::input::Inputs;
use crate::keys;
use crate::password::Password;
use crate::report::{self, escaped, names};
use crate::text::Text;
use crate::values::FORMS;

type Lines = Vec<(&'static str, String)>;

pub fn run(args: &Inspect) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let (name, bytes) = keys::read_bytes(args.source(), &args.reading, &mut inputs)?;

    let describe_all = |set: KeySet| {
        let described = keys::chosen(&set, &args.reading)?.into_iter().map(|stored| {
            let unlocked = password.as_ref().map(|password| password.decrypt(stored)).transpose()?;
            Ok(describe(stored, unlocked.as_ref().unwrap_or(stored)))
        });
        described.collect()
    };
    let blocks: Result<Vec<Lines>> = match keys::parse(&bytes, &args.reading) {
        Ok(set) => describe_all(set),
        Err(Error::UnusableKey(KeyProblem::UnnamedAlgorithm)) => by_length(bytes.len()),
        Err(error @ (Error::NotAKeyFile(1..) | Error::NotARawKey { .. })) if is_binary(&bytes) => {
            by_length(bytes.len()).map_err(|_| error.into())
        }
        Err(error) => Err(error.into()),
    };
    let text = |lines: &Lines| lines.iter().map(|(label, value)| format!("{label}: {value}\n")).collect::<String>();
    report::print(Vec::from_iter(blocks.context(name)?.iter().map(text)).join("\n").as_bytes())
}

/// Text has none of these control bytes, unless a byte-order mark says that it is UTF-16. The 896 bytes of the
/// shortest public key lack them with a chance of 2⁻⁴¹. Shorter raw keys are private, and need `--from raw`.
fn is_binary(bytes: &[u8]) -> bool {
    let controls = bytes.iter().filter(|byte| (1..=8).contains(*byte)).count();
    bytes.len() >= 896 && controls > 0 && encoding_rs::Encoding::for_bom(bytes).is_none()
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
        let fingerprint = Text::Hex.encode(&Sha256::digest(key.as_bytes()));
        lines.extend([("algorithm", key.algorithm().to_string()), ("fingerprint", fingerprint)]);
        if key.algorithm().is_ml_dsa() {
            // FIPS 204's tr.
            lines.push(("pin", Text::Hex.encode(&XofFixedWrapper::<shake::Shake256, U64>::digest(key.as_bytes()))));
        }
        lines.extend(key.required_prehash().map(|hash| ("only for", format!("HashML-DSA with {hash}"))));
    } else {
        lines.push(("algorithm", "unknown without --password-file".into()));
    }
    let attributes = stored.attributes();
    lines.extend(attributes.kid.as_ref().map(|kid| ("kid", report::kid(kid))));
    lines.extend(attributes.key_use.as_ref().map(|key_use| ("use", escaped(key_use))));
    lines.extend(attributes.key_ops.as_ref().map(|operations| ("key_ops", escaped(operations.join(", ")))));
    lines
}

/// What raw bytes may be, by their length alone.
fn by_length(len: usize) -> Result<Vec<Lines>> {
    let items = [
        ("fits a seed of", Item::Seed),
        ("fits a private key of", Item::PrivateKey),
        ("fits a public key of", Item::PublicKey),
        ("fits a signature of", Item::Signature),
    ];
    let mut lines: Lines = items
        .map(|(label, item)| (label, names(Algorithm::all().filter(|algorithm| algorithm.fits(item, len)))))
        .into();
    lines.retain(|(_, algorithms)| !algorithms.is_empty());
    ensure!(!lines.is_empty(), "no raw key or signature has {len} bytes");
    lines.insert(0, ("contents", format!("{len} raw bytes")));
    Ok(vec![lines])
}

//! The command line.

use std::env;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use lattisig::{Algorithm, Encoding, Error, PasswordHash, PrivateKeyForm};

use crate::report::{escaped, names};

const ENCODINGS: &[(&str, Encoding)] = &[
    ("pem", Encoding::Pem),
    ("der", Encoding::Der),
    ("jwk", Encoding::Jwk),
    ("cose", Encoding::Cose),
    ("raw", Encoding::Raw),
];

pub const FORMS: &[(&str, PrivateKeyForm)] = &[
    ("seed", PrivateKeyForm::Seed),
    ("expanded", PrivateKeyForm::Expanded),
    ("both", PrivateKeyForm::Both),
    ("bare-seed", PrivateKeyForm::BareSeed),
    ("bare-expanded", PrivateKeyForm::BareExpanded),
    ("oqskeypair", PrivateKeyForm::OqsKeyPair),
];

const PASSWORD_HASHES: &[(&str, PasswordHash)] = &[("pbkdf2", PasswordHash::Pbkdf2), ("scrypt", PasswordHash::Scrypt)];

/// Post-quantum signatures for files: ML-DSA (FIPS 204), its composites, Dilithium and SKCN
#[derive(Parser)]
#[command(name = "lattisig", bin_name = "lattisig", version)]
#[command(after_help = "A file named - is standard input or output.\n\
    Exit status: 0 done or valid, 1 signature not valid, 2 anything else.")]
pub enum Command {
    /// Make a private key
    Keygen(Keygen),
    /// Write the public key of a private key or a certificate
    Pubkey(Pubkey),
    /// Sign a file
    Sign(Sign),
    /// Check the signature of a file
    Verify(Verify),
    /// Say what a file is, without printing any secret
    Inspect(Inspect),
    /// Write a key in another format, or under another password
    Convert(Convert),
}

#[derive(Args)]
pub struct Keygen {
    /// Such as ml-dsa-87, mldsa65-ed25519-sha512, dilithium3-r3 or skcn
    #[arg(long, value_name = "NAME", value_parser = algorithm, default_value_t)]
    pub alg: Algorithm,
    /// The format [default: pem, or raw for Dilithium and SKCN]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(ENCODINGS), ignore_case = true)]
    pub to: Option<Encoding>,
    #[command(flatten)]
    pub storage: Storage,
    /// Encrypt the key with the first line of this file
    #[arg(long, value_name = "FILE", conflicts_with = "form")]
    pub password_file: Option<PathBuf>,
    #[command(flatten)]
    pub out: Destination,
}

#[derive(Args)]
pub struct Pubkey {
    /// A private key, a public key or a certificate
    #[arg(long)]
    pub key: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// The format [default: pem, or raw for Dilithium and SKCN]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(ENCODINGS), ignore_case = true)]
    pub to: Option<Encoding>,
    #[command(flatten)]
    pub out: Destination,
}

#[derive(Args)]
pub struct Sign {
    /// The private key
    #[arg(long)]
    pub key: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// Bind the signature to this text of up to 255 bytes, which the verifier must give too
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub context: String,
    /// Use no randomness, so that one key, context and file always give one signature
    #[arg(long)]
    pub deterministic: bool,
    #[command(flatten)]
    pub out: Destination,
    /// The file to sign
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Verify {
    /// The public key, or a certificate, of which nothing but the key is looked at
    #[arg(long, value_name = "PUB")]
    pub key: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// The context that the signer gave
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub context: String,
    /// The signature
    #[arg(long)]
    pub sig: PathBuf,
    /// The file that was signed
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    pub reading: Reading,
    /// A key, a certificate or a signature
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Convert {
    /// A private key, a public key or a certificate
    #[arg(long)]
    pub key: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// The format
    #[arg(long, value_name = "FORMAT", value_parser = one_of(ENCODINGS), ignore_case = true)]
    pub to: Encoding,
    #[command(flatten)]
    pub storage: Storage,
    /// Encrypt the key with the first line of this file
    #[arg(long, value_name = "FILE", conflicts_with = "form")]
    pub new_password_file: Option<PathBuf>,
    #[command(flatten)]
    pub out: Destination,
}

/// What it can take to read a key.
#[derive(Args)]
pub struct Reading {
    /// The algorithm of a raw key. Any other key is refused unless it has this algorithm
    #[arg(long, value_name = "NAME", value_parser = algorithm)]
    pub alg: Option<Algorithm>,
    /// A file whose first line is the key's password
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
}

/// How to write a private key.
#[derive(Args)]
pub struct Storage {
    /// What the private key holds [default: seed, or expanded for Dilithium and SKCN]
    #[arg(long, value_parser = one_of(FORMS), ignore_case = true, conflicts_with = "encrypt")]
    pub form: Option<PrivateKeyForm>,
    /// Encrypt the key with a password, hashed in this way [default: pbkdf2]
    #[arg(long, value_name = "HASH", value_parser = one_of(PASSWORD_HASHES), ignore_case = true)]
    pub encrypt: Option<Option<PasswordHash>>,
}

#[derive(Args)]
pub struct Destination {
    /// The file to write
    #[arg(long = "out", value_name = "OUT")]
    pub path: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
}

impl Command {
    /// clap's messages quote arguments as they are, and a shell's `*` makes arguments of file names. So the
    /// error returned is the one that the escaped arguments give.
    pub fn from_environment() -> Result<Self, clap::Error> {
        Self::try_parse().map_err(|error| Self::try_parse_from(env::args_os().map(escaped)).err().unwrap_or(error))
    }
}

impl Storage {
    /// How to hash the password, if the key is to have one. A password for it says that it is.
    pub fn password_hash(&self, has_password: bool) -> Option<PasswordHash> {
        (has_password || self.encrypt.is_some()).then(|| self.encrypt.flatten().unwrap_or_default())
    }
}

fn algorithm(name: &str) -> Result<Algorithm, String> {
    name.parse().map_err(|error| match error {
        Error::UnknownAlgorithm => format!("unknown algorithm; choose from {}", names(Algorithm::all())),
        other => other.to_string(),
    })
}

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.map(|(_, value)| *value).ok_or("not one of the choices")
    })
}

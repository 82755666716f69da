//! The command line.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{Args, Parser};
use lattisig::{Algorithm, Encoding, PasswordHash, PrivateKeyForm};
use rustls_pki_types::ServerName;

use crate::hashes::Hash;
use crate::input::Source;
use crate::report::escaped;
use crate::text::Text;
use crate::values::{
    ENCODINGS, FORMS, Format, PASSWORD_HASHES, algorithm, days, format, hex_bytes, host, one_of, prehash,
};

/// Post-quantum signatures for files: ML-DSA (FIPS 204), its composites and 2023 draft, Dilithium and SKCN
#[derive(Parser)]
#[command(name = "lattisig", bin_name = "lattisig", version)]
#[command(after_help = "A file named - is standard input or output.\n\
    Exit status: 0 done or valid, 1 signature not valid, 2 anything else.")]
pub enum Command {
    /// Make a private key
    Keygen(Keygen),
    /// Write the public key of a private key or a certificate
    Pubkey(Pubkey),
    /// Sign files
    Sign(Sign),
    /// Check the signatures of files
    Verify(Verify),
    /// Hash a file to the 64 bytes that a key held elsewhere signs
    Mu(Mu),
    /// Say what a file is, without printing any secret
    Inspect(Inspect),
    /// Write a key in another format, or under another password
    Convert(Convert),
    /// Write a self-signed certificate for TLS
    Cert(Cert),
    /// Write a request for a certificate, to send to an authority
    Request(Request),
    /// Print the completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Args)]
pub struct Keygen {
    /// Such as ml-dsa-87, mldsa65-ed25519-sha512, dilithium3-r3 or skcn
    #[arg(long, value_name = "NAME", value_parser = algorithm, default_value_t)]
    pub alg: Algorithm,
    /// The format [default: pem, or raw for Dilithium and SKCN]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(ENCODINGS), ignore_case = true)]
    pub to: Option<Encoding>,
    /// The identifier to write into a JWK or COSE_Key
    #[arg(long)]
    pub kid: Option<String>,
    #[command(flatten)]
    pub storage: Storage,
    /// Encrypt the key with the first line of this file
    #[arg(long, value_name = "FILE", conflicts_with = "form")]
    password_file: Option<PathBuf>,
    /// Encrypt the key with the value of this environment variable
    #[arg(long, value_name = "NAME", conflicts_with_all = ["form", "password_file"])]
    password_env: Option<OsString>,
    #[command(flatten)]
    pub out: Destination,
}

#[derive(Args)]
pub struct Pubkey {
    #[command(flatten)]
    pub key: OneKey,
    #[command(flatten)]
    pub reading: Reading,
    /// The format [default: pem, or raw for Dilithium and SKCN]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(ENCODINGS), ignore_case = true)]
    pub to: Option<Encoding>,
    /// The identifier to write into a JWK or COSE_Key [default: the key's own]
    #[arg(long, value_name = "KID")]
    pub new_kid: Option<String>,
    #[command(flatten)]
    pub out: Destination,
}

#[derive(Args)]
pub struct Sign {
    #[command(flatten)]
    pub key: OneKey,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub mode: Mode,
    /// Use no randomness, so that one key, context and file always give one signature. Never use it for one key under
    /// both ML-DSA and its 2023 draft: that can give the key away
    #[arg(long)]
    pub deterministic: bool,
    #[command(flatten)]
    pub text: SignatureText,
    /// The file to write, for a single FILE [default: FILE.sig]
    #[arg(long)]
    pub out: Option<PathBuf>,
    /// Replace signatures that exist
    #[arg(long)]
    pub force: bool,
    /// The files to sign
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    pub keys: SeveralKeys,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub mode: Mode,
    #[command(flatten)]
    pub text: SignatureText,
    /// The signature, for a single FILE [default: FILE.sig]
    #[arg(long)]
    pub sig: Option<PathBuf>,
    /// The files that were signed
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Mu {
    #[command(flatten)]
    pub key: OneKey,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub context: Context,
    #[command(flatten)]
    pub out: Destination,
    /// The file to be signed
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    pub reading: Reading,
    /// A key, a key set, a certificate or a signature
    #[arg(required_unless_present = "key_env")]
    file: Option<PathBuf>,
    /// The environment variable that holds the key, in place of FILE
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    key_env: Option<OsString>,
}

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    pub key: OneKey,
    #[command(flatten)]
    pub reading: Reading,
    /// The format
    #[arg(long, value_name = "FORMAT", value_parser = one_of(ENCODINGS), ignore_case = true)]
    pub to: Encoding,
    /// The identifier to write into a JWK or COSE_Key [default: the key's own]
    #[arg(long, value_name = "KID")]
    pub new_kid: Option<String>,
    #[command(flatten)]
    pub storage: Storage,
    /// Encrypt the key with the first line of this file
    #[arg(long, value_name = "FILE", conflicts_with = "form")]
    new_password_file: Option<PathBuf>,
    /// Encrypt the key with the value of this environment variable
    #[arg(long, value_name = "NAME", conflicts_with_all = ["form", "new_password_file"])]
    new_password_env: Option<OsString>,
    /// Write an encrypted key in the clear
    #[arg(long, conflicts_with_all = ["encrypt", "new_password_file", "new_password_env"])]
    pub no_password: bool,
    #[command(flatten)]
    pub out: Destination,
}

#[derive(Args)]
pub struct Cert {
    #[command(flatten)]
    pub request: Request,
    /// For how many days from now the certificate is valid
    #[arg(long, value_name = "N", value_parser = days, allow_negative_numbers = true)]
    pub days: u16,
}

#[derive(Args)]
pub struct Request {
    #[command(flatten)]
    pub key: OneKey,
    #[command(flatten)]
    pub reading: Reading,
    /// The DNS names and IP addresses that the certificate is for
    #[arg(long = "host", value_name = "NAME", value_parser = host, num_args = 1.., required = true)]
    pub hosts: Vec<ServerName<'static>>,
    #[command(flatten)]
    pub out: Destination,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct SignatureText {
    /// Signatures are text, in hex
    #[arg(long)]
    hex: bool,
    /// Signatures are text, in base64
    #[arg(long)]
    base64: bool,
    /// Signatures are text, in the base64url of a JWS
    #[arg(long)]
    base64url: bool,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct OneKey {
    /// The file of the key
    #[arg(long)]
    key: Option<PathBuf>,
    /// The environment variable that holds the key itself
    #[arg(long, value_name = "NAME")]
    key_env: Option<OsString>,
}

#[derive(Args)]
#[group(required = true)]
pub struct SeveralKeys {
    /// A public key, a key set, or a certificate, of which nothing but the key is looked at. Repeat it to accept
    /// any of several
    #[arg(long, value_name = "PUB")]
    key: Vec<PathBuf>,
    /// An environment variable that holds such a key itself
    #[arg(long, value_name = "NAME")]
    key_env: Vec<OsString>,
}

/// What it can take to read a key.
#[derive(Args)]
pub struct Reading {
    /// The algorithm of a raw key. Any other key is refused unless it has this algorithm
    #[arg(long, value_name = "NAME", value_parser = algorithm)]
    pub alg: Option<Algorithm>,
    /// The key's format. Hex, base64 and base64url may hold any of the others. A seed, or the raw private key of a
    /// composite, opens only if its format is named
    #[arg(long, value_name = "FORMAT", value_parser = format(), ignore_case = true)]
    pub from: Option<Format>,
    /// Of a key set, take the key with this identifier
    #[arg(long)]
    pub kid: Option<String>,
    /// A file whose first line is the key's password
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// The environment variable that holds the key's password
    #[arg(long, value_name = "NAME", conflicts_with = "password_file")]
    password_env: Option<OsString>,
}

/// How a file becomes what is signed. The signer and the verifier give the same.
#[derive(Args)]
pub struct Mode {
    #[command(flatten)]
    pub context: Context,
    /// Use HashML-DSA, with this hash
    #[arg(long, value_name = "HASH", value_parser = prehash(), ignore_case = true)]
    pub prehash: Option<Hash>,
    /// FILE holds the raw digest under that hash, made elsewhere
    #[arg(long, requires = "prehash")]
    pub digest: bool,
    /// FILE holds the 64 bytes that `lattisig mu` wrote
    #[arg(long, conflicts_with_all = ["context", "context_hex", "prehash", "digest"])]
    pub mu: bool,
}

#[derive(Args)]
pub struct Context {
    /// Text of up to 255 bytes that the signature is bound to. Signer and verifier must give the same
    #[arg(long, value_name = "TEXT")]
    context: Option<String>,
    /// A context of any bytes, in hex
    #[arg(long, value_name = "HEX", value_parser = hex_bytes, conflicts_with = "context")]
    context_hex: Option<Box<[u8]>>,
}

/// How to write a private key.
#[derive(Args)]
pub struct Storage {
    /// What the private key holds [default: seed, for ML-DSA and composites; else expanded, or in pem and der
    /// oqskeypair]
    #[arg(long, value_parser = one_of(FORMS), ignore_case = true, conflicts_with = "encrypt")]
    pub form: Option<PrivateKeyForm>,
    /// Encrypt the key with a password, hashed in this way [default: as the key was, or else pbkdf2]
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

impl Keygen {
    pub fn password(&self) -> Option<Source<'_>> {
        Source::either(&self.password_file, &self.password_env)
    }
}

impl Inspect {
    pub fn source(&self) -> Source<'_> {
        Source::either(&self.file, &self.key_env).expect("the parser requires one")
    }
}

impl Convert {
    pub fn new_password(&self) -> Option<Source<'_>> {
        Source::either(&self.new_password_file, &self.new_password_env)
    }
}

impl OneKey {
    pub fn source(&self) -> Source<'_> {
        Source::either(&self.key, &self.key_env).expect("the parser requires one")
    }
}

impl SeveralKeys {
    pub fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        self.key.iter().map(|path| Source::File(path)).chain(self.key_env.iter().map(|name| Source::Variable(name)))
    }
}

impl Reading {
    pub fn password(&self) -> Option<Source<'_>> {
        Source::either(&self.password_file, &self.password_env)
    }
}

impl SignatureText {
    pub fn form(&self) -> Option<Text> {
        let options = [(self.hex, Text::Hex), (self.base64, Text::Base64), (self.base64url, Text::Base64Url)];
        options.into_iter().find_map(|(is_given, text)| is_given.then_some(text))
    }
}

impl Context {
    pub fn bytes(&self) -> &[u8] {
        self.context.as_deref().map(str::as_bytes).or(self.context_hex.as_deref()).unwrap_or_default()
    }
}

impl Storage {
    /// How to hash the password, if the key is to have one. A password for it says that it is.
    pub fn password_hash(&self, has_password: bool, before: Option<PasswordHash>) -> Option<PasswordHash> {
        (has_password || self.encrypt.is_some()).then(|| self.encrypt.flatten().or(before).unwrap_or_default())
    }
}

/// A shell's `*` makes an argument of each name in a folder, so whoever can name a file could give an option.
pub fn refuse_files_named_as_options() -> anyhow::Result<()> {
    for argument in env::args_os().skip(1) {
        let looks_like_option = matches!(argument.as_encoded_bytes(), [b'-', _, ..]);
        if looks_like_option && Path::new(&argument).symlink_metadata().is_ok() {
            let name = escaped(&argument);
            bail!("{name} looks like an option, and is also a file's name; put -- before the files, or ./ before each");
        }
        if argument == "--" {
            break;
        }
    }
    Ok(())
}

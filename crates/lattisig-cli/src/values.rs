//! The values that options take. No error repeats the value, which may be a secret in the wrong place.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lattisig::{Algorithm, Encoding, Error, PasswordHash, PrivateKeyForm};
use rustls_pki_types::ServerName;

use crate::hashes::{HASHES, Hash};
use crate::report::names;
use crate::text::Text;

/// What `--from` names.
#[derive(Clone, Copy)]
pub enum Format {
    Encoding(Encoding),
    /// Around a key in any of those.
    Text(Text),
}

pub const ENCODINGS: [(&str, Encoding); 5] = [
    ("pem", Encoding::Pem),
    ("der", Encoding::Der),
    ("jwk", Encoding::Jwk),
    ("cose", Encoding::Cose),
    ("raw", Encoding::Raw),
];

const TEXTS: [(&str, Text); 3] = [("hex", Text::Hex), ("base64", Text::Base64), ("base64url", Text::Base64Url)];

pub const FORMS: &[(&str, PrivateKeyForm)] = &[
    ("seed", PrivateKeyForm::Seed),
    ("expanded", PrivateKeyForm::Expanded),
    ("both", PrivateKeyForm::Both),
    ("bare-seed", PrivateKeyForm::BareSeed),
    ("bare-expanded", PrivateKeyForm::BareExpanded),
    ("oqskeypair", PrivateKeyForm::OqsKeyPair),
];

pub const PASSWORD_HASHES: &[(&str, PasswordHash)] =
    &[("pbkdf2", PasswordHash::Pbkdf2), ("scrypt", PasswordHash::Scrypt)];

pub fn algorithm(name: &str) -> Result<Algorithm, String> {
    name.parse().map_err(|error| match error {
        Error::UnknownAlgorithm => format!("unknown algorithm; choose from {}", names(Algorithm::all())),
        other => other.to_string(),
    })
}

pub fn hex_bytes(text: &str) -> Result<Box<[u8]>, String> {
    Text::Hex.decode(text.as_bytes()).map(|bytes| bytes[..].into()).map_err(|error| error.to_string())
}

pub fn host(name: &str) -> Result<ServerName<'static>, &'static str> {
    // A name in a certificate has no dot for the root: RFC 5280, section 4.2.1.6.
    let name = name.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(name);
    name.to_ascii_lowercase().try_into().map_err(|_| {
        "it is neither a DNS name nor an IP address; leave out any scheme, port, brackets or wildcard, \
         put spaces between hosts, and write an international name in its xn-- form"
    })
}

pub fn days(number: &str) -> Result<u16, &'static str> {
    number.parse().ok().filter(|days| *days > 0).ok_or("give a whole number of days, from 1 to 65535")
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    let encodings = ENCODINGS.map(|(name, encoding)| (name, Format::Encoding(encoding)));
    one_of([&encodings[..], &TEXTS.map(|(name, text)| (name, Format::Text(text)))].concat())
}

/// By our name for it, or by its standard's.
pub fn prehash() -> impl TypedValueParser<Value = Hash> {
    let value = |hash: &Hash| PossibleValue::new(hash.name).alias(hash.id.name());
    PossibleValuesParser::new(HASHES.iter().map(value))
        .try_map(move |given| HASHES.into_iter().find(|hash| value(hash).matches(&given, true)).ok_or("no such hash"))
}

pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl Into<Vec<(&'static str, T)>>,
) -> impl TypedValueParser<Value = T> {
    let choices = choices.into();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(move |given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.map(|(_, value)| *value).ok_or("not one of the choices")
    })
}

//! From a file's bytes to the one reader of its encoding.

use lattisig_core::wiping_stack;

use super::classify::classify;
#[cfg(feature = "cose")]
use super::cose::read as read_cose;
#[cfg(feature = "jwk")]
use super::jwk::read as read_jwk;
use super::set::Found;
use super::{Encoding, KeyFile, KeySet, der, pem, raw, text};
use crate::{Algorithm, Error};

/// The text decoder and the parsers copy pieces of a file to the stack.
type ParserStack = [u8; 4096];

pub(super) fn read(bytes: &[u8], encoding: Option<Encoding>, algorithm: Option<Algorithm>) -> Result<KeySet, Error> {
    match bytes.len() {
        0 => return Err(Error::NotAKeyFile(0)),
        1..=KeyFile::MAX_LEN => {}
        _ => return Err(Error::KeyFileTooLarge),
    }
    wiping_stack::<ParserStack, _>(|| {
        let encoding = encoding.map_or_else(|| classify(bytes, algorithm), Ok)?;
        let mut found = Found::new(encoding, algorithm);
        match encoding {
            Encoding::Pem => pem::read(&text::decode(bytes), &mut found),
            Encoding::Jwk => read_jwk(&text::decode(bytes), &mut found),
            Encoding::Cose => read_cose(bytes, &mut found),
            Encoding::Der => found.add(der::read(bytes)),
            Encoding::Raw => found.add(raw::read(bytes, algorithm)),
        }?;
        found.finish()
    })
}

#[cfg(not(feature = "jwk"))]
fn read_jwk(_: &str, _: &mut Found) -> Result<(), Error> {
    Err(Error::FeatureDisabled("jwk"))
}

#[cfg(not(feature = "cose"))]
fn read_cose(_: &[u8], _: &mut Found) -> Result<(), Error> {
    Err(Error::FeatureDisabled("cose"))
}

//! PEM as people save it: any line ending and width, with text or other blocks around the key.

use alloc::string::String;
use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::{Key, der};
use crate::Error;

pub(super) const BEGIN: &str = "-----BEGIN ";

/// The ends of labels, most wanted first, and what to call several of them.
const KINDS: [(&str, &str); 3] =
    [("PRIVATE KEY", "private keys"), ("PUBLIC KEY", "public keys"), ("CERTIFICATE", "certificates")];

pub(super) fn read(text: &str) -> Result<Key, Error> {
    // `parse_many` passes over a last block that has no end.
    let truncated = |blocks| blocks < text.matches(BEGIN).count();
    let blocks = ::pem::parse_many(&*without_headers(text)).map_err(|error| match error {
        _ if truncated(text.matches("-----END ").count()) => Error::TruncatedKeyFile,
        ::pem::PemError::InvalidData(_) | ::pem::PemError::InvalidHeader(_) => Error::MalformedKeyFile(
            "a PEM block has something other than whole base64, such as quotes or a written `\\n`",
        ),
        _ => Error::MalformedKeyFile("the BEGIN and END lines of a PEM block do not match"),
    })?;
    let blocks: Vec<(String, _)> =
        blocks.into_iter().map(|block| (block.tag().into(), Zeroizing::new(block.into_contents()))).collect();
    if truncated(blocks.len()) {
        return Err(Error::TruncatedKeyFile);
    }

    for (kind, several) in KINDS {
        let mut found = blocks.iter().filter_map(|(label, der)| Some((label.strip_suffix(kind)?, der)));
        match (found.next(), found.next()) {
            (None, _) => {}
            (Some(_), Some(_)) => return Err(Error::SeveralKeys(several)),
            (Some(("RSA ", _)), None) => return Err(Error::ForeignKey(Some("RSA"))),
            (Some(("DSA ", _)), None) => return Err(Error::ForeignKey(Some("DSA"))),
            (Some(("EC ", _)), None) => return Err(Error::ForeignKey(Some("ECDSA or ECDH"))),
            (Some(("OPENSSH ", _)), None) => return Err(Error::ForeignKey(Some("OpenSSH"))),
            (Some((_, der)), None) => return der::read(der),
        }
    }
    Err(Error::MalformedKeyFile("none of its PEM blocks is a PRIVATE KEY, a PUBLIC KEY or a CERTIFICATE"))
}

/// The `pem` crate takes all before a blank line for headers. Only foreign keys have any.
fn without_headers(text: &str) -> Zeroizing<String> {
    let is_header = |line: &str| line.is_empty() || line.starts_with("Proc-Type:") || line.starts_with("DEK-Info:");
    // The buffer never grows, so it leaves no copy.
    let mut kept = Zeroizing::new(String::with_capacity(text.len()));
    kept.extend(text.split_inclusive(['\r', '\n']).filter(|line| !is_header(line.trim())));
    kept
}

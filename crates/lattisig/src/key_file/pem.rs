//! PEM as people save it: any line ending and width, with text or other blocks around the key.
//!
//! Only dashes and white space steer this code, and base64 has neither, so a key's text is read in constant time.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use super::encoding::starts_as_der;
use super::file::Rank;
use super::set::Found;
use super::{bundle, der};
use crate::Error;

const BEGIN: &str = "-----BEGIN ";
const DASHES: &str = "-----";
const NO_BLOCK: Error = Error::MalformedKeyFile("no PEM block in it stands free of quotes and other marks");

/// The ends of labels.
const KINDS: [(&str, Rank); 3] =
    [("PRIVATE KEY", Rank::First), ("PUBLIC KEY", Rank::PublicKey), ("CERTIFICATE", Rank::Certificate)];

pub(super) fn read(text: &str, found: &mut Found) -> Result<(), Error> {
    let blocks = places(text, BEGIN).filter_map(|start| block(text, start).transpose());
    let blocks = blocks.collect::<Result<Vec<_>, _>>()?;
    let keys = Vec::from_iter(blocks.iter().filter_map(|(label, base64)| {
        KINDS.into_iter().find_map(|(kind, rank)| Some((rank, contents(label, label.strip_suffix(kind)?, base64))))
    }));
    if keys.is_empty() {
        return Err(blocks.first().map_or(NO_BLOCK, |(label, _)| Error::UnknownPem((*label).into())));
    }

    let certificates = keys.iter().filter(|(rank, _)| *rank == Rank::Certificate);
    let certificates = Vec::from_iter(certificates.map(|(_, bytes)| der::certificate(bytes.as_ref().ok()?)));
    // In a bundle, a certificate that cannot be read may be the subject's.
    let readable: Option<BTreeSet<_>> = certificates.iter().copied().collect();
    let subjects = bundle::subjects(&readable.unwrap_or_default());
    let is_alone = certificates.len() == 1;
    let mut are_subjects = certificates.iter().map(|it| is_alone || it.is_some_and(|it| subjects.contains(&it)));
    for (rank, bytes) in &keys {
        let bytes = bytes.as_ref().map_err(|error| *error);
        let is_authority = *rank == Rank::Certificate && are_subjects.next() != Some(true);
        let rank = if is_authority { Rank::Authority } else { *rank };
        found.add(rank, bytes.and_then(|bytes| der::read(bytes, found.accepted)))?;
    }
    Ok(())
}

/// The label and the base64 of the block at `start`, unless that is only a mention of one.
fn block(text: &str, start: usize) -> Result<Option<(&str, &str)>, Error> {
    let before = text[..start].trim_end_matches([' ', '\t']);
    let starts_line = before.is_empty() || before.ends_with(['\r', '\n']) || before.ends_with(DASHES);
    let rest = &text[start + BEGIN.len()..];
    let (label, rest) = match cut_at_dashes(rest) {
        Some((label, rest)) if !label.contains(['\r', '\n']) => (label, rest),
        None if starts_line && !rest.trim_end().contains(['\r', '\n']) => return Err(Error::TruncatedKeyFile),
        _ => return Ok(None),
    };
    // The base64 of a SEQUENCE starts so.
    if rest.starts_with('\\') || !starts_line && !rest.trim_start().starts_with('M') {
        return Ok(None);
    }
    let (base64, rest) = cut_at_dashes(rest).ok_or(Error::TruncatedKeyFile)?;
    match cut_at_dashes(rest).and_then(|(end, _)| end.strip_prefix("END ")) {
        Some(end) if end == label => Ok(Some((label, base64))),
        Some(_) => Err(Error::MalformedKeyFile("the BEGIN and END lines of a PEM block do not match")),
        None => Err(Error::TruncatedKeyFile),
    }
}

/// The DER of a block whose label starts with `qualifier`.
fn contents(label: &str, qualifier: &str, base64: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let foreign = [("RSA ", "RSA"), ("DSA ", "DSA"), ("EC ", "ECDSA or ECDH"), ("OPENSSH ", "OpenSSH")];
    if let Some((_, name)) = foreign.into_iter().find(|(start, _)| *start == qualifier) {
        return Err(Error::ForeignKey(Some(name)));
    }
    // The buffer never grows, so it leaves no copy.
    let mut bytes = Zeroizing::new(Vec::with_capacity(base64.len()));
    base64.split_whitespace().for_each(|piece| bytes.extend_from_slice(piece.as_bytes()));
    let mut der = Zeroizing::new(alloc::vec![0; bytes.len()]);
    let decoded = Base64::decode(&*bytes, &mut der).map_err(|_| {
        Error::MalformedKeyFile("a PEM block has something other than whole base64, such as quotes or a written `\\n`")
    })?;
    // Some programs put their algorithm's name in the label, and others keep a format of their own under it.
    if !matches!(qualifier, "" | "ENCRYPTED ") && !starts_as_der(decoded) {
        return Err(Error::UnknownPem(label.into()));
    }
    // OpenSSL puts its settings of trust after such a certificate.
    let len = if qualifier == "TRUSTED " { der::first_len(decoded)? } else { decoded.len() };
    der.truncate(len);
    Ok(der)
}

/// Where `mark`, which starts with a dash, is in `text`. `str::find` would skip ahead by the letters that it sees.
fn places(text: &str, mark: &str) -> impl Iterator<Item = usize> {
    text.match_indices('-').map(|(place, _)| place).filter(move |place| text[*place..].starts_with(mark))
}

fn cut_at_dashes(text: &str) -> Option<(&str, &str)> {
    places(text, DASHES).next().map(|place| (&text[..place], &text[place + DASHES.len()..]))
}

//! What the host asks for: three bytes for the set, the operation and the number of calls, then the
//! key, then two fields for each call. A field starts with its length in two little-endian bytes.

use firmware::flash::CHIP;

pub struct Job {
    pub set: u8,
    pub operation: u8,
    /// A seed, an expanded private key, a public key or a pin.
    pub key: &'static [u8],
    calls: u8,
    rest: &'static [u8],
}

impl Job {
    pub fn from_flash() -> Option<Self> {
        let [set, operation, calls, ref rest @ ..] = CHIP;
        let mut rest = &rest[..];
        Some(Self { set, operation, key: field(&mut rest)?, calls, rest })
    }
}

impl Iterator for Job {
    /// A message, with the signature to verify or the randomness to sign with, if any.
    type Item = (&'static [u8], &'static [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        self.calls = self.calls.checked_sub(1)?;
        Some((field(&mut self.rest)?, field(&mut self.rest)?))
    }
}

fn field(bytes: &mut &'static [u8]) -> Option<&'static [u8]> {
    let (&len, rest) = bytes.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u16::from_le_bytes(len).into())?;
    *bytes = rest;
    Some(field)
}

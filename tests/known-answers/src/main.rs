//! Prints, for each set and path, the digest of the first deterministic record of
//! `kats/nist-records.json`. It needs only `core`, which is quick to build for another target.

#![no_std]
#![no_main]

mod paths;
mod system;

use core::fmt::{self, Write};

use hex_literal::hex;
use lattisig_core::{Backend, ParameterSet};
use sha2::{Digest, Sha256};
use system::Stdout;

// What NIST's generator draws for record 0. A set's ξ is the start of `XI`.
const SEED: [u8; 48] =
    hex!("061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1");
const MESSAGE: [u8; 33] = hex!("D81C4D8D734FCBFBEADE3D3F8A039FAA2A2C9957E835AD55B22E75BF57BB556AC8");
const XI: [u8; 96] = hex!(
    "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2DB505D7CFAD1B497499323C8686325E47"
    "92F267AAFA3F87CA60D01CB54F29202A3E784CCB7EBCDCFD45542B7F6AF778742E0F4479175084AA488B3B74340678AA"
);

fn print_all() -> fmt::Result {
    macro_rules! print_each {
        ($($_:ident = $set:ty,)*) => { $(print_set::<$set>()?;)* };
    }
    writeln!(Stdout, "{}", Backend::detect())?;
    lattisig_core::with_all_sets!(print_each);
    Ok(())
}

fn print_set<P: ParameterSet>() -> fmt::Result {
    let xi = &XI[..P::SEED_LEN];
    let print = |path: &'static str| move |parts: [&[u8]; 3]| print_record(P::NAME, path, parts);
    paths::plain::<P, _>(xi, &MESSAGE, print("plain"))?;
    paths::prepared::<P, _>(xi, &MESSAGE, print("prepared"))?;
    paths::in_low_memory::<P, _>(xi, &MESSAGE, print("low-memory"))
}

#[inline(never)]
fn print_record(set: &str, path: &str, [public, private, signature]: [&[u8]; 3]) -> fmt::Result {
    let mut record = Hashing(Sha256::new());
    let (mlen, smlen) = (MESSAGE.len(), signature.len() + MESSAGE.len());
    let [seed, msg, pk, sk, sig] = [&SEED, &MESSAGE[..], public, private, signature].map(Hex);
    writeln!(record, "count = 0\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\nsk = {sk}")?;
    writeln!(record, "smlen = {smlen}\nsm = {sig}{msg}")?;
    writeln!(Stdout, "{set} {path} {}", Hex(&record.0.finalize()))
}

struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02X}"))
    }
}

struct Hashing(Sha256);

impl Write for Hashing {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

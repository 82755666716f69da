//! Makes a key, signs a file, verifies it, and shows that one changed byte is refused.
//!
//! `cargo run --release --example sign_file -- FILE`

use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

use lattisig::{Backend, MlDsa65, ParameterSet, SigningKey};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else {
        eprintln!("usage: sign_file FILE");
        return ExitCode::from(2);
    };
    demonstrate(Path::new(path)).map_or_else(
        |error| {
            eprintln!("{path:?}: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn demonstrate(path: &Path) -> Result<(), Box<dyn Error>> {
    let mut file = File::open(path)?;
    println!("backend:   {}", Backend::detect());

    let key = SigningKey::<MlDsa65>::generate()?;
    let public = key.verifying_key();
    println!("key:       {}, public key of {} bytes", MlDsa65::NAME, public.as_bytes().len());

    // The file streams by once, in constant memory, into the signer's hasher and two of the
    // verifier's. The last gets a changed first byte, or an added one if the file is empty.
    let (mut to_sign, mut to_verify, mut changed) = (key.hasher(), public.hasher(), public.hasher());
    let mut piece = Vec::new();
    let mut len = 0;
    while file.by_ref().take(1 << 16).read_to_end(&mut piece)? > 0 {
        to_sign.update(&piece);
        to_verify.update(&piece);
        piece[0] ^= u8::from(len == 0);
        changed.update(&piece);
        len += piece.len() as u64;
        piece.clear();
    }
    if len == 0 {
        changed.update(&[1]);
    }

    let signature = key.sign_message(&to_sign.finish())?;
    println!("signed:    {len} bytes, signature of {} bytes", signature.as_bytes().len());

    public.verify_message(&to_verify.finish(), &signature)?;
    println!("verified:  ok");

    match public.verify_message(&changed.finish(), &signature) {
        Err(reason) => println!("one byte changed: refused ({reason})"),
        Ok(()) => return Err(io::Error::other("a changed file was accepted").into()),
    }
    Ok(())
}

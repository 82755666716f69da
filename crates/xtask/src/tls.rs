//! `cargo xtask tls`: the manual's handshake, those with OpenSSL, and its verdict on the example CA's chain.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::openssl::find_openssl;
use crate::toolchain::Artifacts;

pub const MANIFEST: &str = "tests/tls/Cargo.toml";

#[derive(clap::Args)]
pub struct Args {
    /// Instead, time handshakes beside rustls's own ML-DSA. Its aws-lc-rs takes minutes to build
    #[arg(long)]
    race: bool,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    if args.race {
        return Ok(cmd!(sh, "cargo run --release --manifest-path {MANIFEST} --features aws-lc").run()?);
    }
    // With the profile and features of `cargo test --workspace`, so that the two share one build.
    let built = Artifacts::of(cmd!(sh, "cargo build --workspace --profile test --bin lattisig --example ca"))?;
    let test = cmd!(sh, "cargo test --manifest-path {MANIFEST} --target-dir target");
    test.env("LATTISIG_COMMAND", built.program("lattisig")?).run()?;
    certificate_authority(sh, &built)
}

fn certificate_authority(sh: &Shell, built: &Artifacts) -> Result<()> {
    let (ca, lattisig) = (built.program("ca")?, built.program("lattisig")?);
    let openssl = find_openssl(sh)?;
    let scratch = sh.create_temp_dir()?;
    let _scratch = sh.push_dir(scratch.path());

    sh.write_file("empty", "")?;
    cmd!(sh, "{openssl} req -config empty -newkey ML-DSA-65 -noenc -keyout key.pem -subj /CN=any -out request.pem")
        .run()?;
    cmd!(sh, "{lattisig} request --key key.pem --host www.example.com --out ours.pem").run()?;
    cmd!(sh, "{ca} www.example.com ours.pem").read()?;
    let chain = cmd!(sh, "{ca} www.example.com request.pem").read()?;
    sh.write_file("chain.pem", &chain)?;
    sh.write_file("root.pem", &chain[chain.rfind("-----BEGIN").context("the CA printed no certificate")?..])?;

    let checks = ["-x509_strict", "-check_ss_sig", "-purpose", "sslserver", "-verify_hostname", "www.example.com"];
    cmd!(sh, "{openssl} verify {checks...} -trusted root.pem -untrusted chain.pem chain.pem").run()?;
    let certified = cmd!(sh, "{openssl} x509 -in chain.pem -noout -pubkey").read()?;
    ensure!(certified == cmd!(sh, "{openssl} pkey -in key.pem -pubout").read()?, "the CA certified another key");
    Ok(())
}

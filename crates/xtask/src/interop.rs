//! `cargo xtask interop`: the tests of `benches/race`, which need a C compiler for the peers.

use xshell::{Shell, cmd};

use crate::race::MANIFEST;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(sh: &Shell, _: &Args) -> anyhow::Result<()> {
    // In the race's profile, so that the two share one build of the peers.
    Ok(cmd!(sh, "cargo test --release --manifest-path {MANIFEST} --test '*'").run()?)
}

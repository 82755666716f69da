//! Not written yet.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &xshell::Shell, _: &Args) -> anyhow::Result<()> {
    anyhow::bail!("not written yet")
}

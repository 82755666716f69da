//! `cargo xtask compatibility`: each release's list of its public API must be part of today's.

mod listing;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::toolchain;

/// Names the releases, one commit to a line. Beside it, a folder for each holds its lists.
const RELEASES: &str = "api/releases.txt";
/// The lines that were given up on purpose. The changelog has the upgrade step for each.
const BREAKS: &str = "api/breaks.txt";

#[derive(clap::Args)]
pub struct Args {
    /// First write the releases' lists again, from their commits
    #[arg(long)]
    record: bool,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let releases = sh.read_file(RELEASES)?;
    let releases: Vec<_> = releases.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    ensure!(!releases.is_empty(), "{RELEASES} names no release");
    if args.record {
        releases.iter().try_for_each(|release| record(sh, release))?;
    }

    let today = listing::of_workspace(sh)?;
    let breaks = sh.read_file(BREAKS)?;
    let mut lost = 0;
    for release in releases {
        let files = sh.read_dir(folder(release)).unwrap_or_default();
        ensure!(!files.is_empty(), "{release} has no lists: run `cargo xtask compatibility --record`");
        for file in files {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            let today = today.get(&*name).with_context(|| format!("{release} has {name}, which is gone"))?;
            let released = sh.read_file(&file)?;
            let is_lost = |line: &&str| !listing::keeps(today, line) && !breaks.lines().any(|known| known == *line);
            let missing: Vec<_> = released.lines().filter(is_lost).collect();
            println!("{release}, {name}: {} of {} lines lost", missing.len(), released.lines().count());
            missing.iter().for_each(|line| println!("  - {line}"));
            lost += missing.len();
        }
    }
    ensure!(lost == 0, "a program written against a release may no longer build: see docs/compatibility.md");
    Ok(())
}

fn folder(release: &str) -> PathBuf {
    toolchain::root().join(Path::new(RELEASES).with_file_name(release))
}

/// Only this needs the release's commit, so a shallow checkout can run the check.
fn record(sh: &Shell, release: &str) -> Result<()> {
    let sources = sh.create_temp_dir()?;
    let archive = sources.path().join("sources.tar");
    let export = cmd!(sh, "git archive --output {archive} {release}");
    export.run().with_context(|| format!("this checkout needs the commit {release}: try `git fetch --unshallow`"))?;
    let _sources = sh.push_dir(sources.path());
    // With the commit's dates, Cargo would take an earlier build for current.
    cmd!(sh, "tar -xmf {archive}").run()?;
    for (name, lines) in listing::of_workspace(sh)? {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        sh.write_file(folder(release).join(format!("{name}.txt")), text)?;
    }
    Ok(())
}

//! `cargo xtask package`: builds the programs of `tests/consumer` as a user would, outside the checkout.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace::Workspace;
use crate::{archives, toolchain};

const PROGRAMS: [&str; 3] = ["ml_dsa", "others", "tls"];
/// Parts of the names of symbols that ML-DSA has no use for.
const FOREIGN_CODE: [&str; 6] =
    ["aes::", "ctr::", "schemes::draft2023", "schemes::round2", "schemes::round3", "schemes::skcn"];

#[derive(clap::Args)]
pub struct Args {}

pub fn run(sh: &Shell, _: &Args) -> Result<()> {
    let outside = sh.create_temp_dir()?;
    let outside = outside.path();
    archives::unpack(sh, &Workspace::read(sh)?, &outside.join("archives"))?;

    let _outside = sh.push_dir(outside);
    let _target = sh.push_env("CARGO_TARGET_DIR", outside.join("target"));
    from_archives(sh)?;
    links_only_what_it_uses(sh)?;
    compiles_no_algorithm_itself(sh)?;
    from_git(sh)
}

fn from_archives(sh: &Shell) -> Result<()> {
    let _folder = sh.push_dir("archives");
    run_consumer(sh, "version = '*'")
}

/// Commits the working tree to a repository of its own, since the checkout may be shallow or dirty.
fn from_git(sh: &Shell) -> Result<()> {
    let (root, repository) = (toolchain::root(), sh.current_dir().join("lattisig.git"));
    cmd!(sh, "git init --quiet --bare {repository}").run()?;
    let git = || cmd!(sh, "git --git-dir {repository} --work-tree {root}");
    git().args(["add", "--all"]).run()?;
    let settings = ["-c", "user.name=xtask", "-c", "user.email=xtask@example.invalid", "-c", "commit.gpgsign=false"];
    git().args(settings).args(["commit", "--quiet", "--message=snapshot"]).run()?;
    run_consumer(sh, &format!("git = 'file://{}'", repository.display()))
}

/// Runs the programs, with our crates taken from `source`.
fn run_consumer(sh: &Shell, source: &str) -> Result<()> {
    let programs = PROGRAMS.map(|name| format!("{{ name = '{name}', path = '{name}.rs' }}")).join(", ");
    let manifest = format!(
        "package = {{ name = 'consumer', edition = '2024' }}
bin = [{programs}]
dependencies.lattisig = {{ {source} }}
dependencies.lattisig-rustls = {{ {source} }}
dependencies.rustls = {{ version = '0.23', default-features = false }}
dependencies.rustls-graviola = '0.4'
profile.dev.debug = false
workspace = {{}}
"
    );
    sh.write_file("consumer/Cargo.toml", manifest)?;
    let _folder = sh.push_dir("consumer");
    for file in sh.read_dir(toolchain::root().join("tests/consumer"))? {
        sh.copy_file(file, ".")?;
    }
    Ok(PROGRAMS.iter().try_for_each(|name| cmd!(sh, "cargo run --bin {name}").run())?)
}

/// The builds are not optimised, so no function has lost its symbol by being inlined.
fn links_only_what_it_uses(sh: &Shell) -> Result<()> {
    let ml_dsa = cmd!(sh, "nm --demangle target/debug/ml_dsa").read()?;
    let control = cmd!(sh, "nm --demangle target/debug/others").read()?;
    for name in FOREIGN_CODE {
        let found: Vec<_> = ml_dsa.lines().filter(|symbol| symbol.contains(name)).collect();
        ensure!(found.is_empty(), "a program that uses only ML-DSA links\n{}", found.join("\n"));
        let in_control = control.lines().filter(|symbol| symbol.contains(name)).count();
        ensure!(in_control > 0, "the control has no symbol with `{name}` either, so this check sees nothing");
        println!("{name}: no symbol with ML-DSA alone, {in_control} in the control");
    }
    Ok(())
}

/// Whatever `lattisig` compiles, every user pays for, even one who names a single set.
fn compiles_no_algorithm_itself(sh: &Shell) -> Result<()> {
    let archives = sh.push_dir("archives");
    cmd!(sh, "cargo build --package lattisig --all-features").run()?;
    drop(archives);
    let count = |file: &str| {
        let symbols = cmd!(sh, "nm --demangle --defined-only {file}").ignore_stderr().read()?;
        anyhow::Ok(symbols.lines().filter(|symbol| symbol.contains("lattisig_core::algorithms::")).count())
    };
    ensure!(count("target/debug/ml_dsa")? > 0, "the control has no algorithm either, so this check sees nothing");
    let found = count("target/debug/liblattisig.rlib")?;
    ensure!(found == 0, "lattisig compiles {found} functions of the algorithms: see `Algorithm::ALL`");
    Ok(())
}

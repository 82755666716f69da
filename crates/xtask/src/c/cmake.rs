//! The CMake build, by the manual's commands, and what it installs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{CRATE, check_names, in_manual};
use crate::firmware::qemu::{Board, MICROBIT};
use crate::toolchain;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SONAME: &str = concat!("liblattisig_c.so.", env!("CARGO_PKG_VERSION_MAJOR"));

pub fn run(sh: &Shell) -> Result<()> {
    // Each CMake folder would otherwise compile the core again.
    let _shared = sh.push_env("CARGO_BUILD_BUILD_DIR", toolchain::root().join("target"));
    let prefix = toolchain::root().join("target/installed");
    for (shared, needed) in [("-DBUILD_SHARED_LIBS=OFF", &[][..]), ("-DBUILD_SHARED_LIBS=ON", &[SONAME])] {
        sh.remove_path(&prefix)?;
        sh.remove_path("target/cmake/CMakeCache.txt")?;
        let commands = in_manual(sh, "cmake --install")?.replace("-DBUILD_SHARED_LIBS=ON", shared);
        cmd!(sh, "sh -exc {commands}").quiet().run()?;

        through_pkg_config(sh, &prefix, needed)?;
        let installed = [&format!("-DCMAKE_PREFIX_PATH={}", prefix.display()), &*format!("-DVERSION={VERSION}")];
        through_cmake(sh, &installed, needed)?;
        through_cmake(sh, &["-DFROM_SOURCE=ON", shared], needed)?;
        println!("{shared}: hello.c ran through pkg-config, find_package and add_subdirectory");
    }
    Ok(())
}

fn through_pkg_config(sh: &Shell, prefix: &Path, needed: &[&str]) -> Result<()> {
    // The folder's name differs between systems.
    let libraries = prefix.join(if prefix.join("lib64").exists() { "lib64" } else { "lib" });
    let _path = sh.push_env("PKG_CONFIG_LIBDIR", libraries.join("pkgconfig"));
    cmd!(sh, "pkg-config --exact-version={VERSION} lattisig").run()?;
    let linkage = needed.is_empty().then_some("--static");
    let flags = cmd!(sh, "pkg-config --cflags --libs {linkage...} lattisig").read()?;
    let (flags, hello) = (flags.split_whitespace(), prefix.join("hello"));
    cmd!(sh, "cc examples/c/hello.c {flags...} -Wl,-rpath,{libraries} -o {hello}").run()?;
    check_hello(sh, &hello, needed)
}

fn through_cmake(sh: &Shell, options: &[&str], needed: &[&str]) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let folder = folder.path();
    cmd!(sh, "cmake -S {CRATE}/tests/cmake -B {folder} {options...}").ignore_stdout().run()?;
    cmd!(sh, "cmake --build {folder}").run()?;
    check_hello(sh, &folder.join("hello"), needed)
}

/// The linker copies a shared library's SONAME into the program, and the loader must then find a file of that name.
fn check_hello(sh: &Shell, hello: &Path, needed: &[&str]) -> Result<()> {
    check_names(sh, hello, "NEEDED", needed)?;
    Ok(sh.cmd(hello).env_remove("LD_LIBRARY_PATH").run()?)
}

/// Builds the archive for an Arm `board`, with `features` between commas.
pub fn bare_metal_archive(sh: &Shell, board: Board, features: &str) -> Result<PathBuf> {
    let folder = format!("target/c/{}-{}", board.target, features.replace(',', "-"));
    // It remembers which cargo it found.
    sh.remove_path(format!("{folder}/CMakeCache.txt"))?;
    let commands = in_manual(sh, "-DLATTISIG_TARGET")?
        .replace(MICROBIT.target, board.target)
        .replace("ml-dsa-65", features)
        .replace("target/bare-metal", &folder);

    // CMake must find the cargo that can build for this target.
    let cargo = Command::from(toolchain::cargo_for(sh, "rustc", board.target)?);
    let mut cmake = cmd!(sh, "sh -exc {commands}").quiet();
    for (name, value) in cargo.get_envs() {
        cmake = if let Some(value) = value { cmake.env(name, value) } else { cmake.env_remove(name) };
    }
    let from_source = cargo.get_args().find_map(|argument| argument.to_str()?.strip_prefix("-Zbuild-std="));
    cmake.envs(from_source.map(|crates| ("CARGO_UNSTABLE_BUILD_STD", crates))).run()?;
    Ok(toolchain::root().join(folder).join("liblattisig_c.a"))
}

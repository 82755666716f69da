//! `cargo xtask`: every check that is more than `cargo test`.

mod aarch64;
mod archives;
mod c;
mod check;
mod constant_time;
mod cross;
mod firmware;
mod fuzz;
mod instructions;
mod interop;
mod model;
mod openssl;
mod package;
mod parallel;
mod race;
mod tls;
mod toolchain;
mod wasm;
mod workspace;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Formatting, lints, docs, every feature set, and the oldest supported Rust
    Check(check::Args),
    /// Build a program outside the checkout against the packaged crates and a git URL
    Package(package::Args),
    /// Time us beside the fastest other crates
    Race(race::Args),
    /// Hold instruction counts, under callgrind or QEMU, to their budgets
    Instructions(instructions::Args),
    /// Compare the ARM kernels with the portable ones in llvm-mca
    Model(model::Args),
    /// Exchange keys and signatures with other crates
    Interop(interop::Args),
    /// Exchange keys, signatures and certificates with OpenSSL
    Openssl(openssl::Args),
    /// Shake hands with OpenSSL through rustls, and show it the chain of the example CA
    Tls(tls::Args),
    /// Run on emulated microcontrollers, and measure stack, instructions and flash
    Firmware(firmware::Args),
    /// Build and run C programs and a C bootloader against lattisig-c
    C(c::Args),
    /// Look for secret branches, addresses and divisions in the compiled code, and for secrets left in memory
    ConstantTime(constant_time::Args),
    /// Run the fuzz targets
    Fuzz(fuzz::Args),
    /// Run the known answers and the core's tests on other platforms
    Cross(cross::Args),
    /// Run the WebAssembly example under Node.js
    Wasm(wasm::Args),
}

fn main() -> Result<()> {
    let task = Task::parse();
    parallel::limit_threads()?;
    let sh = Shell::new()?;
    sh.change_dir(toolchain::root());
    match task {
        Task::Check(args) => check::run(&sh, &args),
        Task::Package(args) => package::run(&sh, &args),
        Task::Race(args) => race::run(&sh, &args),
        Task::Instructions(args) => instructions::run(&sh, &args),
        Task::Model(args) => model::run(&sh, &args),
        Task::Interop(args) => interop::run(&sh, &args),
        Task::Openssl(args) => openssl::run(&sh, &args),
        Task::Tls(args) => tls::run(&sh, &args),
        Task::Firmware(args) => firmware::run(&sh, &args),
        Task::C(args) => c::run(&sh, &args),
        Task::ConstantTime(args) => constant_time::run(&sh, &args),
        Task::Fuzz(args) => fuzz::run(&sh, &args),
        Task::Cross(args) => cross::run(&sh, &args),
        Task::Wasm(args) => wasm::run(&sh, &args),
    }
}

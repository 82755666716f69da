//! Gives the linker the memory of the target's board, and takes the bootloader out of the manual.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let target = env::var("TARGET").unwrap();
    let (flash, flash_len, ram, ram_len) = match target.as_str() {
        "thumbv6m-none-eabi" => ("0", "256K", "0x20000000", "16K"),
        "thumbv7em-none-eabihf" => ("0", "1M", "0x20000000", "256K"),
        "thumbv8m.base-none-eabi" | "thumbv8m.main-none-eabihf" => ("0x10000000", "1M", "0x38000000", "256K"),
        "riscv32imac-unknown-none-elf" => ("0x80000000", "1M", "0x80100000", "256K"),
        _ => panic!("there is no board for {target}; build this crate with `cargo xtask firmware`"),
    };
    let memory = format!(
        "MEMORY {{
            FLASH : ORIGIN = {flash}, LENGTH = {flash_len}
            RAM : ORIGIN = {ram}, LENGTH = {ram_len}
        }}\n"
    );
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    fs::write(out.join("link.x"), memory + include_str!("sections.x")).unwrap();
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg-bins=-Tlink.x");

    // The device's firmware is a flat image that runs from the bootloader's slot.
    println!("cargo::rustc-link-arg-bin=device=--defsym=_in_slot=1");
    println!("cargo::rustc-link-arg-bin=device=--oformat=binary");
    // The glitcher lies clear of the bootloader that it runs, and of that one's keys and slot.
    println!("cargo::rustc-link-arg-bin=glitcher=--defsym=_code=0x80000");
    println!("cargo::rerun-if-changed=sections.x");

    fs::write(out.join("manual_boot.rs"), manual_bootloader()).unwrap();
}

/// The manual's function `boot`, with the imports above it. `UNGATED` makes it the control of the sweep.
fn manual_bootloader() -> String {
    const MANUAL: &str = "../../docs/embedded.md";
    println!("cargo::rerun-if-changed={MANUAL}");
    println!("cargo::rerun-if-env-changed=UNGATED");
    let manual = fs::read_to_string(MANUAL).unwrap();
    let block = manual.split("```rust").find(|block| block.contains("fn boot(")).expect("the manual has a bootloader");
    let code = &block[..block.find("\n}").expect("the function ends") + 2];
    if env::var_os("UNGATED").is_some() { code.replace("verdict.gate", "core::convert::identity") } else { code.into() }
}

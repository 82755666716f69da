//! Lays out `replay` for the emulated boards. Its tape and traces need more memory than the images
//! of the `firmware` crate have.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").unwrap() != "none" {
        return;
    }
    let (code, ram) = match env::var("CARGO_CFG_TARGET_ARCH").unwrap().as_str() {
        "arm" => ("0", "0x21000000"),
        _ => ("0x80000000", "0x81000000"),
    };
    // QEMU loads the statics where they belong, so start-up need not.
    let script = format!(
        "ENTRY(_start)
        _stack_top = {ram} + 16M;
        SECTIONS {{
            .text {code} : {{ KEEP(*(.start)) *(.text .text.*) }}
            .rodata : {{ *(.rodata .rodata.* .srodata .srodata.*) }}
            . = {ram};
            .data : {{ *(.data .data.* .sdata .sdata.*) }}
            .bss : {{ *(.bss .bss.* .sbss .sbss.*) }}
            /DISCARD/ : {{ *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.* .eh_frame) }}
        }}
        ASSERT(ADDR(.bss) + SIZEOF(.bss) + 2M <= _stack_top, \"the statics leave too little stack\")"
    );
    let path = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("replay.x");
    fs::write(&path, script).unwrap();
    println!("cargo::rustc-link-arg-bins=-T{}", path.display());
}

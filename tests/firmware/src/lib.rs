//! What the images need of the emulated boards: start-up, flash, and a line to the host.
//!
//! An image defines `extern "C" fn main() -> !` under that symbol name, and links with `-Tlink.x`.

#![no_std]

#[cfg_attr(target_arch = "arm", path = "cpu/cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "cpu/riscv.rs")]
pub mod cpu;
pub mod flash;
pub mod host;
pub mod loader;

/// The exit status after a panic.
const PANICKED: i32 = 101;
/// The exit status after a CPU fault.
const FAULTED: i32 = 102;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    host::exit(PANICKED)
}

extern "C" fn fault() -> ! {
    host::exit(FAULTED)
}

//! The control of `cargo xtask firmware --faults`: `boot.rs` with no verdict. Do not copy it.

#![no_std]
#![no_main]

use firmware::flash::{CHIP, Chip, FUSES};
use firmware::{cpu, host, loader};
use lattisig_core::MlDsa65;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let image = &CHIP[loader::IMAGE as usize..];
    if loader::check::<MlDsa65>(&mut Chip(&CHIP), image, &FUSES).is_ok() {
        // SAFETY: the sweep only looks whether it gets here.
        unsafe { cpu::start(image.as_ptr() as usize) }
    }
    host::send(b"boot: refused\n");
    host::exit(1)
}

//! The control of `cargo xtask firmware --faults`: `boot.rs` with no verdict. Do not copy it.

#![no_std]
#![no_main]

use firmware::flash::{CHIP, Chip, FUSES, Slot};
use firmware::{cpu, host, loader};
use lattisig_core::MlDsa65;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: this is the only one, and the bootloader lies below it.
    let (mut chip, mut slot) = (Chip(&CHIP), unsafe { Slot::new() });
    let scratch = &mut [0; loader::scratch_len::<MlDsa65>()];
    if loader::load(&mut chip, &mut slot, scratch).is_ok()
        && loader::check::<MlDsa65, _>(&mut chip, slot.as_ref(), &FUSES, scratch).is_ok()
    {
        // SAFETY: the sweep only looks whether it gets here.
        unsafe { cpu::start(slot.as_ref().as_ptr() as usize) }
    }
    host::send(b"boot: refused\n");
    host::exit(1)
}

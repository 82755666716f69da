//! The bootloader of `docs/embedded.md`, word for word, for `cargo xtask firmware --faults`. What a skip can fall
//! into depends on what follows a refusal, so the variable `ENDING` chooses that at build time.

#![no_std]
#![no_main]

use core::arch::asm;

use firmware::cpu;
use firmware::flash::CHIP;
use firmware::loader::{IMAGE, KEY, SIGNATURE};
use lattisig_core::ParameterSet;

include!(concat!(env!("OUT_DIR"), "/manual_boot.rs"));

/// Stands in for AIRCR, which the glitcher's guest may not write. A reset takes some cycles to start, so the CPU
/// runs on in either case.
const RESET_REQUEST: *mut u32 = 0x2000_0000 as _;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // This bootloader is for a device that has everything in its own flash.
    let (header, body) = CHIP.split_at(IMAGE as usize);
    let len = u32::from_le_bytes([header[0], header[1], header[2], header[3]]) as usize;
    let public_key = &header[KEY as usize..][..MlDsa65::PUBLIC_KEY_LEN];
    let signature = &header[SIGNATURE as usize..][..MlDsa65::SIGNATURE_LEN];
    // SAFETY: the sweep only looks whether it gets here.
    boot(public_key, &body[..len.min(body.len())], signature, |image| unsafe { cpu::start(image) });

    match option_env!("ENDING") {
        Some("panic") => panic!(),
        // SAFETY: the stack never grows down to that word.
        Some("reset") => unsafe {
            asm!("dsb");
            RESET_REQUEST.write_volatile(0x05fa_0004);
            asm!("dsb");
        },
        _ => {}
    }
    #[expect(clippy::empty_loop)]
    loop {}
}

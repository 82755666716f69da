//! Runs a bootloader on the Cortex-M4, and skips one of its instructions at a time, for
//! `cargo xtask firmware --faults`.
//!
//! The host sends little-endian words: the bootloader's entry and slot, how many instructions make a hang, and
//! the number of skips. For each skip it sends how far to go on from the last one, and gets back the
//! address skipped and how that run ended. Last comes the end of the run with no skip.

#![no_std]
#![no_main]

mod guest;

use firmware::host;
use guest::Guest;
use lattisig_core::low_memory::Verdict;

fn receive() -> u32 {
    let mut bytes = [0; 4];
    host::receive(&mut bytes);
    u32::from_le_bytes(bytes)
}

/// Sends the exception that ended the run, and where.
fn finish(guest: &mut Guest, patience: u32) {
    let exception = guest.run_until_halted(patience);
    host::send(&exception.to_le_bytes());
    host::send(&guest.address().unwrap_or(u32::MAX).to_le_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let (entry, slot, patience, skips) = (receive(), receive(), receive(), receive());
    // The worst that an earlier boot could have left in the registers and the stack.
    let mut guest = Guest::new(entry, slot as _, Verdict::ACCEPTED_BITS);
    for _ in 0..skips {
        guest.run(receive());
        let before = guest.save();
        host::send(&guest.skip().unwrap_or(u32::MAX).to_le_bytes());
        finish(&mut guest, patience);
        guest.restore(&before);
    }
    finish(&mut guest, patience);
    host::exit(0)
}

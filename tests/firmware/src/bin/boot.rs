//! A bootloader for the micro:bit. It starts the image from external flash only if the vendor signed it.
//! `../loader.rs` has the rules, and `docs/embedded.md` says how far it withstands a glitch.

#![no_std]
#![no_main]

use firmware::flash::{CHIP, Chip, FUSES, Slot};
use firmware::{cpu, host, loader};
use lattisig_core::MlDsa65;
use lattisig_core::low_memory::Verdict;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: this is the only one, and the bootloader lies below it.
    let (mut chip, mut slot) = (Chip(&CHIP), unsafe { Slot::new() });
    // Once, and before the verdict, so that both of its runs see the same image.
    if loader::load(&mut chip, &mut slot).is_ok() {
        let verdict = Verdict::of(|| loader::check::<MlDsa65>(&mut chip, slot.as_ref(), &FUSES));
        if verdict.is_accepted() {
            host::send(b"boot: starting\n");
            // A glitch can get past the test above, but then this gives no address.
            let image = verdict.gate(slot.as_ref().as_ptr() as usize);
            // SAFETY: the vendor signs only images that were linked for this slot.
            unsafe { cpu::start(image) }
        }
    }
    host::send(b"boot: refused\n");
    host::exit(1)
}

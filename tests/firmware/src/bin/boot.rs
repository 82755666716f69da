//! A bootloader for the micro:bit. It starts the image from external flash only if the vendor signed it.
//! `../loader.rs` has the rules, and `docs/embedded.md` says how far it withstands a glitch.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use firmware::flash::{CHIP, Chip, FUSES, Slot};
use firmware::{cpu, host, loader};
use lattisig_core::MlDsa65;
use lattisig_core::low_memory::Verdict;

const SCRATCH_LEN: usize = loader::scratch_len::<MlDsa65>();

#[unsafe(link_section = ".below_stack")]
static mut SCRATCH: MaybeUninit<[u8; SCRATCH_LEN]> = MaybeUninit::uninit();

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: this is the only one, and the bootloader lies below it.
    let (mut chip, mut slot) = (Chip(&CHIP), unsafe { Slot::new() });
    // SAFETY: `main` runs once, and nothing else names it.
    #[expect(clippy::deref_addrof, reason = "a plain `&mut` of a static is linted too")]
    let scratch = unsafe { &mut *(&raw mut SCRATCH) }.write([0; SCRATCH_LEN]);
    // Once, and before the verdict, so that both of its runs see the same image.
    if loader::load(&mut chip, &mut slot, scratch).is_ok() {
        let verdict = Verdict::of(|| loader::check::<MlDsa65, SCRATCH_LEN>(&mut chip, slot.as_ref(), &FUSES, scratch));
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

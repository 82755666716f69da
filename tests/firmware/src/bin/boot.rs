//! A bootloader for the micro:bit. It starts the image in its slot only if the vendor signed it, even if
//! a glitch skips one of its instructions.
//!
//! The slot starts with a header: the image's length, in four little-endian bytes, and its
//! signature. The image follows at [`HEADER_LEN`]. The key and the signature never leave flash.

#![no_std]
#![no_main]

use firmware::flash::{PUBLIC_KEY_PAGE, SLOT};
use firmware::{cpu, host};
use lattisig_core::low_memory::{Verdict, VerifyingKeyRef};
use lattisig_core::{Error, MlDsa65, ParameterSet};

const HEADER_LEN: usize = 4096;

/// Keeps anything else that the vendor's key signs from passing as an image.
const CONTEXT: &[u8] = b"boot image";

fn check_slot() -> Result<(), Error> {
    let len = u32::from_le_bytes([SLOT[0], SLOT[1], SLOT[2], SLOT[3]]);
    let signature = &SLOT[4..][..MlDsa65::SIGNATURE_LEN];
    let image = SLOT[HEADER_LEN..].get(..len as usize).ok_or(Error::InvalidSignature)?;

    let key = VerifyingKeyRef::<MlDsa65>::from_bytes(&PUBLIC_KEY_PAGE[..MlDsa65::PUBLIC_KEY_LEN])?;
    let mut hasher = key.hasher_with_context(CONTEXT)?;
    // A page at a time, which leaves room to feed a watchdog.
    for page in image.chunks(1024) {
        hasher.update(page);
    }
    key.verify(&hasher.finish(), signature)
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let verdict = Verdict::of(check_slot);
    if verdict.is_accepted() {
        host::send(b"boot: starting\n");
        // A glitch can get past the test above, but then this gives no address.
        let image = verdict.gate(SLOT[HEADER_LEN..].as_ptr() as usize);
        // SAFETY: the vendor signs only images that were linked for this slot.
        unsafe { cpu::start(image) }
    }
    host::send(b"boot: refused\n");
    host::exit(1)
}

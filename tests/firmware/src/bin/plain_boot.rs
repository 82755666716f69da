//! The control of `cargo xtask firmware --faults`: `boot.rs` with the plain verifier. Do not copy it.

#![no_std]
#![no_main]

use firmware::flash::{PUBLIC_KEY_PAGE, SLOT};
use firmware::{cpu, host};
use lattisig_core::low_memory::VerifyingKeyRef;
use lattisig_core::{Message, MlDsa65, ParameterSet};

fn authentic_image() -> Option<&'static [u8]> {
    let (header, body) = SLOT.split_at(4096);
    let (&len, signature) = header.split_first_chunk()?;
    let image = body.get(..u32::from_le_bytes(len) as usize)?;
    let key = VerifyingKeyRef::<MlDsa65>::from_bytes(&PUBLIC_KEY_PAGE[..MlDsa65::PUBLIC_KEY_LEN]).ok()?;
    key.verify(&Message::with_context(image, b"boot image").ok()?, &signature[..MlDsa65::SIGNATURE_LEN]).ok()?;
    Some(image)
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let Some(image) = authentic_image() else {
        host::send(b"boot: refused\n");
        host::exit(1)
    };
    // SAFETY: the vendor signs only images that were linked for this slot.
    unsafe { cpu::start(image.as_ptr() as usize) }
}

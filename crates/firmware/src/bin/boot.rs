//! A bootloader for the micro:bit. It starts the image in its slot only if the vendor signed it.
//!
//! The slot starts with a header: the image's length, in four little-endian bytes, and its
//! signature. The image follows at [`HEADER_LEN`]. The key and the signature never leave flash.

#![no_std]
#![no_main]

use firmware::flash::{PUBLIC_KEY_PAGE, SLOT};
use firmware::{cpu, host};
use lattisig_core::low_memory::VerifyingKeyRef;
use lattisig_core::{MlDsa65, ParameterSet};

const HEADER_LEN: usize = 4096;

/// Keeps anything else that the vendor's key signs from passing as an image.
const CONTEXT: &[u8] = b"boot image";

fn authentic_image() -> Option<&'static [u8]> {
    let (header, body) = SLOT.split_at(HEADER_LEN);
    let (&len, rest) = header.split_first_chunk()?;
    let signature = rest.get(..MlDsa65::SIGNATURE_LEN)?;
    let image = body.get(..u32::from_le_bytes(len) as usize)?;

    let key = VerifyingKeyRef::<MlDsa65>::from_bytes(&PUBLIC_KEY_PAGE[..MlDsa65::PUBLIC_KEY_LEN]).ok()?;
    let mut hasher = key.hasher_with_context(CONTEXT).ok()?;
    // A page at a time, which leaves room to feed a watchdog.
    for page in image.chunks(1024) {
        hasher.update(page);
    }
    key.verify(&hasher.finish(), signature).ok()?;
    Some(image)
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let Some(image) = authentic_image() else {
        host::send(b"boot: refused\n");
        host::exit(1)
    };
    host::send(b"boot: starting\n");
    // SAFETY: the vendor signs only images that were linked for this slot.
    unsafe { cpu::start(image) }
}

//! The part of the bootloader that is the same on any board: it loads an image from external flash, and checks it.
//!
//! Nothing that the chip says is trusted, and it may answer each read differently. So the image is checked where it
//! will run, the signature is copied to RAM, and the key counts only if its hash is the one in the fuses.

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use lattisig_core::low_memory::PinnedKey;
use lattisig_core::{ByteArray, Error, Message, MlDsa};

/// Where the chip has the image's length, in four little-endian bytes.
pub const LENGTH: u32 = 0;
/// Where it has the image's signature.
pub const SIGNATURE: u32 = 4;
/// Where it has the vendor's public key.
pub const KEY: u32 = 5 * 1024;
/// Where it has the image, whose last four bytes are its version.
pub const IMAGE: u32 = 8 * 1024;

/// What the slot erases at a time.
pub const PAGE_LEN: usize = 1024;

/// Keeps anything else that the vendor's key signs from passing as an image.
pub const CONTEXT: &[u8] = b"boot image";

/// What an attacker cannot change.
#[repr(C)]
pub struct Fuses {
    /// The hash of the vendor's key, as `lattisig inspect` prints it.
    pub pin: [u8; 64],
    /// The version counter. An image raises it to its own version once it has proved that it works.
    pub oldest_version: u32,
}

/// Why an image may not start.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// The chip failed to read, or the slot to write.
    Flash,
    /// The image has no version, or is longer than the slot.
    Length,
    /// The version counter has passed this image.
    TooOld,
    /// The key or the signature is wrong, or the key could not be read.
    Signature(Error),
}

/// Copies the chip's image to the slot. It spares the pages that are already right.
// Never inlined, so that the page has left the stack when the check starts.
#[inline(never)]
pub fn load(chip: &mut impl ReadNorFlash, slot: &mut (impl NorFlash + AsRef<[u8]>)) -> Result<(), Refusal> {
    let mut page = [0; PAGE_LEN];
    for n in 0..slot.capacity() / PAGE_LEN {
        let start = (n * PAGE_LEN) as u32;
        chip.read(IMAGE + start, &mut page).or(Err(Refusal::Flash))?;
        if slot.as_ref().as_chunks().0.get(n) != Some(&page) {
            slot.erase(start, start + PAGE_LEN as u32)
                .and_then(|()| slot.write(start, &page))
                .or(Err(Refusal::Flash))?;
        }
    }
    Ok(())
}

/// Passes only if the slot starts with an image that the vendor signed, and that is not too old.
pub fn check<P: MlDsa>(chip: &mut impl ReadNorFlash, slot: &[u8], fuses: &Fuses) -> Result<(), Refusal> {
    let mut length = [0; 4];
    chip.read(LENGTH, &mut length).or(Err(Refusal::Flash))?;
    let image = slot.get(..u32::from_le_bytes(length) as usize).ok_or(Refusal::Length)?;
    if u32::from_le_bytes(*image.last_chunk().ok_or(Refusal::Length)?) < fuses.oldest_version {
        return Err(Refusal::TooOld);
    }

    let mut signature = P::SignatureBytes::ZERO;
    chip.read(SIGNATURE, signature.as_mut()).or(Err(Refusal::Flash))?;
    let key = PinnedKey::<P>::new(&fuses.pin);
    let message = hash(&key, image).map_err(Refusal::Signature)?;
    key.verify(|offset, buffer| chip.read(KEY + offset as u32, buffer), &message, signature.as_ref())
        .map_err(Refusal::Signature)
}

// Never inlined, so that the hasher has left the stack when verification starts.
#[inline(never)]
fn hash<P: MlDsa>(key: &PinnedKey<'_, P>, image: &[u8]) -> Result<Message<'static, P>, Error> {
    let mut hasher = key.hasher_with_context(CONTEXT)?;
    for page in image.chunks(PAGE_LEN) {
        hasher.update(page); // Feed the watchdog here.
    }
    Ok(hasher.finish())
}

//! The part of the bootloader that is the same on any board: it loads an image from external flash, and checks it.
//!
//! Nothing that the chip says is trusted, and it may answer each read differently. So the image is checked where it
//! will run, the signature is copied to RAM, and the key counts only if its hash is the one in the fuses.
//!
//! Both functions borrow a `scratch` buffer for the chip's bytes. Keep it below the stack, not on it: after a skipped
//! `push`, a function returns to some word of its caller's frame, and an image starts with the address of its code.

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use lattisig_core::low_memory::PinnedKey;
use lattisig_core::{Error, Message, MlDsa};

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
const ERASED: u8 = 0xff;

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
    /// The image has no version, or its length is not that of what the slot holds.
    Length,
    /// The version counter has passed this image.
    TooOld,
    /// The key or the signature is wrong, or the key could not be read.
    Signature(Error),
}

/// A signature, in whole words, because many drivers read nothing else.
pub const fn scratch_len<P: MlDsa>() -> usize {
    P::SIGNATURE_LEN.next_multiple_of(4)
}

/// Copies the chip's image to the slot, and erases the rest. It spares the pages that are already right.
pub fn load<S, const N: usize>(chip: &mut impl ReadNorFlash, slot: &mut S, scratch: &mut [u8; N]) -> Result<(), Refusal>
where
    S: NorFlash + AsRef<[u8]>,
{
    const { assert!(N >= PAGE_LEN && PAGE_LEN.is_multiple_of(S::ERASE_SIZE)) };
    let (length, page) = (read_length(chip, scratch)?, &mut scratch[..PAGE_LEN]);
    for n in 0..slot.capacity() / PAGE_LEN {
        let start = (n * PAGE_LEN) as u32;
        if start < length {
            chip.read(IMAGE + start, page).or(Err(Refusal::Flash))?;
        }
        page.iter_mut().skip(length.saturating_sub(start) as usize).for_each(|byte| *byte = ERASED);
        if slot.as_ref().chunks(PAGE_LEN).nth(n) != Some(page) {
            slot.erase(start, start + PAGE_LEN as u32).or(Err(Refusal::Flash))?;
            slot.write(start, page).or(Err(Refusal::Flash))?;
        }
    }
    Ok(())
}

/// Passes only if the slot holds nothing but an image that the vendor signed, and that is not too old.
pub fn check<P: MlDsa, const N: usize>(
    chip: &mut impl ReadNorFlash,
    slot: &[u8],
    fuses: &Fuses,
    scratch: &mut [u8; N],
) -> Result<(), Refusal> {
    const { assert!(N >= scratch_len::<P>()) };
    let length = read_length(chip, scratch)?;
    let (image, rest) = slot.split_at_checked(length as usize).ok_or(Refusal::Length)?;
    if rest.iter().any(|&byte| byte != ERASED) {
        return Err(Refusal::Length);
    }
    if u32::from_le_bytes(*image.last_chunk().ok_or(Refusal::Length)?) < fuses.oldest_version {
        return Err(Refusal::TooOld);
    }

    chip.read(SIGNATURE, &mut scratch[..scratch_len::<P>()]).or(Err(Refusal::Flash))?;
    let key = PinnedKey::<P>::new(&fuses.pin);
    // Borrowed where it is, to spare a copy on the stack.
    let message = hash(&key, image);
    let message = message.as_ref().map_err(|&error| Refusal::Signature(error))?;
    key.verify(|offset, buffer| chip.read(KEY + offset as u32, buffer), message, &scratch[..P::SIGNATURE_LEN])
        .map_err(Refusal::Signature)
}

fn read_length<const N: usize>(chip: &mut impl ReadNorFlash, scratch: &mut [u8; N]) -> Result<u32, Refusal> {
    chip.read(LENGTH, &mut scratch[..4]).or(Err(Refusal::Flash))?;
    Ok(u32::from_le_bytes([scratch[0], scratch[1], scratch[2], scratch[3]]))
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

//! The parts of flash that are programmed apart from the code, and their drivers. `sections.x` places them.

use core::sync::atomic::{Ordering, compiler_fence};

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::loader::{Fuses, IMAGE, PAGE_LEN};

const SLOT_LEN: usize = 32 * 1024;

// SAFETY: the linker script gives each symbol this many bytes of flash. Only a `Slot` writes any of them.
unsafe extern "C" {
    /// Stands in for one-time programmable memory.
    #[link_name = "_fuses"]
    pub safe static FUSES: Fuses;

    /// Starts with the device's own secret seed.
    #[link_name = "_seed_page"]
    pub safe static SEED_PAGE: [u8; 1024];

    /// Stands in for an external chip, which these boards lack. The measuring image finds its job here.
    #[link_name = "_chip"]
    pub safe static CHIP: [u8; IMAGE as usize + SLOT_LEN];

    #[link_name = "_slot"]
    static mut SLOT: [u32; SLOT_LEN / 4];
}

/// An external flash chip that holds these bytes. A real board has the driver of its SPI flash here.
pub struct Chip<'a>(pub &'a [u8]);

impl ErrorType for Chip<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Chip<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let stored = self.0.get(offset as usize..).and_then(|rest| rest.get(..bytes.len()));
        bytes.iter_mut().zip(stored.ok_or(NorFlashErrorKind::OutOfBounds)?).for_each(|(byte, stored)| *byte = *stored);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

/// The internal flash from which an image runs.
pub struct Slot(());

// The nRF51's flash controller. It holds the CPU until each erasure or write is done.
const CONFIG: *mut u32 = 0x4001_e504 as _;
const ERASE_PAGE: *mut u32 = 0x4001_e508 as _;
const READ_ONLY: u32 = 0;
const WRITABLE: u32 = 1;
const ERASABLE: u32 = 2;

impl Slot {
    /// # Safety
    ///
    /// There is no other `Slot`, and the caller does not run from the slot.
    pub unsafe fn new() -> Self {
        Self(())
    }

    fn change(&mut self, mode: u32, change: impl FnOnce(*mut u32)) {
        // SAFETY: nothing else uses the controller.
        unsafe { CONFIG.write_volatile(mode) };
        change((&raw mut SLOT).cast());
        // SAFETY: as above.
        unsafe { CONFIG.write_volatile(READ_ONLY) };
        compiler_fence(Ordering::SeqCst);
    }
}

impl AsRef<[u8]> for Slot {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: a change needs `&mut self`.
        unsafe { core::slice::from_raw_parts((&raw const SLOT).cast(), SLOT_LEN) }
    }
}

impl ErrorType for Slot {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Slot {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        Chip(self.as_ref()).read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        SLOT_LEN
    }
}

impl NorFlash for Slot {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE_LEN;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        self.change(ERASABLE, |slot| {
            for page in from as usize / PAGE_LEN..to as usize / PAGE_LEN {
                // SAFETY: the page is within the slot.
                unsafe { ERASE_PAGE.write_volatile((slot as usize + page * PAGE_LEN) as u32) };
            }
        });
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        self.change(WRITABLE, |slot| {
            for (n, &word) in bytes.as_chunks().0.iter().enumerate() {
                // SAFETY: the word is within the slot.
                unsafe { slot.add(offset as usize / 4 + n).write_volatile(u32::from_ne_bytes(word)) };
            }
        });
        Ok(())
    }
}

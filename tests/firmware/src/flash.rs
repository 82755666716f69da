//! The parts of flash that are programmed apart from the code. `sections.x` places them.

// SAFETY: the linker script gives each symbol this many bytes of flash, which no image writes.
unsafe extern "C" {
    /// Starts with the public key of the firmware's vendor.
    #[link_name = "_public_key_page"]
    pub safe static PUBLIC_KEY_PAGE: [u8; 2048];

    /// Starts with the device's own secret seed.
    #[link_name = "_seed_page"]
    pub safe static SEED_PAGE: [u8; 2048];

    /// A signed image for the bootloader, or a job for the measuring image.
    #[link_name = "_slot"]
    pub safe static SLOT: [u8; 36 * 1024];
}

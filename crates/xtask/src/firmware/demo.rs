//! The vendor's and the challenger's side of the two examples, on the micro:bit.

use std::fs;

use anyhow::{Result, ensure};
use lattisig_core::{Backend, Message, MlDsa65, PrivateKey, Randomness};
use xshell::Shell;

use super::image::{self, Elf, OptLevel};
use super::qemu::{Exit, MICROBIT};

// A real vendor draws these from a secure generator, and a challenger draws a new one every time.
const VENDOR_SEED: [u8; 32] = [1; 32];
const DEVICE_SEED: [u8; 32] = [2; 32];
const CHALLENGE: [u8; 32] = [3; 32];

/// As in `boot.rs`.
const HEADER_LEN: usize = 4096;
pub const BOOT_CONTEXT: &[u8] = b"boot image";

/// The bootloader's slot, holding `image` and its signature by `key`.
pub fn signed_slot(key: &PrivateKey<MlDsa65>, image: &[u8]) -> Result<Vec<u8>> {
    let message = Message::with_context(image, BOOT_CONTEXT)?;
    slot(image, &key.sign(Backend::detect(), &message, Randomness::Deterministic)?)
}

pub fn slot(image: &[u8], signature: &[u8]) -> Result<Vec<u8>> {
    let mut slot = [&u32::try_from(image.len())?.to_le_bytes()[..], signature].concat();
    slot.resize(HEADER_LEN, 0xff);
    slot.extend(image);
    Ok(slot)
}

pub fn run(sh: &Shell) -> Result<()> {
    let boot = Elf::read(image::build(sh, MICROBIT, OptLevel::Size, "boot", &[])?)?;
    let device = fs::read(image::build(sh, MICROBIT, OptLevel::Size, "device", &[])?)?;
    eprintln!("micro:bit: the bootloader has {} bytes, and the device's image {}", boot.flash_bytes, device.len());
    ensure!(boot.panic_or_formatting().is_none(), "the bootloader links {:?}", boot.panic_or_formatting());

    let (vendor, vendor_public) = PrivateKey::<MlDsa65>::from_seed(Backend::detect(), &VENDOR_SEED)?;
    let (not_vendor, device_public) = PrivateKey::<MlDsa65>::from_seed(Backend::detect(), &DEVICE_SEED)?;
    let power_on = |slot: &[u8]| {
        let flash = [
            (boot.address_of("_public_key_page")?, vendor_public.as_bytes()),
            (boot.address_of("_seed_page")?, &DEVICE_SEED),
            (boot.address_of("_slot")?, slot),
        ];
        MICROBIT.run(sh, &boot.path, &flash, &CHALLENGE)
    };

    let good = signed_slot(&vendor, &device)?;
    let exit = power_on(&good)?;
    let (0, Some(answer)) = (exit.status, exit.output.strip_prefix(b"boot: starting\n")) else {
        anyhow::bail!("the signed image ended with status {} after \"{}\"", exit.status, exit.output.escape_ascii());
    };
    device_public.verify(Backend::detect(), &Message::with_context(&CHALLENGE, b"device challenge")?, answer)?;
    eprintln!("micro:bit: the signed image was started, and its signature of the challenge verifies");

    check_refusals(&good, signed_slot(&not_vendor, &device)?, power_on)
}

/// The bootloader must refuse each damaged form of a `good` slot, and one that another key signed.
pub fn check_refusals(good: &[u8], by_another_key: Vec<u8>, power_on: impl Fn(&[u8]) -> Result<Exit>) -> Result<()> {
    let flipped = |at: usize| {
        let mut slot = good.to_vec();
        slot[at] ^= 1;
        slot
    };
    for (what, slot) in [
        ("an image with one bit flipped", flipped(good.len() - 1)),
        ("a signature with one bit flipped", flipped(100)),
        ("a wrong length", flipped(0)),
        ("an image signed by another key", by_another_key),
        ("an erased slot", vec![0xff; good.len()]),
    ] {
        let exit = power_on(&slot)?;
        ensure!(exit.status == 1 && exit.output == b"boot: refused\n", "{what} was not refused");
        eprintln!("micro:bit: {what} was refused");
    }
    Ok(())
}

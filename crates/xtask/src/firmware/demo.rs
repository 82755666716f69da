//! The vendor's and the challenger's side of the two examples, on the micro:bit.

use std::fs;

use anyhow::{Result, ensure};
use lattisig_core::{Backend, Message, MlDsa65, PrivateKey};
use xshell::Shell;

use super::chip::{self, Chip, Forgery};
use super::image::{self, Elf, OptLevel};
use super::qemu::{Exit, MICROBIT};

// A real device draws its seed from a secure generator, and a challenger draws a new challenge every time.
const DEVICE_SEED: [u8; 32] = [2; 32];
const CHALLENGE: [u8; 32] = [3; 32];

pub fn run(sh: &Shell) -> Result<()> {
    let boot = Elf::read(image::build(sh, MICROBIT, OptLevel::Size, "boot", &[])?)?;
    let device = fs::read(image::build(sh, MICROBIT, OptLevel::Size, "device", &[])?)?;
    eprintln!("micro:bit: the bootloader has {} bytes, and the device's image {}", boot.flash_bytes, device.len());
    ensure!(boot.panic_or_formatting().is_none(), "the bootloader links {:?}", boot.panic_or_formatting());

    let power_on = |chip: &[u8]| {
        let flash = [
            (boot.address_of("_fuses")?, &chip::fuses()[..]),
            (boot.address_of("_seed_page")?, &DEVICE_SEED),
            (boot.address_of("_chip")?, chip),
        ];
        MICROBIT.run(sh, &boot.path, &flash, &CHALLENGE)
    };

    let exit = power_on(&Chip::genuine(&device).bytes())?;
    let (0, Some(answer)) = (exit.status, exit.output.strip_prefix(b"boot: starting\n")) else {
        anyhow::bail!("the signed image ended with status {} after \"{}\"", exit.status, exit.output.escape_ascii());
    };
    let (_, device_public) = PrivateKey::<MlDsa65>::from_seed(Backend::detect(), &DEVICE_SEED)?;
    device_public.verify(Backend::detect(), &Message::with_context(&CHALLENGE, b"device challenge")?, answer)?;
    eprintln!("micro:bit: the signed image was started, and its signature of the challenge verifies");

    check_refusals(&device, power_on)
}

/// The bootloader must refuse each wrong form of the image with this `code`.
pub fn check_refusals(code: &[u8], power_on: impl Fn(&[u8]) -> Result<Exit>) -> Result<()> {
    let genuine = Chip::genuine(code);
    let flipped = |at: usize| {
        let mut chip = genuine.bytes();
        chip[at] ^= 1;
        chip
    };
    for (what, chip) in [
        ("an image with one bit flipped", flipped(genuine.header().len() + code.len() - 1)),
        ("a signature with one bit flipped", flipped(100)),
        ("a wrong length", flipped(0)),
        ("an image signed by another key", Chip::forged(code, Forgery::AnotherKey).bytes()),
        ("an older version", Chip::forged(code, Forgery::OlderVersion).bytes()),
        ("an erased chip", vec![0xff; genuine.bytes().len()]),
    ] {
        let exit = power_on(&chip)?;
        ensure!(exit.status == 1 && exit.output == b"boot: refused\n", "{what} was not refused");
        eprintln!("micro:bit: {what} was refused");
    }
    Ok(())
}

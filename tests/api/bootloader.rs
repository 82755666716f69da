//! The rules of the example bootloader, against a flash chip that lies or fails.

#[path = "../firmware/src/loader.rs"]
mod loader;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_read};
use lattisig::low_memory::{PinnedKey, Verdict, VerifyingKeyRef};
use lattisig::{Error, Message, MlDsa44, Randomness, SigningKey};
use loader::{CONTEXT, Fuses, IMAGE, KEY, PAGE_LEN, Refusal};

type P = MlDsa44;
const SLOT_LEN: usize = 3 * PAGE_LEN;
const IMAGE_LEN: usize = PAGE_LEN + 101;
const VERSION: u32 = 7;
/// The length and two pages, and then in each of two runs the length, the signature and the key.
const READS: usize = 1 + 2 + 2 * (1 + 1 + 9);

/// Takes the number of a read, and gives what the chip then holds, if it answers at all.
struct Chip<F>(F, usize);

impl<F> ErrorType for Chip<F> {
    type Error = NorFlashErrorKind;
}

impl<'a, F: Fn(usize) -> Option<&'a [u8]>> ReadNorFlash for Chip<F> {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        self.1 += 1;
        let holds = self.0(self.1 - 1).ok_or(NorFlashErrorKind::Other)?;
        bytes.copy_from_slice(&holds[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        IMAGE as usize + SLOT_LEN
    }
}

struct Slot {
    bytes: [u8; SLOT_LEN],
    erasures: usize,
}

impl AsRef<[u8]> for Slot {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl ErrorType for Slot {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Slot {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        Chip(|_| Some(&self.bytes[..]), 0).read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        SLOT_LEN
    }
}

impl NorFlash for Slot {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE_LEN;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.erasures += 1;
        self.bytes[from as usize..to as usize].fill(0xff);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        // Writing only clears bits.
        self.bytes[offset as usize..].iter_mut().zip(bytes).for_each(|(stored, byte)| *stored &= byte);
        Ok(())
    }
}

fn fuses() -> Fuses {
    let vendor = SigningKey::<P>::from_seed(&[1; 32]).unwrap();
    let pin = VerifyingKeyRef::<P>::from_bytes(vendor.verifying_key().as_bytes()).unwrap().pin();
    Fuses { pin, oldest_version: VERSION }
}

/// An image of this `code` byte, signed for the vendor's pin by the key of this `seed`. Unsigned bytes follow it.
fn contents(seed: u8, code: u8, version: u32) -> Vec<u8> {
    let image = [&[code; IMAGE_LEN - 4][..], &version.to_le_bytes()].concat();
    let mut hasher = PinnedKey::<P>::new(&fuses().pin).hasher_with_context(CONTEXT).unwrap();
    hasher.update(&image);
    let key = SigningKey::<P>::from_seed(&[seed; 32]).unwrap();
    let signature = key.sign_message_with(&Message::external_mu(&hasher.finish_mu()), Randomness::Deterministic);

    let mut chip = [&(IMAGE_LEN as u32).to_le_bytes()[..], signature.unwrap().as_bytes()].concat();
    chip.resize(KEY as usize, 0xff);
    chip.extend(key.verifying_key().as_bytes());
    chip.resize(IMAGE as usize, 0xff);
    [chip, image, vec![0x33; SLOT_LEN - IMAGE_LEN]].concat()
}

/// What the slot should hold.
fn loaded(chip: &[u8]) -> Vec<u8> {
    [&chip[IMAGE as usize..][..IMAGE_LEN], &[0xff; SLOT_LEN - IMAGE_LEN]].concat()
}

/// What `boot.rs` does. Gives the image that would start.
fn boot<'a>(answers: impl Fn(usize) -> Option<&'a [u8]>) -> Result<[u8; SLOT_LEN], Refusal> {
    let (mut chip, mut slot, fuses) = (Chip(answers, 0), Slot { bytes: [0; SLOT_LEN], erasures: 0 }, fuses());
    let scratch = &mut [0; loader::scratch_len::<P>()];
    loader::load(&mut chip, &mut slot, scratch)?;
    let mut refusal = None;
    let verdict = Verdict::of(|| {
        loader::check::<P, _>(&mut chip, &slot.bytes, &fuses, scratch).map_err(|why| refusal = Some(why))
    });
    verdict.is_accepted().then_some(slot.bytes).ok_or_else(|| refusal.unwrap())
}

#[test]
fn a_chip_that_changes_its_answers_gets_no_other_image_started() {
    let genuine = &contents(1, 0xaa, VERSION)[..];
    let borrowed_signature = [&genuine[..IMAGE as usize], &contents(1, 0x55, VERSION)[IMAGE as usize..]].concat();
    let forgeries = [
        (contents(2, 0x55, VERSION), Refusal::Signature(Error::NotThePinnedKey)),
        (borrowed_signature, Refusal::Signature(Error::InvalidSignature)),
        (contents(1, 0x55, VERSION - 1), Refusal::TooOld),
        ([&(SLOT_LEN as u32).to_le_bytes(), &genuine[4..]].concat(), Refusal::Signature(Error::InvalidSignature)),
        (vec![0xff; genuine.len()], Refusal::Length),
        (vec![0; genuine.len()], Refusal::Length),
    ];
    let expected = loaded(genuine);
    assert_eq!(boot(|n| (n < READS).then_some(genuine)).unwrap()[..], expected);
    for (forged, refusal) in forgeries {
        assert_eq!(boot(|_| Some(&forged)), Err(refusal));
        // It lies in each run of reads, or in all but those.
        for (start, end) in (0..READS).flat_map(|start| (start + 1..=READS).map(move |end| (start, end))) {
            for lies_within in [true, false] {
                let started = boot(|n| Some(if (start..end).contains(&n) == lies_within { &forged } else { genuine }));
                assert!(started.is_err() || started.unwrap()[..] == expected, "{start}..{end}");
            }
        }
    }
}

#[test]
fn a_chip_that_fails_once_gets_nothing_started() {
    let genuine = &contents(1, 0xaa, VERSION)[..];
    for failing in 0..READS {
        let refusal = boot(|n| (n != failing).then_some(genuine)).unwrap_err();
        assert!(matches!(refusal, Refusal::Flash | Refusal::Signature(Error::KeyNotRead(_))), "{refusal:?}");
    }
}

#[test]
fn a_second_boot_erases_nothing() {
    let (genuine, mut slot) = (contents(1, 0xaa, VERSION), Slot { bytes: [0; SLOT_LEN], erasures: 0 });
    for _ in 0..2 {
        loader::load(&mut Chip(|_| Some(&genuine[..]), 0), &mut slot, &mut [0; PAGE_LEN]).unwrap();
        assert_eq!((slot.erasures, &slot.bytes[..]), (3, &loaded(&genuine)[..]));
    }
}

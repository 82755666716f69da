//! What a vendor, or an attacker, writes to a bootloader's external flash. `loader.rs` has the layout.

use lattisig_reference::{Randomness, Set, pure_message};
use shake::{ExtendableOutput, Shake256};

const KEY: usize = 5 * 1024;
const IMAGE: usize = 8 * 1024;
const CONTEXT: &[u8] = b"boot image";

// A real vendor draws this from a secure generator.
const VENDOR_SEED: [u8; 32] = [1; 32];
const ATTACKER_SEED: [u8; 32] = [4; 32];
/// Of the vendor's images, and in the fuses.
const VERSION: u32 = 7;

#[derive(Default)]
pub struct Chip {
    image: Vec<u8>,
    signature: Vec<u8>,
    public: Vec<u8>,
}

/// Each is wrong in one way only, so that losing one test would be enough.
#[derive(Clone, Copy, Debug)]
pub enum Forgery {
    /// Losing its last page would leave the signed image.
    LongerImage,
    LargeZ,
    PaddedHint,
    /// With that key's valid signature of the μ that the vendor's pin leads to.
    AnotherKey,
    OlderVersion,
}

impl Forgery {
    pub const ALL: [Self; 5] =
        [Self::LongerImage, Self::LargeZ, Self::PaddedHint, Self::AnotherKey, Self::OlderVersion];
}

/// The set of the example bootloaders.
fn set() -> Set {
    Set::named("ML-DSA-65").expect("the reference has it")
}

pub fn pin(public: &[u8]) -> [u8; 64] {
    let mut pin = [0; 64];
    Shake256::digest_xof(public, &mut pin);
    pin
}

/// Those of a device that trusts the vendor.
pub fn fuses() -> Vec<u8> {
    [&pin(&set().keygen(&VENDOR_SEED).0)[..], &VERSION.to_le_bytes()].concat()
}

impl Chip {
    pub fn signed(set: Set, seed: &[u8], image: &[u8]) -> Self {
        let (public, private) = set.keygen(seed);
        let signature = set.sign(&private, &pure_message(CONTEXT, image), Randomness::Deterministic);
        Self { image: image.into(), signature, public }
    }

    /// The vendor's image of this `code`.
    pub fn genuine(code: &[u8]) -> Self {
        Self::signed(set(), &VENDOR_SEED, &[code, &VERSION.to_le_bytes()].concat())
    }

    pub fn forged(code: &[u8], forgery: Forgery) -> Self {
        let (set, mut chip) = (set(), Self::genuine(code));
        let m_prime = pure_message(CONTEXT, &chip.image);
        match forgery {
            // Losing one byte of the length must not give the signed length, with which the image is no forgery.
            Forgery::LongerImage => chip.image.extend([b'+'; 0x104]),
            Forgery::LargeZ => {
                let signer = set.signer(&set.keygen(&VENDOR_SEED).1);
                chip.signature = signer.sign_with_z(&m_prime, 256 * set.l - 1, set.z_bound());
            }
            Forgery::PaddedHint => {
                let padding = &mut chip.signature[set.signature_len() - set.k - 1];
                assert_eq!(std::mem::replace(padding, 1), 0, "the hint has no padding");
            }
            Forgery::AnotherKey => {
                let (public, private) = set.keygen(&ATTACKER_SEED);
                let mu = set.mu(&std::mem::replace(&mut chip.public, public), &m_prime);
                chip.signature = set.signer(&private).sign_mu(&mu, Randomness::Deterministic);
            }
            Forgery::OlderVersion => {
                chip = Self::signed(set, &VENDOR_SEED, &[code, &(VERSION - 1).to_le_bytes()].concat())
            }
        }
        chip
    }

    /// All that comes before the image.
    pub fn header(&self) -> Vec<u8> {
        let mut header = [&(self.image.len() as u32).to_le_bytes()[..], &self.signature].concat();
        header.resize(KEY, 0xff);
        header.extend(&self.public);
        header.resize(IMAGE, 0xff);
        header
    }

    pub fn bytes(&self) -> Vec<u8> {
        [&self.header()[..], &self.image].concat()
    }
}

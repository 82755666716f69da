//! Firmware for the micro:bit that proves its identity by signing a challenge. It stores only a
//! seed. The bootloader starts it.

#![no_std]
#![no_main]

use firmware::flash::SEED_PAGE;
use firmware::host;
use lattisig_core::{Error, Message, MlDsa65, ParameterSet, Randomness, low_memory};

/// Keeps a challenger from getting a signature that means something in another protocol.
const CONTEXT: &[u8] = b"device challenge";

fn answer_challenge() -> Result<(), Error> {
    let mut challenge = [0; 32];
    host::receive(&mut challenge);

    let seed = &SEED_PAGE[..MlDsa65::SEED_LEN];
    let message = Message::<MlDsa65>::with_context(&challenge, CONTEXT)?;
    let rnd = core::array::from_fn(|_| random_byte());
    let mut signature = [0; MlDsa65::SIGNATURE_LEN];
    low_memory::sign_from_seed(seed, &message, Randomness::Hedged(&rnd), &mut signature)?;

    host::send(&signature);
    Ok(())
}

/// From the nRF51's noise source.
fn random_byte() -> u8 {
    const START: *mut u32 = 0x4000_d000 as _;
    const STOP: *mut u32 = 0x4000_d004 as _;
    const READY: *mut u32 = 0x4000_d100 as _;
    const CORRECT_BIAS: *mut u32 = 0x4000_d504 as _;
    const VALUE: *mut u32 = 0x4000_d508 as _;
    // SAFETY: these are the generator's registers, which nothing else uses.
    unsafe {
        CORRECT_BIAS.write_volatile(1);
        READY.write_volatile(0);
        START.write_volatile(1);
        while READY.read_volatile() == 0 {}
        STOP.write_volatile(1);
        VALUE.read_volatile() as u8
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    host::exit(answer_challenge().is_err().into())
}

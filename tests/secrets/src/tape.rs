//! Records the values that one run declares public, and forces them on later runs.
//!
//! A later run with other secrets then rejects the same candidates and attempts, and publishes the
//! same key and signature. Whatever still differs between two such runs comes from the secrets alone.

#[derive(Clone, Copy)]
pub enum Mode {
    Off,
    Record,
    Replay,
}

struct Tape {
    mode: Mode,
    position: usize,
    bytes: [u8; 4 << 20],
}

static mut TAPE: Tape = Tape { mode: Mode::Off, position: 0, bytes: [0; 4 << 20] };

/// Goes back to the start of the tape.
///
/// # Safety
///
/// No other thread uses lattisig or the tape.
pub unsafe fn rewind(mode: Mode) {
    // SAFETY: the caller's promise.
    unsafe { (TAPE.mode, TAPE.position) = (mode, 0) };
}

/// # Safety
///
/// As for [`rewind`].
pub(crate) unsafe fn pass(value: &mut [u8]) {
    let tape = &raw mut TAPE;
    // SAFETY: the caller's promise.
    let Tape { mode, position, bytes } = unsafe { &mut *tape };
    let slot = &mut bytes[*position..][..value.len()];
    match mode {
        Mode::Off => return,
        Mode::Record => slot.copy_from_slice(value),
        Mode::Replay => value.copy_from_slice(slot),
    }
    *position += value.len();
}

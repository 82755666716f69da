//! The emulator's standard input, output and exit status, through semihosting. Nothing here can
//! panic or format, so an image links such code only if the library asks for it.

use semihosting::fd::AsFd;
use semihosting::io;
use semihosting::sys::arm_compat::{ExitReason, sys_exit_extended, sys_read_orig, sys_write_orig};

/// The exit status if the host does not take or give all the bytes.
const LINE_BROKEN: i32 = 103;

/// Writes to standard output.
#[inline(never)]
pub fn send(bytes: &[u8]) {
    if !matches!(io::stdout().and_then(|out| sys_write_orig(out.as_fd(), bytes)), Ok(0)) {
        exit(LINE_BROKEN);
    }
}

/// Fills `bytes` from standard input.
pub fn receive(bytes: &mut [u8]) {
    if !matches!(io::stdin().and_then(|input| sys_read_orig(input.as_fd(), bytes)), Ok(0)) {
        exit(LINE_BROKEN);
    }
}

/// Stops the emulator.
pub fn exit(status: i32) -> ! {
    loop {
        sys_exit_extended(ExitReason::ADP_Stopped_ApplicationExit, status as usize);
    }
}

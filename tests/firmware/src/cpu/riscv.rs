//! RISC-V 32, in machine mode.

use core::arch::{asm, global_asm};

global_asm!(
    ".section .start, \"ax\"",
    ".global _start",
    "_start:",
    "la t0, 2f",
    "csrw mtvec, t0",
    "la sp, _stack_top",
    "tail main",
    ".balign 4",
    "2: la sp, _stack_top",
    "tail {fault}",
    fault = sym crate::fault,
);

/// Counts instructions, with `minstret`.
pub struct Stopwatch(u32);

impl Stopwatch {
    /// Starts from zero.
    #[inline(always)]
    pub fn start() -> Self {
        let now;
        // SAFETY: it only reads a counter.
        unsafe { asm!("csrr {}, minstret", out(reg) now, options(nostack)) };
        Self(now)
    }

    /// The instructions since the start.
    #[inline(always)]
    pub fn stop(self) -> u32 {
        Self::start().0.wrapping_sub(self.0)
    }
}

/// The lowest word of the stack that is in use.
#[inline(always)]
pub fn stack_pointer() -> *mut u32 {
    let sp;
    // SAFETY: it only reads a register.
    unsafe { asm!("mv {}, sp", out(reg) sp, options(nomem)) };
    sp
}

/// Runs two million instructions in 256 bytes of stack.
#[inline(always)]
pub fn known_load() {
    // SAFETY: it writes only below the stack pointer.
    unsafe { asm!("sw {0}, -256(sp)", "2: addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) 1_000_000 => _) };
}

//! Every Cortex-M.

use core::arch::{asm, global_asm};

// The vector table, as far as HardFault. No image enables another exception.
global_asm!(
    ".section .start, \"ax\"",
    ".word _stack_top, _start, {fault}, {fault}",
    ".global _start",
    ".thumb_func",
    "_start:",
    // CPACR: turn on the floating-point unit, whose registers the compiler may use for copies.
    ".if {has_fpu}",
    "ldr r0, =0xe000ed88",
    "ldr r1, =0xf00000",
    "str r1, [r0]",
    "dsb",
    "isb",
    ".endif",
    "bl main",
    ".ltorg",
    fault = sym crate::fault,
    has_fpu = const cfg!(target_abi = "eabihf") as u8,
);

const SYST_CSR: *mut u32 = 0xe000_e010_usize as _;
const SYST_RVR: *mut u32 = 0xe000_e014_usize as _;
const SYST_CVR: *mut u32 = 0xe000_e018_usize as _;
const SYST_MAX: u32 = 0xff_ffff;

/// Counts ticks of the CPU's clock, with SysTick.
pub struct Stopwatch(());

impl Stopwatch {
    /// Starts from zero.
    #[inline(always)]
    pub fn start() -> Self {
        // SAFETY: these are SysTick's registers, which nothing else uses. Its interrupt stays off.
        unsafe {
            SYST_RVR.write_volatile(SYST_MAX);
            SYST_CVR.write_volatile(0);
            SYST_CSR.write_volatile(0b101);
        }
        Self(())
    }

    /// The ticks since the start, or `u32::MAX` if the counter ran out.
    #[inline(always)]
    pub fn stop(self) -> u32 {
        // SAFETY: as in `start`.
        let (left, status) = unsafe { (SYST_CVR.read_volatile(), SYST_CSR.read_volatile()) };
        if status & 1 << 16 == 0 { left.wrapping_neg() & SYST_MAX } else { u32::MAX }
    }
}

/// The lowest word of the stack that is in use.
#[inline(always)]
pub fn stack_pointer() -> *mut u32 {
    let sp;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) sp, options(nomem, preserves_flags)) };
    sp
}

/// Runs two million instructions in 256 bytes of stack.
#[inline(always)]
pub fn known_load() {
    // SAFETY: it writes only below the stack pointer, which it restores.
    unsafe {
        asm!("sub sp, #256", "str r0, [sp]", "2: subs r0, #1", "bne 2b", "add sp, #256", inout("r0") 1_000_000 => _);
    }
}

/// Hands the CPU to another image.
///
/// # Safety
///
/// `image` is the address of the vector table of an image that was linked to lie there, or one that faults.
pub unsafe fn start(image: usize) -> ! {
    // SAFETY: the table's first two words are the image's stack pointer and entry.
    unsafe { asm!("ldr r1, [r0]", "mov sp, r1", "ldr r1, [r0, #4]", "bx r1", in("r0") image, options(noreturn)) }
}

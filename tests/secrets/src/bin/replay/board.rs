//! On QEMU's `mps2-an386` with `-icount shift=7`, or its RISC-V `virt` with `-icount shift=0`.

use core::fmt::{self, Write};

use crate::trace::Route;

pub const COUNTS_INSTRUCTIONS: bool = true;
pub const SEES_ADDRESSES: bool = false;

/// Exact to one instruction. The start waits in memory: in a register, it would be saved to the
/// stack that is compared.
pub fn follow(run: &mut dyn FnMut()) -> Route {
    static mut START: u32 = 0;
    // SAFETY: there is one thread, and no call of this function runs inside another.
    let ticks = unsafe {
        (&raw mut START).write_volatile(now());
        run();
        now().wrapping_sub((&raw const START).read_volatile())
    };
    // On Arm, a tick takes 40 ns and an instruction 128 ns.
    let instructions = if cfg!(target_arch = "arm") { ((u64::from(ticks) * 5 + 8) / 16) as u32 } else { ticks };
    Route { instructions, ..Route::UNSEEN }
}

/// The board's 25 MHz counter. SysTick's 24 bits are too few at this rate.
#[cfg(target_arch = "arm")]
fn now() -> u32 {
    // SAFETY: this is the COUNTER register of the board's FPGA.
    unsafe { (0x4002_8018 as *const u32).read_volatile() }
}

#[cfg(target_arch = "riscv32")]
fn now() -> u32 {
    let instructions;
    // SAFETY: it only reads a counter.
    unsafe { core::arch::asm!("csrr {}, minstret", out(reg) instructions, options(nostack)) };
    instructions
}

pub fn report(line: fmt::Arguments<'_>) {
    struct Host;
    impl Write for Host {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            firmware::host::send(text.as_bytes());
            Ok(())
        }
    }
    writeln!(Host, "{line}").expect("sending cannot fail");
}

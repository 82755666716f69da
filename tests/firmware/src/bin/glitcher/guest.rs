//! Another image, run without privilege for an exact number of instructions (ARMv7-M, chapters B1 and B3).
//!
//! It may execute the first 128 KB of flash, read the rest, and write only its stack and its slot, as on a board
//! that protects its bootloader. So whatever a skip makes it do ends in an exception, and harms nothing here.

use core::arch::{asm, global_asm};

const STACK: *mut Stack = 0x2000_0000 as _;
type Stack = [u32; 2048];
pub type Slot = [u32; 8192];

const SYSTICK: u32 = 15;

const CODE_END: u32 = 128 << 10;
/// `b .`
const HALT: u16 = 0xe7fe;
/// The instructions between two looks for a halt.
const SLICE: u32 = 1 << 17;

/// The instructions of `switch` that run after it has started the timer.
const LEAD: u32 = 1;

// Every exception comes here. The glitcher's own `svc` enters the guest, with its registers at r0 and
// the timer's ticks in r1. Any other leaves it, and returns its number in r0.
global_asm!(
    ".fpu fpv4-sp-d16",
    ".section .text.switch, \"ax\"",
    ".balign 128",
    ".global glitcher_vectors",
    "glitcher_vectors:",
    ".rept 16",
    ".word switch",
    ".endr",
    ".thumb_func",
    "switch:",
    "movw r12, #0xe010", // SysTick
    "movt r12, #0xe000",
    "tst lr, #4",
    "bne 2f",
    "push {{r0, r4-r11, lr}}",
    "vpush {{s0-s31}}",
    "ldm r0!, {{r2, r4-r11}}",
    "vldm r0, {{s0-s31}}",
    "msr psp, r2",
    "movs r2, #1",
    "msr control, r2",
    "mvn lr, #2", // Return to the process stack.
    "str r1, [r12, #4]",
    "str r1, [r12, #8]",
    "movs r2, #7",
    "str r2, [r12]",
    "bx lr",
    "2: movs r2, #4",
    "str r2, [r12]",
    "mov r2, #0x2000000", // ICSR: the timer may have run out as well.
    "str r2, [r12, #0xcf4]",
    "movs r2, #0",
    "msr control, r2",
    "ldr r0, [sp, #128]",
    "mrs r2, psp",
    "stm r0!, {{r2, r4-r11}}",
    "vstm r0, {{s0-s31}}",
    "vpop {{s0-s31}}",
    "pop {{r0, r4-r11, lr}}",
    "mrs r0, ipsr",
    "str r0, [sp]",
    "bx lr",
);

unsafe extern "C" {
    static glitcher_vectors: u32;
}

/// The registers that an exception does not push, and where the slot is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Guest {
    sp: u32,
    r4_to_r11: [u32; 8],
    floats: [u32; 32],
    slot: *mut Slot,
}

/// Those that it does.
#[repr(C)]
struct Frame {
    others: [u32; 6],
    pc: u32,
    xpsr: u32,
}

impl Guest {
    /// About to run `entry`, with `litter` in every register and all of its stack.
    pub fn new(entry: u32, slot: *mut Slot, litter: u32) -> Self {
        let settings = [
            (0xe000_ed08_usize, &raw const glitcher_vectors as u32), // VTOR
            (0xe000_ef34, 0),                                        // FPCCR: exceptions push no floats.
            // Regions of the MPU: the base and number, then the access and size.
            (0xe000_ed9c, 0x10),
            (0xe000_eda0, 0x1200_0027),
            (0xe000_ed9c, 0x11),
            (0xe000_eda0, 0x0200_0021),
            (0xe000_ed9c, STACK as u32 | 0x12),
            (0xe000_eda0, 0x1300_0019),
            // The glitcher's own code lies within the first.
            (0xe000_ed9c, 0x8_0013),
            (0xe000_eda0, 0x0100_0021),
            // So does the slot. This board ignores what is written to the micro:bit's flash controller.
            (0xe000_ed9c, slot as u32 | 0x14),
            (0xe000_eda0, 0x1300_001d),
            (0xe000_ed9c, 0x4001_e015),
            (0xe000_eda0, 0x1300_0017),
            (0xe000_ed94, 0b101),
        ];
        let sp = STACK as u32 + (size_of::<Stack>() - size_of::<Frame>()) as u32;
        // SAFETY: nothing else uses these registers, or the bottom of RAM.
        unsafe {
            settings.into_iter().for_each(|(register, value)| (register as *mut u32).write_volatile(value));
            (*STACK).fill(litter);
            (sp as *mut Frame).write(Frame { others: [litter; 6], pc: entry & !1, xpsr: 1 << 24 });
        }
        Self { sp, r4_to_r11: [litter; 8], floats: [litter; 32], slot }
    }

    /// Returns the number of the exception that stopped it: SysTick's, if it ran all the `instructions`.
    pub fn run(&mut self, mut instructions: u32) -> u32 {
        let mut exception = SYSTICK;
        while exception == SYSTICK && instructions > 0 {
            // With `-icount shift=7` an instruction takes 3.2 ticks, and the timer has 24 bits.
            let now = instructions.min(1 << 22);
            let reload = (now + LEAD) * 16 / 5 - 1;
            // SAFETY: `switch` keeps every other register, and the guest writes only its own memory.
            unsafe { asm!("svc 0", inout("r0") &raw mut *self => exception, in("r1") reload) };
            instructions -= now;
        }
        exception
    }

    /// [`Self::run`], but it ends soon after the guest has halted in a branch to itself.
    pub fn run_until_halted(&mut self, instructions: u32) -> u32 {
        for done in (0..instructions).step_by(SLICE as usize) {
            let exception = self.run(SLICE.min(instructions - done));
            // SAFETY: the address is within the guest's code in flash.
            let is_halt =
                |address: u32| address < CODE_END && unsafe { (address as *const u16).read_volatile() } == HALT;
            if exception != SYSTICK || self.address().is_some_and(is_halt) {
                return exception;
            }
        }
        SYSTICK
    }

    fn frame(&mut self) -> Option<&mut Frame> {
        let within = self.sp.wrapping_sub(STACK as u32) as usize <= size_of::<Stack>() - size_of::<Frame>();
        // SAFETY: it is within the stack, the CPU has aligned it, and the guest is not running.
        within.then(|| unsafe { &mut *(self.sp as *mut Frame) })
    }

    /// Of the next instruction, unless the stack pointer is lost.
    pub fn address(&mut self) -> Option<u32> {
        Some(self.frame()?.pc)
    }

    /// Passes over the next instruction as if it were a NOP, and returns its address.
    pub fn skip(&mut self) -> Option<u32> {
        let frame = self.frame()?;
        let address = frame.pc;
        // SAFETY: no skip has happened yet, so this is code in flash.
        let first_half = unsafe { (address as *const u16).read_volatile() };
        frame.pc += if first_half >= 0xe800 { 4 } else { 2 };

        // ITAdvance, of section A7.3.3.
        let it = frame.xpsr >> 8 & 0xfc | frame.xpsr >> 25 & 3;
        let it = if it & 7 == 0 { 0 } else { it & 0xe0 | it << 1 & 0x1f };
        frame.xpsr = frame.xpsr & !0x0600_fc00 | (it & 0xfc) << 8 | (it & 3) << 25;
        Some(address)
    }

    pub fn save(&self) -> (Self, Stack, Slot) {
        // SAFETY: the guest is not running.
        unsafe { (*self, STACK.read(), self.slot.read()) }
    }

    pub fn restore(&mut self, (registers, stack, slot): &(Self, Stack, Slot)) {
        *self = *registers;
        // SAFETY: the guest is not running.
        unsafe {
            STACK.copy_from_nonoverlapping(stack, 1);
            self.slot.copy_from_nonoverlapping(slot, 1);
        }
    }
}

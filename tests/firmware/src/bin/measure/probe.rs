//! Measures one call. Its report is the ticks, the dead stack, a verdict and the output.

use core::hint::black_box;
use core::mem::MaybeUninit;
use core::slice;

use firmware::cpu::{self, Stopwatch};
use firmware::host;

const PAINT: u32 = 0xc5a3_9e71;

unsafe extern "C" {
    static mut _stack_bottom: u32;
}

/// Runs `call` on a painted stack, and sends the first half of its report.
#[inline(never)]
pub fn measure<R>(call: &mut dyn FnMut() -> R) -> R {
    let (bottom, mut top) = (&raw mut _stack_bottom, cpu::stack_pointer());
    let mut word = bottom;
    while word < top {
        // SAFETY: no interrupt is on, so nothing uses the RAM below the stack pointer.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }

    let stopwatch = Stopwatch::start();
    let result = below_gap(call, &mut top);
    let ticks = stopwatch.stop();

    word = bottom;
    // SAFETY: as above. The frames that send the dead stack stay within the gap.
    let dead_stack = unsafe {
        while word < top && word.read_volatile() == PAINT {
            word = word.wrapping_add(1);
        }
        slice::from_raw_parts(word.cast(), top.addr() - word.addr())
    };
    send(ticks, &[dead_stack]);
    result
}

/// Tells where the stack of `call` starts: far enough down that [`send`] does not overwrite it.
#[inline(never)]
fn below_gap<R>(call: &mut dyn FnMut() -> R, top: &mut *mut u32) -> R {
    let gap = MaybeUninit::<[u8; 160]>::uninit();
    black_box(&gap);
    *top = cpu::stack_pointer();
    // Hiding the callee keeps its frame out of this one.
    black_box(call)()
}

/// Sends the second half of a report.
pub fn report(succeeded: bool, output: &[&[u8]]) {
    send(succeeded.into(), output);
}

/// Sends `word`, the total length of `parts`, and then them.
#[inline(never)]
fn send(word: u32, parts: &[&[u8]]) {
    host::send(&word.to_le_bytes());
    host::send(&parts.iter().map(|part| part.len()).sum::<usize>().to_le_bytes());
    parts.iter().for_each(|part| host::send(part));
}

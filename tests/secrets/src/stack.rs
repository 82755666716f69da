//! What a call leaves on the stack below its caller.

use core::hint::black_box;
use core::mem::MaybeUninit;

/// More than any step uses.
const WORDS: usize = 384 * 1024 / 4;
const PAINT: u32 = 0xc5a3_9e71;
/// Room for the frame that paints and copies.
const GAP: usize = 256;

/// From the deepest word to the shallowest.
pub type DeadStack = [u32; WORDS];

/// Paints the stack, calls `run`, and copies out what is then there.
#[inline(never)]
pub fn capture(run: &mut dyn FnMut(), dead: &mut DeadStack) {
    let here = 0u32;
    let top = (&raw const *black_box(&here)).expose_provenance() - GAP;
    let bottom = core::ptr::with_exposed_provenance_mut::<u32>(top - size_of::<DeadStack>());
    for i in 0..WORDS {
        // SAFETY: this is the thread's own stack, below every live frame. Rust does not define such
        // an access; being volatile, it is compiled as written.
        unsafe { bottom.wrapping_add(i).write_volatile(PAINT) };
    }
    below_gap(run);
    for (i, word) in dead.iter_mut().enumerate() {
        // SAFETY: as above.
        *word = unsafe { bottom.wrapping_add(i).read_volatile() };
    }
    // A frame may leave words unwritten, but stack probes touch every page.
    assert!(dead[..4096].iter().all(|&word| word == PAINT), "the step went deeper than the capture");
}

/// The part of a capture from the deepest word that was written.
pub fn used(dead: &DeadStack) -> &[u32] {
    &dead[dead.iter().take_while(|&&word| word == PAINT).count()..]
}

#[inline(never)]
fn below_gap(run: &mut dyn FnMut()) {
    let gap = MaybeUninit::<[u8; 2 * GAP]>::uninit();
    black_box(&gap);
    black_box(run)();
    black_box(&gap);
}

//! The forward transform of `ntt_merged.rs` in Arm's 32-bit instructions. Two layers need all 14 registers, and
//! the compiler, which keeps one back and spills others, takes 60% more instructions.

use crate::backend::{Coefficients, Ring};

/// (x, y) = (x + t, x − t) for t = y·zeta·2⁻³² mod q, as `multiply` computes it.
macro_rules! butterfly {
    ($x:literal, $y:literal, $zeta:literal) => {
        concat!(
            concat!("smull r12, lr, ", $y, ", ", $zeta, "\n"),
            concat!("mul ", $y, ", r12, r3\n"),
            concat!("smlal r12, lr, ", $y, ", r2\n"),
            concat!("subs ", $y, ", ", $x, ", lr\n"),
            concat!("add ", $x, ", lr"),
        )
    };
}

/// Takes a CPU with [`THUMB2`](super::THUMB2).
#[inline(always)]
pub fn ntt(ring: &Ring, a: &mut Coefficients) {
    // SAFETY: each pass reads and writes the 256 words of `a`, and reads `zetas` below index 2·128. The registers
    // that are not declared, and the stack pointer, are restored.
    unsafe {
        core::arch::asm!(
            "push {{r4-r11}}",
            // The butterflies of a pass are 2·len and len apart. Its blocks have the numbers m, in r8.
            ".irp len, 64, 16, 4, 1",
            "mov r8, #64 / \\len",

            // A block: zetas[m] in r9, and zetas[2m] and zetas[2m + 1] in r10 and r11.
            "2:",
            "ldr r9, [r1, r8, lsl #2]",
            "add r10, r1, r8, lsl #3",
            "ldm r10, {{r10, r11}}",

            // Four coefficients, in r4 to r7.
            "3:",
            ".if \\len == 1",
            "ldm r0, {{r4-r7}}",
            ".else",
            "ldr r4, [r0]",
            "ldr r5, [r0, #4 * \\len]",
            "ldr r6, [r0, #8 * \\len]",
            "ldr r7, [r0, #12 * \\len]",
            ".endif",
            butterfly!("r4", "r6", "r9"),
            butterfly!("r5", "r7", "r9"),
            butterfly!("r4", "r5", "r10"),
            butterfly!("r6", "r7", "r11"),
            ".if \\len == 1",
            "stm r0!, {{r4-r7}}",
            ".else",
            "str r7, [r0, #12 * \\len]",
            "str r6, [r0, #8 * \\len]",
            "str r5, [r0, #4 * \\len]",
            "stm r0!, {{r4}}",
            // No register is left for a count, so the top bits of m serve. They are zero again when they carry.
            "adds r8, r8, #0x100000000 / \\len",
            "bcc 3b",
            "adds r0, #12 * \\len",
            ".endif",

            "add r8, r8, #1",
            "cmp r8, #128 / \\len",
            "bne 2b",
            "sub r0, r0, #1024",
            ".endr",
            "pop {{r4-r11}}",
            in("r0") a.as_mut_ptr(),
            in("r1") ring.zetas.as_ptr(),
            in("r2") ring.q,
            in("r3") ring.q_inverse.wrapping_neg(),
            out("r12") _,
            out("lr") _,
        );
    }
}

#[test]
fn same_values_as_in_plain_rust() {
    use crate::tests::inputs::{below, for_polynomials, rings};

    for (_, p) in rings() {
        for_polynomials(200, &[below(2 * p.ring.q)], &|_, inputs| {
            // The neighbours show that it writes nothing else.
            let (mut actual, mut expected) = ([inputs[0]; 3], [inputs[0]; 3]);
            ntt(p.ring, &mut actual[1]);
            super::ntt_merged::ntt(p.ring, &mut expected[1]);
            assert_eq!(actual, expected);
        });
    }
}

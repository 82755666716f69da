//! The rounds of Keccak-f for Zen 5, where they take about a tenth less time than those of `backend/keccak.rs`.
//!
//! That CPU issues three-input logic at little more than half the rate of plain logic. So this uses it only where it
//! needs no copy, and alternates rotations with XORs. That takes 31 registers, and the compiler would spill some.
//! Register x + 5y holds word (x, y) of FIPS 202, section 3.2, and register 25 + x the parity C\[x\].

use core::arch::asm;
use core::arch::x86_64::__m512i;

use super::words::U64x8;
use crate::backend::keccak::ROUND_CONSTANTS;

/// One instruction, from its name, its registers and the rest of its operands.
macro_rules! op {
    ($name:literal $first:literal $($register:literal)* $(; $last:expr)?) => {
        concat!($name, " zmm", $first, $(", zmm", $register,)* $(", ", $last,)? "\n")
    };
}

/// `$c` = the XOR of a column.
macro_rules! parity {
    ($c:literal = $y0:literal $y1:literal $y2:literal $y3:literal $y4:literal) => {
        concat!(op!("vpxorq" $c $y0 $y1), op!("vpxorq" $c $c $y2), op!("vpternlogq" $c $y3 $y4; "0x96"))
    };
}

/// θ, ρ and π. Each word moves to the register that the one before it has left.
macro_rules! moves {
    ($($to:literal = $from:literal ^ $d:literal by $rho:literal),*) => {
        concat!($(op!("vpxorq" $to $from $d), op!("vprolq" $to $to; $rho)),*)
    };
}

/// χ for one plane, in place. Its second word starts in `$b1`.
macro_rules! chi {
    ($b0:literal $b1:literal $b2:literal $b3:literal $b4:literal, $second:literal) => {
        concat!(
            op!("vpandnq" 25 $b1 $b2), op!("vpandnq" 27 $b2 $b3),
            op!("vpternlogq" $b2 $b3 $b4; "0xd2"), op!("vpternlogq" $b3 $b4 $b0; "0xd2"),
            op!("vpternlogq" $b4 $b0 $b1; "0xd2"), op!("vpxorq" $b0 $b0 25), op!("vpxorq" $second $b1 27),
        )
    };
}

/// All 24 rounds.
#[inline]
#[target_feature(enable = "avx512f")]
#[rustfmt::skip]
pub fn permute(words: &mut [U64x8; 25]) {
    let a: &mut [__m512i; 25] = bytemuck::must_cast_mut(words);
    let constants = ROUND_CONSTANTS.as_flattened().as_ptr_range();
    // SAFETY: it reads the round constants, from the first to the last, and changes only its operands.
    unsafe {
        asm!(
            "2:",
            parity!(25 = 0 5 10 15 20), parity!(26 = 1 6 11 16 21), parity!(27 = 2 7 12 17 22),
            parity!(28 = 3 8 13 18 23), parity!(29 = 4 9 14 19 24),
            // D[0] goes to register 30, and each other D[x] replaces C[x + 1].
            op!("vprolq" 30 26; 1), op!("vpxorq" 30 30 29),
            op!("vprolq" 29 29; 1), op!("vpxorq" 29 29 27),
            op!("vprolq" 27 27; 1), op!("vpxorq" 27 27 25),
            op!("vprolq" 25 25; 1), op!("vpxorq" 25 25 28),
            op!("vprolq" 28 28; 1), op!("vpxorq" 28 28 26),
            op!("vpxorq" 0 0 30),
            moves!(
                26 = 6 ^ 27 by 44, 6 = 9 ^ 25 by 20, 9 = 22 ^ 28 by 61, 22 = 14 ^ 25 by 39,
                14 = 20 ^ 30 by 18, 20 = 2 ^ 28 by 62, 2 = 12 ^ 28 by 43, 12 = 13 ^ 29 by 25,
                13 = 19 ^ 25 by 8, 19 = 23 ^ 29 by 56, 23 = 15 ^ 30 by 41, 15 = 4 ^ 25 by 27,
                4 = 24 ^ 25 by 14, 24 = 21 ^ 27 by 2, 21 = 8 ^ 29 by 55, 8 = 16 ^ 27 by 45,
                16 = 5 ^ 30 by 36, 5 = 3 ^ 29 by 28, 3 = 18 ^ 29 by 21, 18 = 17 ^ 28 by 15,
                17 = 11 ^ 27 by 10, 11 = 7 ^ 28 by 6, 7 = 10 ^ 30 by 3, 10 = 1 ^ 27 by 1
            ),
            chi!(0 26 2 3 4, 1),
            // ι
            op!("vpxorq" 0 0; "qword ptr [{constant}]{{1to8}}"),
            chi!(5 6 7 8 9, 6), chi!(10 11 12 13 14, 11), chi!(15 16 17 18 19, 16), chi!(20 21 22 23 24, 21),
            "add {constant}, 8",
            "cmp {constant}, {end}",
            "jne 2b",
            constant = inout(reg) constants.start.expose_provenance() as u64 => _,
            end = in(reg) constants.end.expose_provenance() as u64,
            inout("zmm0") a[0], inout("zmm1") a[1], inout("zmm2") a[2], inout("zmm3") a[3], inout("zmm4") a[4],
            inout("zmm5") a[5], inout("zmm6") a[6], inout("zmm7") a[7], inout("zmm8") a[8], inout("zmm9") a[9],
            inout("zmm10") a[10], inout("zmm11") a[11], inout("zmm12") a[12], inout("zmm13") a[13], inout("zmm14") a[14],
            inout("zmm15") a[15], inout("zmm16") a[16], inout("zmm17") a[17], inout("zmm18") a[18], inout("zmm19") a[19],
            inout("zmm20") a[20], inout("zmm21") a[21], inout("zmm22") a[22], inout("zmm23") a[23], inout("zmm24") a[24],
            out("zmm25") _, out("zmm26") _, out("zmm27") _, out("zmm28") _, out("zmm29") _, out("zmm30") _,
            options(readonly, nostack),
        );
    }
}

//! Kernels for vectors of 128 bits, which NEON and WebAssembly share. A vector is 4 consecutive
//! coefficients. Polynomials lie in memory in the standard's order in both domains.
//!
//! The architecture that includes this folder implements [`Instructions`] for [`I32x4`].

mod bits;
mod double;
mod ntt;
mod products;
mod sampling;

use bytemuck::{Pod, Zeroable};

pub use bits::{pack, unpack};
pub use double::I32x8;
pub use ntt::{Twiddles, inverse_ntt, ntt};
pub use products::reduce;
pub use sampling::accept;

use crate::backend::vector::butterfly::Widening;

/// Four coefficients, with the alignment of one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I32x4([i32; 4]);

// SAFETY: it is a transparent wrapper of an array of integers.
unsafe impl Zeroable for I32x4 {}
// SAFETY: as above.
unsafe impl Pod for I32x4 {}

pub type Pair = (I32x4, I32x4);

/// What these kernels need beyond the lane-wise operations. No operation branches on a value, and
/// [`Widening::high_product`] reads each lane's own factor.
pub trait Instructions: Widening {
    /// How many vectors of running sums the registers hold, with room to spare.
    const SUMS: usize;

    /// (0 1 2 3, 4 5 6 7) becomes (0 4 1 5, 2 6 3 7).
    fn interleave(pair: (Self, Self)) -> (Self, Self);

    /// The reverse.
    fn deinterleave(pair: (Self, Self)) -> (Self, Self);

    /// The 16 bytes as unsigned numbers, one to a lane.
    fn widen_bytes(self) -> [Self; 4];

    /// Byte i becomes byte `indices[i]`, or zero if that is above 15.
    fn shuffle_bytes(self, indices: Self) -> Self;

    /// `>>` without the sign.
    fn shift_in_zeros(self, count: u32) -> Self;

    fn max(self, other: Self) -> Self;

    /// A bit for each lane that is below that of `other`.
    fn lanes_below(self, other: Self) -> u8;
}

/// Calls a kernel that is not Keccak's.
macro_rules! dispatch_arithmetic {
    (own $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        native::vector128::$name($($arg),*)
    };
    (lanewise $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {{
        #[inline(never)]
        fn on_vectors($($arg: $type),*) $(-> $out)? {
            lanewise::$name::<native::vector128::I32x8>($($arg),*)
        }
        on_vectors($($arg),*)
    }};
}
pub(crate) use dispatch_arithmetic;

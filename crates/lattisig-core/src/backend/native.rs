//! A target without a vector backend. The folder of an architecture offers these same items.

use super::N;

/// The most lanes of any backend, the portable one included.
pub const MAX_LANES: usize = 1;

/// The lanes of the portable backend: 4 where the compiler vectorises its loop over states, else 1.
pub const PORTABLE_LANES: usize = 1;

/// A vector backend, and the proof that this CPU runs it: only detection makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {}

impl Cpu {
    #[inline]
    pub fn fastest() -> Option<Self> {
        None
    }

    /// Slowest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        core::iter::empty()
    }

    #[inline]
    pub fn name(self) -> &'static str {
        match self {}
    }

    #[inline]
    pub fn lanes(self) -> usize {
        match self {}
    }

    #[inline]
    pub fn cheap_lanes(self) -> usize {
        match self {}
    }
}

/// The constants of the vector transforms.
pub struct Twiddles;

impl Twiddles {
    /// Takes ζ^brv(i) mod± q.
    pub const fn new(_q: i32, _zetas: &[i32; N]) -> Self {
        Self
    }
}

/// Calls a kernel that `kernels.rs` declares.
macro_rules! dispatch {
    ($cpu:ident, $($declaration:tt)*) => {
        match $cpu {}
    };
}
pub(super) use dispatch;

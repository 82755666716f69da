//! The backend of WebAssembly with `simd128`. See `native.rs` for what each item is.

pub mod keccak;
#[allow(unused_unsafe, reason = "these intrinsics are safe, unlike those of the other users of `methods!`")]
mod vector;
#[path = "../vector128/mod.rs"]
pub mod vector128;

pub use vector128::Twiddles;

pub const MAX_LANES: usize = 2;
pub const PORTABLE_LANES: usize = 1;

/// An engine without the instructions refuses the whole module, so there is nothing to detect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu;

impl Cpu {
    #[inline]
    pub fn fastest() -> Option<Self> {
        Some(Self)
    }

    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        core::iter::once(Self)
    }

    #[inline]
    pub fn name(self) -> &'static str {
        "simd128"
    }

    #[inline]
    pub fn lanes(self) -> usize {
        2
    }

    #[inline]
    pub fn cheap_lanes(self) -> usize {
        self.lanes()
    }
}

macro_rules! dispatch {
    ($cpu:ident, $($declaration:tt)*) => {{
        _ = $cpu;
        native::dispatch!(@ $($declaration)*)
    }};
    (@ keccak permute_lanes($states:ident: $type:ty)) => {
        native::keccak::permute_lanes($states)
    };
    (@ keccak $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        portable::$name($($arg),*)
    };
    (@ $($declaration:tt)*) => {
        native::vector128::dispatch_arithmetic!($($declaration)*)
    };
}
pub(super) use dispatch;

//! The backends of little-endian AArch64 with NEON. See `native.rs` for what each item is.

mod cpu;
pub mod keccak;
mod vector;
#[path = "../vector128/mod.rs"]
pub mod vector128;

pub use cpu::Cpu;
pub use vector128::Twiddles;

pub const MAX_LANES: usize = 2;
pub const PORTABLE_LANES: usize = 1;

macro_rules! dispatch {
    ($cpu:ident, keccak keccak($state:ident: $type:ty)) => {
        native::keccak::keccak($cpu, $state)
    };
    ($cpu:ident, keccak permute_lanes($states:ident: $type:ty)) => {
        native::keccak::permute_lanes($cpu, $states)
    };
    ($cpu:ident, keccak $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {{
        _ = $cpu;
        portable::$name($($arg),*)
    }};
    ($cpu:ident, $($declaration:tt)*) => {{
        _ = $cpu;
        native::vector128::dispatch_arithmetic!($($declaration)*)
    }};
}
pub(super) use dispatch;

//! The backends of x86-64. See `native.rs` for what each item is.

pub mod avx2;
pub mod avx512;
mod cpu;
pub mod keccak;
mod keccak_zen;
mod words;

pub use avx2::Twiddles;
pub use cpu::Cpu;

pub const MAX_LANES: usize = 8;
pub const PORTABLE_LANES: usize = 4;

macro_rules! dispatch {
    ($cpu:ident, keccak $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        native::keccak::$name($cpu, $($arg),*)
    };
    ($cpu:ident, own $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        native::dispatch!(@either $cpu, native::avx2::$name, native::avx512::$name, ($($arg),*))
    };
    ($cpu:ident, lanewise $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {{
        #[target_feature(enable = "avx2")]
        fn on_avx2($($arg: $type),*) $(-> $out)? {
            lanewise::$name::<native::avx2::I32x8>($($arg),*)
        }
        #[target_feature(enable = "avx512f")]
        fn on_avx512($($arg: $type),*) $(-> $out)? {
            lanewise::$name::<native::avx512::I32x16>($($arg),*)
        }
        native::dispatch!(@either $cpu, on_avx2, on_avx512, ($($arg),*))
    }};
    (@either $cpu:ident, $avx2:path, $avx512:path, $args:tt) => {
        // SAFETY: a `Cpu` has every feature that `avx2` enables, and says whether it has those of `avx512`.
        unsafe { if $cpu.has_avx512() { $avx512 $args } else { $avx2 $args } }
    };
}
pub(super) use dispatch;

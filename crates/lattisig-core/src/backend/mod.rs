//! The kernels, each on one polynomial or a few Keccak states, and the choice between their versions.
//!
//! `kernels` declares them, with their contracts. `keccak`, `states` and `lanewise` are written
//! once, over a word or vector type that each backend supplies. The kernels that move data between
//! the lanes of a vector have one version in each backend's folder.

#![allow(unsafe_code)]

#[cfg(test)]
mod bounds;
mod formats;
mod keccak;
mod kernels;
mod lanewise;
mod portable;
mod ring;
mod rounding;
mod states;
#[allow(unused, reason = "not every target has a vector backend")]
mod vector;

// The vector backends of this target: one folder, or else `native.rs`, which shows what a folder
// must offer. Vector registers are off on soft-float targets such as `x86_64-unknown-none`.
#[cfg_attr(all(target_arch = "x86_64", target_feature = "sse2"), path = "x86/mod.rs")]
#[cfg_attr(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"), path = "aarch64/mod.rs")]
#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), path = "wasm/mod.rs")]
mod native;

use core::fmt;

pub use formats::{Candidates, Code, Coefficients, N, Progress, Rotations, ones};
pub use keccak::State;
pub use portable::THUMB2;
pub use ring::Ring;
pub use rounding::Rounding;
pub use states::States;

/// The most Keccak states that a backend of this target permutes at once.
pub const MAX_LANES: usize = if cfg!(test) { 8 } else { native::MAX_LANES };
const _: () = assert!(MAX_LANES == 1 || !crate::secret::SMALL_KERNELS, "several states need the deep wipe");

/// A set of kernels that this CPU can run. All backends give the same bytes.
///
/// ```
/// use lattisig_core::Backend;
///
/// println!("running on {}", Backend::detect());
/// assert!(Backend::available().any(|backend| backend == Backend::PORTABLE));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Portable,
    Native(native::Cpu),
    /// The portable kernels with this many lanes and cheap lanes, so that any CPU can test any width.
    #[cfg(test)]
    Width(u8, u8),
}

impl Backend {
    /// Plain Rust, for every CPU.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// The fastest backend that this CPU runs.
    #[inline]
    pub fn detect() -> Self {
        Self(native::Cpu::fastest().map_or(Kind::Portable, Kind::Native))
    }

    /// The AVX2 backend, if this CPU has AVX2, BMI1, BMI2 and POPCNT. It uses nothing newer.
    #[inline]
    pub fn avx2() -> Option<Self> {
        Self::available().find(|backend| backend.name() == "AVX2")
    }

    /// Every backend that this CPU runs, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Kind::Portable].into_iter().chain(native::Cpu::available().map(Kind::Native)).map(Self)
    }

    /// Those, and one with each number of lanes.
    #[cfg(test)]
    pub(crate) fn of_every_width() -> impl Iterator<Item = Self> {
        let widths = [(1, 1), (2, 2), (4, 4), (8, 4), (8, 8)];
        Self::available().chain(widths.map(|(lanes, cheap)| Self(Kind::Width(lanes, cheap))))
    }

    /// `"portable"`, `"AVX2"`, `"AVX2+VL"` (AVX2, with AVX-512VL for Keccak), `"AVX-512"`, `"NEON"`,
    /// `"NEON+SHA3"` or `"simd128"`. More may come.
    #[inline]
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Native(cpu) => cpu.name(),
            _ => "portable",
        }
    }

    /// How many Keccak states this backend permutes at once: 1, 2, 4 or 8.
    #[inline]
    pub(crate) fn lanes(self) -> usize {
        match self.0 {
            Kind::Portable => native::PORTABLE_LANES,
            Kind::Native(cpu) => cpu.lanes(),
            #[cfg(test)]
            Kind::Width(lanes, _) => lanes.into(),
        }
    }

    /// How many of them come for about the price of one.
    #[inline]
    pub(crate) fn cheap_lanes(self) -> usize {
        match self.0 {
            Kind::Portable => native::PORTABLE_LANES,
            Kind::Native(cpu) => cpu.cheap_lanes(),
            #[cfg(test)]
            Kind::Width(_, cheap) => cheap.into(),
        }
    }

    /// Whether permuting all lanes costs less than permuting `count` states one by one.
    #[inline]
    pub(crate) fn lanes_pay_for(self, count: usize) -> bool {
        let fewest = if self == Self::PORTABLE { 3 } else { 2 };
        fewest <= count.min(self.lanes())
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

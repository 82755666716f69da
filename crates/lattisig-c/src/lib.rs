//! ML-DSA for C. `include/lattisig.h` documents the functions, and is the contract of every `unsafe` here.
//!
//! No input causes a panic. One from a bug cannot unwind into C: on a host it aborts the process, as
//! in any `extern "C"` function, and on bare metal it halts.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code)]
#![cfg_attr(not(feature = "default"), allow(unused, reason = "some functions are left out"))]

// From the bottom layer up.
mod header;
mod status;

mod buffer;
mod keccak;
mod object;
#[cfg_attr(any(target_os = "none", feature = "low-memory"), path = "path/low_memory.rs")]
#[cfg_attr(not(any(target_os = "none", feature = "low-memory")), path = "path/fast.rs")]
mod path;
mod pinned;

mod export;

mod common;
mod sets;

#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

//! The functions of the header that belong to no set.

use core::ffi::{c_int, c_void};

use lattisig_core::low_memory::Verdict;
use zeroize::Zeroize;

use crate::buffer::Output;
use crate::export::export;
use crate::status::{OK, status};

type Check = unsafe extern "C" fn(*mut c_void) -> c_int;

/// `uintptr_t`.
type Address = usize;

/// `lattisig_verdict`.
#[repr(C)]
struct Bits(u32);

export! {
    "lattisig_";

    fn hardened(check: Option<Check>, argument: *mut c_void) -> Bits {
        Bits(Verdict::of(|| check.filter(|check| check(argument) == OK).map(drop).ok_or(())).to_bits())
    }

    fn accepted(verdict: Bits) -> bool {
        verdict.0 == Verdict::ACCEPTED_BITS
    }

    fn gate(verdict: Bits, address: Address) -> Address {
        Verdict::from_bits(verdict.0).gate(address)
    }

    fn wipe(memory: *mut c_void, memory_len: usize) -> c_int {
        status(|| Output::new(memory.cast(), memory_len, memory_len).map(|memory| memory.0.zeroize()))
    }
}

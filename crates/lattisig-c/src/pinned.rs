//! A public key that streams past. Only the low-memory path can take one, so hosts use it too.

use core::ffi::{c_int, c_void};

use lattisig_core::low_memory::PinnedKey;
use lattisig_core::{Error, Message, MessageHasher, MlDsa};

use crate::keccak::keccak;
use crate::status::{Failure, OK, Result};

pub type Read = unsafe extern "C" fn(*mut c_void, usize, *mut u8, usize) -> c_int;

pub fn hasher<P: MlDsa>(pin: &[u8; 64], context: &[u8]) -> Result<MessageHasher<P>, Error> {
    keccak().pinned_hasher(&PinnedKey::new(pin), context)
}

/// # Safety
///
/// `read` may be called with `argument`, and writes only to the buffer that it gets.
#[inline(always)]
pub unsafe fn verify<P: MlDsa>(
    pin: &[u8; 64],
    read: Option<Read>,
    argument: *mut c_void,
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result {
    let read = read.ok_or(Failure::Pointer)?;
    let read = move |offset, buffer: &mut [u8]| {
        // SAFETY: the caller's promise.
        if unsafe { read(argument, offset, buffer.as_mut_ptr(), buffer.len()) } == OK { Ok(()) } else { Err(()) }
    };
    Ok(keccak().verify_pinned(&PinnedKey::new(pin), read, message, signature)?)
}

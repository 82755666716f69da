//! From a pointer and a length to a slice.

use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::slice;

use crate::status::{Failure, Result};

/// # Safety
///
/// `start` is null, or points to `len` bytes that do not change during `'a`.
#[inline(always)]
pub unsafe fn input<'a>(start: *const u8, len: usize) -> Result<&'a [u8]> {
    let start = checked(start.cast_mut(), len)?;
    // SAFETY: the caller's promise, and the check.
    Ok(unsafe { slice::from_raw_parts(start.as_ptr(), len) })
}

/// An [`input`] of exactly `N` bytes.
///
/// # Safety
///
/// As [`input`].
#[inline(always)]
pub unsafe fn array<'a, const N: usize>(start: *const u8, len: usize) -> Result<&'a [u8; N]> {
    // SAFETY: the caller's promise.
    unsafe { input(start, len) }?.try_into().map_err(|_| Failure::Length)
}

/// A buffer that has not been written yet, so that a call can still refuse another argument.
pub struct Output<'a>(pub &'a mut [MaybeUninit<u8>]);

impl<'a> Output<'a> {
    /// # Safety
    ///
    /// `start` is null, or points to `len` bytes that nothing else uses during `'a`.
    #[inline(always)]
    pub unsafe fn new(start: *mut u8, len: usize, expected: usize) -> Result<Self> {
        let start = checked(start, len)?;
        if len != expected {
            return Err(Failure::Length);
        }
        // SAFETY: the caller's promise, and the check.
        Ok(Self(unsafe { slice::from_raw_parts_mut(start.as_ptr().cast(), len) }))
    }

    /// `bytes` has the expected length. Unlike `copy_from_slice`, this links no panic.
    pub fn write(self, bytes: &[u8]) {
        self.0.iter_mut().zip(bytes).for_each(|(place, &byte)| _ = place.write(byte));
    }

    pub fn zeroed(self) -> &'a mut [u8] {
        self.0.fill(MaybeUninit::new(0));
        // SAFETY: every byte has just been written.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len()) }
    }
}

/// A pointer that a slice of `len` bytes may have.
#[inline(always)]
fn checked(start: *mut u8, len: usize) -> Result<NonNull<u8>> {
    match NonNull::new(start) {
        None if len == 0 => Ok(NonNull::dangling()),
        None => Err(Failure::Pointer),
        // No object is that large. It is a negative number that C has converted.
        Some(_) if len > isize::MAX as usize => Err(Failure::Length),
        Some(start) => Ok(start),
    }
}

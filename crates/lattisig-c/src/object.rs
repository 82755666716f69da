//! A Rust value in the caller's memory.

use core::mem::MaybeUninit;

use crate::header::define;
use crate::status::{Failure, Result};

/// A value that one of the header's opaque structs holds. C copies and discards those freely, so it
/// points to nothing.
pub trait Opaque {
    /// Differs from zero, and between types.
    const TAG: u32;
    /// Of the struct.
    const SIZE: usize;
}

/// `value` is initialised if `tag` is that of `T`.
#[repr(C)]
pub struct Object<T> {
    tag: MaybeUninit<u32>,
    value: MaybeUninit<T>,
}

impl<T: Opaque> Object<T> {
    /// # Safety
    ///
    /// `object` is null, misaligned, or points to a struct that nothing else uses during `'a`.
    pub unsafe fn blank<'a>(object: *mut Self) -> Result<&'a mut Self> {
        Self::check(object)?;
        // SAFETY: the caller's promise, and the check. The fields may hold any bytes.
        Ok(unsafe { &mut *object })
    }

    /// `fill` returns its argument, to show that it has initialised it.
    #[inline(always)]
    pub fn fill(&mut self, fill: impl FnOnce(&mut MaybeUninit<T>) -> Result<&mut T>) -> Result {
        self.tag.write(0);
        fill(&mut self.value)?;
        self.tag.write(T::TAG);
        Ok(())
    }

    /// # Safety
    ///
    /// `object` is null, misaligned, or points to an initialised struct that does not change during `'a`.
    pub unsafe fn get<'a>(object: *const Self) -> Result<&'a T> {
        Self::check(object)?;
        // SAFETY: the caller's promise, and the check. Only `fill` writes this tag.
        unsafe { ((*object).tag.assume_init() == T::TAG).then(|| (*object).value.assume_init_ref()) }
            .ok_or(Failure::State)
    }

    /// # Safety
    ///
    /// As [`Self::get`], and nothing else uses the struct during `'a`.
    pub unsafe fn get_mut<'a>(object: *mut Self) -> Result<&'a mut T> {
        // SAFETY: the caller's promise. `get` has found a value.
        unsafe { Self::get(object).map(drop).map(|()| (*object).value.assume_init_mut()) }
    }

    /// Moves the value out, and wipes its place.
    ///
    /// # Safety
    ///
    /// As [`Self::get_mut`].
    #[inline(always)]
    pub unsafe fn take(object: *mut Self) -> Result<T> {
        // SAFETY: the caller's promise. With its tag wiped, the value cannot be read again.
        unsafe {
            let value = core::ptr::read(Self::get(object)?);
            wipe(&mut *object.cast::<MaybeUninit<Self>>());
            Ok(value)
        }
    }

    fn check(object: *const Self) -> Result {
        const ALIGNMENT: usize = define("ALIGNMENT");
        const { assert!(size_of::<Self>() <= T::SIZE && align_of::<Self>() <= ALIGNMENT, "it outgrew the header") };
        if object.is_null() || !object.addr().is_multiple_of(ALIGNMENT) { Err(Failure::Pointer) } else { Ok(()) }
    }
}

/// Zeroes `place` in a way that the compiler must keep.
fn wipe<T>(place: &mut MaybeUninit<T>) {
    *place = MaybeUninit::zeroed();
    zeroize::optimization_barrier(place);
}

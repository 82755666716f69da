//! Working memory that costs nothing until it is used.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

/// Room for `N` bytes.
pub type Room<const N: usize> = [MaybeUninit<u8>; N];
/// Any [`Room`], by reference.
pub type AnyRoom = [MaybeUninit<u8>];

/// Bytes that are zeroed when they are first asked for.
#[repr(C)]
pub struct Scratch<R: ?Sized> {
    /// The bytes before this are initialised.
    ready: usize,
    /// Keccak states need whole words, and vectors are faster when they do not straddle cache lines.
    _aligned: [Line; 0],
    room: R,
}

#[repr(align(8))]
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
struct Line;

impl<const N: usize> Scratch<Room<N>> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { ready: 0, _aligned: [], room: [const { MaybeUninit::uninit() }; N] }
    }
}

impl<R: ?Sized + AsMut<AnyRoom>> Scratch<R> {
    /// The first `len` bytes, which must fit.
    #[inline]
    pub fn first(&mut self, len: usize) -> &mut [u8] {
        let bytes = &mut self.room.as_mut()[..len];
        if self.ready < len {
            bytes[self.ready..].fill(MaybeUninit::new(0));
            self.ready = len;
        }
        // SAFETY: `R` is an array or a slice, so `as_mut` always gives the same bytes. Those before
        // `ready` have been written, and are lent out only as `u8`.
        unsafe { &mut *(core::ptr::from_mut(bytes) as *mut [u8]) }
    }
}

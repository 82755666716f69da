//! Wiping, the optimisation barrier, and the one way to declare a value public.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use crate::steady::SteadyTiming;

/// Overwrites `value` with zeros in a way that the compiler must keep.
#[inline]
pub fn wipe<T: Zeroable>(value: &mut T) {
    bytemuck::write_zeroes(value);
    zeroize::optimization_barrier(value);
}

/// Drops what `slot` holds, and wipes all of its bytes. A value's padding may have come from a secret beside it.
#[inline]
#[allow(unsafe_code)]
pub fn empty<T>(slot: &mut Option<T>) {
    *slot = None;
    let slot = core::ptr::from_mut(slot);
    // SAFETY: it has the layout of a `MaybeUninit`, needs no drop, and is valid again before anything reads it.
    unsafe {
        wipe(&mut *slot.cast::<MaybeUninit<Option<T>>>());
        slot.write(None);
    }
}

/// Working memory that is wiped when it goes out of scope. Fill it in place: a move leaves a copy.
pub struct Secret<T: Zeroable>(T);

impl<T: Zeroable> Secret<T> {
    pub const ZERO: Self = Self(bytemuck::zeroed());
}

impl<T: Zeroable> Deref for Secret<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Zeroable> DerefMut for Secret<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Zeroable> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

/// On drop, zeroes `size_of::<Depth>()` bytes of the stack below the frame that holds it. That is
/// where the functions called from the frame spilled registers, which no [`Secret`] can reach.
pub struct StackWipe<Depth>(PhantomData<Depth>);

impl<Depth> StackWipe<Depth> {
    pub const ON_DROP: Self = Self(PhantomData);
}

impl<Depth> Drop for StackWipe<Depth> {
    #[inline(never)]
    fn drop(&mut self) {
        // Aligning the area for vectors would leave a gap above it.
        #[repr(C, packed(4))]
        struct Words<T>(T);
        // With debug assertions, `MaybeUninit::zeroed` may take twice the stack, and zero only the lower half.
        wipe(&mut MaybeUninit::<Words<Depth>>::uninit());
    }
}

/// What a function holds while it computes with secrets.
pub struct SecretScope<Depth> {
    _timing: SteadyTiming,
    _stack: StackWipe<Depth>,
}

impl<Depth> SecretScope<Depth> {
    #[inline(always)]
    pub fn enter() -> Self {
        Self { _timing: SteadyTiming::hold(), _stack: StackWipe::ON_DROP }
    }
}

/// More stack than the steps and kernels use below an algorithm's own frame, in an optimised build.
pub type KernelStack = [u32; if SMALL_KERNELS { 128 * size_of::<usize>() } else { 1536 }];

/// Bare metal, without the vector kernels and their deep frames.
pub const SMALL_KERNELS: bool = cfg!(all(
    target_os = "none",
    not(any(
        target_feature = "sse2",
        all(target_arch = "aarch64", target_feature = "neon"),
        target_feature = "simd128"
    ))
));

/// Runs `build`, then wipes the copies that moving its result left on the stack.
#[inline]
pub fn without_copies<T>(build: impl FnOnce() -> T) -> T {
    wiping_stack::<(), T>(build)
}

/// Runs `work`, then wipes the stack that it used: three times the size of `Depth` and of the result.
#[inline]
pub fn wiping_stack<Depth, T>(work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let _stack = StackWipe::<[(T, Depth); 3]>::ON_DROP;
    in_own_frame(work)
}

/// Declares a value that was computed from secrets public, so that code may branch on it or use it
/// in an address. Every call gives its reason.
#[inline(always)]
pub fn declassify<T: Copy>(mut value: T) -> T {
    declassify_in_place(&mut value);
    value
}

/// [`declassify`] for a value that stays where it is.
#[inline(always)]
pub fn declassify_in_place<T: ?Sized>(_value: &mut T) {
    #[cfg(lattisig_evidence)]
    #[allow(unsafe_code)]
    {
        unsafe extern "Rust" {
            fn lattisig_declassify(value: *mut u8, len: usize);
        }
        // SAFETY: `lattisig-evidence` defines it. It tells valgrind that these bytes are public, or
        // overwrites them with those of the same value in an earlier run.
        unsafe { lattisig_declassify(core::ptr::from_mut(_value).cast(), size_of_val(_value)) }
    }
}

/// All ones if `value` is negative, else zero.
///
/// A compiler that recognises a mask may turn its use into a branch. Hiding the shift count rather
/// than the result prevents that and still lets loops vectorise.
#[inline(always)]
pub fn sign_mask(value: i32) -> i32 {
    value.wrapping_shr(opaque(31) as u32)
}

/// `value`, of which the compiler then knows nothing.
#[inline(always)]
#[allow(unsafe_code, unreachable_code, unused_mut)]
pub fn opaque(mut value: usize) -> usize {
    #[cfg(any(
        target_arch = "aarch64",
        target_arch = "arm",
        target_arch = "loongarch64",
        target_arch = "riscv32",
        target_arch = "riscv64",
        target_arch = "s390x",
        target_arch = "x86",
        target_arch = "x86_64",
    ))]
    if !cfg!(miri) {
        // SAFETY: the template is a comment, so no instruction runs.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        }
        return value;
    }
    core::hint::black_box(value)
}

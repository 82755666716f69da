//! Puts the CPU in the mode in which the time of an instruction does not depend on its operands.

#![allow(unsafe_code)]

/// Holds this thread in that mode while it lives, and then gives the caller its own back.
pub struct SteadyTiming(#[allow(dead_code, reason = "it is there to be dropped")] cpu::Guard);

impl SteadyTiming {
    /// Enters the mode.
    #[inline(always)]
    pub fn hold() -> Self {
        Self(cpu::Guard::new())
    }
}

/// On some Intel CPUs, certain values delay a vector multiplication by a cycle unless MXCSR is 0x1FBF (Intel,
/// "MXCSR Configuration Dependent Timing"). That is the value that Rust assumes, with every exception flag raised.
#[cfg(all(target_feature = "sse2", not(miri)))]
pub mod cpu {
    use core::arch::asm;

    const EXCEPTION_FLAGS: u32 = 0x3f;

    pub struct Guard {
        callers_mxcsr: u32,
    }

    impl Guard {
        /// Raises the flags. The fences here and in `drop` keep the multiplications between the two.
        #[inline]
        pub fn new() -> Self {
            let callers_mxcsr = mode();
            let mut steady = callers_mxcsr | EXCEPTION_FLAGS;
            // SAFETY: only the exception flags change, which a block without `preserves_flags` may do.
            unsafe { asm!("ldmxcsr [{}]", "lfence", in(reg) address(&mut steady), options(nostack)) };
            Self { callers_mxcsr }
        }
    }

    impl Drop for Guard {
        #[inline]
        fn drop(&mut self) {
            // SAFETY: as in `new`.
            unsafe { asm!("lfence", "ldmxcsr [{}]", in(reg) address(&mut self.callers_mxcsr), options(nostack)) };
        }
    }

    /// MXCSR.
    #[inline]
    pub fn mode() -> u32 {
        let mut value = 0;
        // SAFETY: it writes the four bytes of `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) address(&mut value), options(nostack, preserves_flags)) };
        value
    }

    /// On x32, a pointer fills only half of one.
    #[cfg(target_arch = "x86_64")]
    type Register = u64;
    #[cfg(target_arch = "x86")]
    type Register = u32;

    #[inline]
    fn address(value: &mut u32) -> Register {
        core::ptr::from_mut(value).expose_provenance() as Register
    }
}

/// Arm promises data-independent timing only while the DIT bit is set. Its register goes by its number,
/// S3_3_C4_C2_5, because assemblers know the name only with that target feature.
#[cfg(all(target_arch = "aarch64", not(miri)))]
pub mod cpu {
    use core::arch::asm;

    cpufeatures::new!(dit, "dit");

    const DIT: u64 = 1 << 24;

    pub struct Guard {
        was_clear: bool,
    }

    impl Guard {
        /// The barrier keeps later instructions from running ahead without the bit.
        #[inline]
        pub fn new() -> Self {
            let was_clear = mode() == Some(false);
            if was_clear {
                // SAFETY: the CPU has the register, and it changes nothing but timing.
                unsafe {
                    asm!("msr S3_3_C4_C2_5, {}", "dsb nsh", "isb", in(reg) DIT, options(nostack, preserves_flags))
                };
            }
            Self { was_clear }
        }
    }

    impl Drop for Guard {
        #[inline]
        fn drop(&mut self) {
            if self.was_clear {
                // SAFETY: as in `new`.
                unsafe { asm!("msr S3_3_C4_C2_5, xzr", options(nostack, preserves_flags)) };
            }
        }
    }

    /// The bit, if the CPU has one.
    #[inline]
    pub fn mode() -> Option<bool> {
        dit::get().then(|| {
            let value: u64;
            // SAFETY: the CPU has the register.
            unsafe { asm!("mrs {}, S3_3_C4_C2_5", out(reg) value, options(nostack, preserves_flags)) };
            value & DIT != 0
        })
    }
}

/// Other CPUs have nothing to set.
#[cfg(not(all(any(target_feature = "sse2", target_arch = "aarch64"), not(miri))))]
mod cpu {
    pub struct Guard;

    impl Guard {
        #[inline(always)]
        pub fn new() -> Self {
            Self
        }
    }
}

//! What this CPU can run.

/// A backend, and the proof that the CPU has its features. The target itself promises NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Sha3);

/// Which vector units run the SHA-3 instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sha3 {
    Absent,
    /// As in most of Arm's own designs, such as Neoverse N2, V1 and V2.
    OnOneUnit,
    /// As in the designs of Apple, Ampere and Qualcomm.
    OnEveryUnit,
}

impl Cpu {
    #[inline]
    pub fn fastest() -> Option<Self> {
        Some(Self(match detect_sha3() {
            false => Sha3::Absent,
            true if may_be_designed_by_arm() => Sha3::OnOneUnit,
            true => Sha3::OnEveryUnit,
        }))
    }

    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        // Users see one backend with the SHA-3 instructions, and the checks both.
        let both = cfg!(any(test, lattisig_evidence)) && detect_sha3();
        let others = [Sha3::Absent, Sha3::OnOneUnit, Sha3::OnEveryUnit].map(Self).into_iter();
        others
            .filter(move |&cpu| (both || cpu.0 == Sha3::Absent) && Some(cpu) != Self::fastest())
            .chain(Self::fastest())
    }

    #[inline]
    pub fn name(self) -> &'static str {
        if self.0 == Sha3::Absent { "NEON" } else { "NEON+SHA3" }
    }

    #[inline]
    pub fn lanes(self) -> usize {
        2
    }

    #[inline]
    pub fn cheap_lanes(self) -> usize {
        self.lanes()
    }

    #[inline]
    pub fn sha3(self) -> Sha3 {
        self.0
    }
}

/// Asks Linux, Android and Apple's systems. Elsewhere, the target's features decide.
#[cfg(not(windows))]
#[inline]
fn detect_sha3() -> bool {
    cpufeatures::new!(sha3, "sha3");
    sha3::get()
}

/// Neither `cpufeatures` nor `std` asks Windows for this. A Windows too old to know says no.
#[cfg(windows)]
#[inline]
fn detect_sha3() -> bool {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
    }
    const PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE: u32 = 64;
    cfg!(target_feature = "sha3") || IsProcessorFeaturePresent(PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE) != 0
}

#[cfg(not(all(any(target_os = "linux", target_os = "android"), not(miri))))]
#[inline]
fn may_be_designed_by_arm() -> bool {
    !cfg!(target_vendor = "apple")
}

#[cfg(all(any(target_os = "linux", target_os = "android"), not(miri)))]
#[inline]
fn may_be_designed_by_arm() -> bool {
    use core::ffi::c_ulong;
    use core::sync::atomic::{AtomicU16, Ordering::Relaxed};

    const ARM: u8 = 0x41;
    /// Its Cobalt 100 is a Neoverse N2.
    const MICROSOFT: u8 = 0x6d;
    const NOT_YET_KNOWN: u16 = u16::MAX;
    // Reading the register is a trap to the kernel, so the answer is kept.
    static IMPLEMENTER: AtomicU16 = AtomicU16::new(NOT_YET_KNOWN);

    #[cold]
    fn implementer() -> u8 {
        const AT_HWCAP: c_ulong = 16;
        const HWCAP_CPUID: c_ulong = 1 << 11;
        unsafe extern "C" {
            safe fn getauxval(kind: c_ulong) -> c_ulong;
        }
        if getauxval(AT_HWCAP) & HWCAP_CPUID == 0 {
            return ARM;
        }
        let midr: u64;
        // SAFETY: that bit says that the kernel lets programs read this register.
        unsafe { core::arch::asm!("mrs {}, MIDR_EL1", out(reg) midr, options(nomem, nostack, preserves_flags)) };
        (midr >> 24) as u8
    }

    if IMPLEMENTER.load(Relaxed) == NOT_YET_KNOWN {
        IMPLEMENTER.store(implementer().into(), Relaxed);
    }
    matches!(IMPLEMENTER.load(Relaxed) as u8, ARM | MICROSOFT)
}

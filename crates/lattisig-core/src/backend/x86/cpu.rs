//! What this CPU can run.

use core::arch::x86_64::__cpuid;
use core::cmp::Ordering;
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::Relaxed;

cpufeatures::new!(base, "avx2", "bmi1", "bmi2", "popcnt");
cpufeatures::new!(vl, "avx512f", "avx512vl");
// VBMI also leaves out Skylake and Cascade Lake, which lower their clock far for 512-bit products.
cpufeatures::new!(wide, "avx512f", "avx512bw", "avx512vbmi", "avx512vbmi2");

/// A backend, and the proof that the CPU has its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Level);

/// Each has the features of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Avx2,
    Vl,
    /// AVX-512 on a CPU that runs it 256 bits at a time, where eight lanes cost twice as much as four.
    Avx512InHalves,
    Avx512,
    /// The same with eight lanes for the price of one, and Keccak rounds of its own.
    Zen5,
}

impl Cpu {
    #[inline]
    pub fn fastest() -> Option<Self> {
        base::get().then(|| match (vl::get(), wide::get()) {
            (false, _) => Self(Level::Avx2),
            (true, false) => Self(Level::Vl),
            (true, true) => Self(match family().cmp(&ZEN_4) {
                Ordering::Less => Level::Avx512,
                Ordering::Equal => Level::Avx512InHalves,
                Ordering::Greater => Level::Zen5,
            }),
        })
    }

    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        let fastest = Self::fastest();
        // Users see one AVX-512 backend, and tests all three.
        let levels = [Level::Avx2, Level::Vl, Level::Avx512InHalves, Level::Avx512, Level::Zen5].map(Self);
        let others = levels.into_iter().filter(move |cpu| match fastest {
            Some(fastest) if cpu.has_avx512() => cfg!(test) && fastest.has_avx512() && *cpu != fastest,
            Some(fastest) => cpu.0 < fastest.0,
            None => false,
        });
        others.chain(fastest)
    }

    #[inline]
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Avx2 => "AVX2",
            Level::Vl => "AVX2+VL",
            Level::Avx512InHalves | Level::Avx512 | Level::Zen5 => "AVX-512",
        }
    }

    #[inline]
    pub fn lanes(self) -> usize {
        if self.0 >= Level::Avx512 { 8 } else { 4 }
    }

    /// Eight lanes cost Intel's CPUs half as much again as four, and Zen 5 no more.
    #[inline]
    pub fn cheap_lanes(self) -> usize {
        if self.is_zen_5() { 8 } else { 4 }
    }

    /// Or a later one. It has AVX-512.
    #[inline]
    pub fn is_zen_5(self) -> bool {
        self.0 == Level::Zen5
    }

    /// AVX-512F and VL.
    #[inline]
    pub fn has_vl(self) -> bool {
        self.0 >= Level::Vl
    }

    /// Those, and AVX-512BW, VBMI and VBMI2.
    #[inline]
    pub fn has_avx512(self) -> bool {
        self.0 >= Level::Avx512InHalves
    }
}

/// Of the CPUs with AVX-512, Intel's are of lower families, and AMD's later ones of higher.
const ZEN_4: u8 = 0x19;

#[inline]
fn family() -> u8 {
    // A virtual machine traps on CPUID, so the family is kept. Zero stands for not yet known.
    static FAMILY: AtomicU8 = AtomicU8::new(0);

    #[cold]
    fn ask() -> u8 {
        #[allow(unused_unsafe, reason = "it is safe from Rust 1.94 on")]
        // SAFETY: every x86-64 CPU has this leaf.
        let signature = unsafe { __cpuid(1) }.eax;
        ((signature >> 8 & 0xf) + (signature >> 20 & 0xff)) as u8
    }

    // CPUID faults in an SGX enclave, and only Intel's CPUs have those.
    if cfg!(target_env = "sgx") {
        return 0;
    }
    if FAMILY.load(Relaxed) == 0 {
        FAMILY.store(ask(), Relaxed);
    }
    FAMILY.load(Relaxed)
}

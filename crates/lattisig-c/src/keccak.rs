//! The permutation of the low-memory path: ours, or the program's.

use lattisig_core::low_memory::WithKeccak;

#[cfg(not(feature = "own-keccak"))]
pub fn keccak() -> WithKeccak<lattisig_core::Backend> {
    WithKeccak::BUILT_IN
}

#[cfg(feature = "own-keccak")]
pub fn keccak() -> WithKeccak<impl FnMut(&mut [u64; 25])> {
    // SAFETY: the header asks the program for this function, which needs only the 25 words.
    unsafe extern "C" {
        safe fn lattisig_keccak(state: &mut [u64; 25]);
    }
    WithKeccak::new(|state: &mut [u64; 25]| lattisig_keccak(state))
}

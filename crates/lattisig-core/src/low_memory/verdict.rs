//! A verdict that one skipped instruction cannot turn.
//!
//! Guarding the final tests would not do: a skip in the arithmetic can drop c·t1 from the equation, and
//! one in hashing can drop the forged part of a message. So everything runs twice, and each run
//! holds only a share of the value that means acceptance.

use crate::secret::sign_mask;

const FIRST_SHARE: u32 = 0x1b6c_d247;
const SECOND_SHARE: u32 = Verdict::ACCEPTED_BITS - FIRST_SHARE;
/// Not zero: that, plus an acceptance left in a register by an earlier call, would be an acceptance.
const NO_SHARE: u32 = 0x04e1_2b98;

/// The result of a check that ran twice, for code that an attacker may glitch, such as a bootloader.
///
/// Branch on [`is_accepted`](Self::is_accepted), and take the address that you start from [`gate`](Self::gate).
///
/// It protects the result, and not the return addresses on the stack. So also let the CPU execute nothing but the
/// bootloader until then.
///
/// ```
/// use lattisig_core::low_memory::{Verdict, VerifyingKeyRef};
/// use lattisig_core::MlDsa65;
///
/// fn boot(public_key: &[u8], image: &[u8], signature: &[u8], start: fn(usize)) {
///     let verdict = Verdict::of(|| {
///         let key = VerifyingKeyRef::<MlDsa65>::from_bytes(public_key)?;
///         let mut hasher = key.hasher_with_context(b"boot image")?;
///         image.chunks(1024).for_each(|page| hasher.update(page));
///         key.verify(&hasher.finish(), signature)
///     });
///     if verdict.is_accepted() {
///         start(verdict.gate(image.as_ptr() as usize));
///     }
/// }
///
/// boot(&[1; 1952], b"an image", &[0; 3309], |_| unreachable!("this signature is not valid"));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verdict([u32; 2]);

impl Verdict {
    /// The only value of [`Self::to_bits`] that means acceptance.
    pub const ACCEPTED_BITS: u32 = 0x6a93_c5b4;

    /// Runs `check`, and if it passes runs it again. Accepts only if it passed both times.
    ///
    /// What is computed outside `check` is computed once, and is not protected. So find the key and
    /// hash the message inside it.
    // As one call, it could be skipped whole, and an earlier acceptance be taken for its result.
    #[inline(always)]
    pub fn of<E>(mut check: impl FnMut() -> Result<(), E>) -> Self {
        // With no branch here, there is none to skip.
        let first = earn(FIRST_SHARE, true, &mut check);
        let second = earn(SECOND_SHARE, first == FIRST_SHARE, &mut check);
        Self([first, second])
    }

    /// Whether the check passed.
    #[inline(always)]
    #[must_use]
    pub fn is_accepted(&self) -> bool {
        static ACCEPTED: u32 = Verdict::ACCEPTED_BITS;
        self.to_bits() == read_again(&ACCEPTED)
    }

    /// `address` if the check passed, and otherwise `usize::MAX`, where no image can start. Give it the very
    /// address that you jump to or read the vector table from, and add nothing to the result.
    ///
    /// No number of branches can guard a jump: the compiler may put it right behind the last instruction of the
    /// refusal, and skipping that one falls into it. The verdict is read afresh here, and with no branch.
    #[inline(always)]
    #[must_use]
    pub fn gate(&self, address: usize) -> usize {
        let difference = self.to_bits() ^ Self::ACCEPTED_BITS;
        address | sign_mask((difference | difference.wrapping_neg()) as i32) as usize
    }

    /// For `lattisig-c`, whose callers hold the verdict as [`Self::to_bits`] gave it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self([bits, 0])
    }

    /// The verdict as a number, to hand to other languages or to mix into a key.
    #[inline(always)]
    pub fn to_bits(&self) -> u32 {
        read_again(&self.0[0]).wrapping_add(read_again(&self.0[1]))
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn read_again(word: &u32) -> u32 {
    // SAFETY: a reference is valid for reading.
    unsafe { core::ptr::read_volatile(word) }
}

#[inline(never)]
fn earn<E>(share: u32, worth_trying: bool, check: &mut impl FnMut() -> Result<(), E>) -> u32 {
    if worth_trying && check().is_ok() { share } else { NO_SHARE }
}

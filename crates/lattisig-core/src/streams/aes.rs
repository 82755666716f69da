//! The streams of the AES variants: AES-256 in counter mode (round 2 specification, section 4.3).

use aes::cipher::consts::{U16, U32};
use aes::cipher::{BlockCipherEncrypt, InnerIvInit, KeyInit, StreamCipher};
use aes::{Aes256Enc, Block};
use ctr::{Ctr32BE, CtrCore};

use super::{Permute, Plan, Reader, StreamKind, Xof};
use crate::secret::{KernelStack, SMALL_KERNELS, StackWipe};

const BLOCK: usize = 16;
const KEYED: &str = "every seed has at least 32 bytes";

pub struct Aes {
    cipher: Option<Aes256Enc>,
    /// The index of the seed that is its key.
    seed: usize,
}

/// The key is the first 32 bytes of the seed. The schedule wipes itself on drop; this function has
/// its own frame so that its temporary copies fall within a [`StackWipe`]. Being generic, it is compiled
/// only if an AES set is used: the `aes` crate's vector code does not build on soft-float x86 targets.
#[inline(never)]
fn schedule<C: KeyInit<KeySize = U32>>(cipher: &mut Option<C>, seed: &[u8]) {
    *cipher = seed.first_chunk::<32>().map(|key| C::new(key.into()));
}

/// Block `index` of a stream is the encryption of this: a little-endian nonce, a big-endian counter.
#[inline]
fn counter(nonce: u16, index: u8) -> Block {
    (u128::from(nonce) | u128::from(index) << 120).to_le_bytes().into()
}

/// rustc compiles a method in the code generation unit of its type. Only in that of [`Block`] can the
/// `aes` crate's vector loop inline its loads, which otherwise take as long as its rounds.
/// It is generic for the same reason as [`schedule`].
trait EncryptWith {
    fn encrypt_with(&mut self, cipher: &impl BlockCipherEncrypt<BlockSize = U16>);
}

impl EncryptWith for [Block] {
    #[inline(never)]
    fn encrypt_with(&mut self, cipher: &impl BlockCipherEncrypt<BlockSize = U16>) {
        cipher.encrypt_blocks(self);
    }
}

impl Xof for Aes {
    const IDLE: Self = Self { cipher: None, seed: 0 };

    // The `aes` crate moves its round keys through several frames, and in VAES each key is a wide vector.
    type Stack = (KernelStack, [u32; if SMALL_KERNELS { 352 } else { 1536 }]);

    fn read_one<R>(
        _: &mut impl Permute,
        _: &StreamKind,
        seed: &[u8],
        nonce: u16,
        buffer: &mut [u8],
        read: impl FnOnce(&mut Reader<'_>) -> R,
    ) -> R {
        let _stack = StackWipe::<Self::Stack>::ON_DROP;
        schedule_and_read(seed, nonce, buffer, read)
    }

    /// Encrypts as many chunks of one seed as there is room for, end to end. A call of the `aes` crate has a
    /// high fixed cost, and its widest batch is longer than a chunk.
    // `#[inline]` leaves it uncompiled unless an AES set is used.
    #[inline]
    fn complete_oldest(&mut self, plan: &mut Plan, chunks: &mut [u8]) -> usize {
        let len = plan.kind.chunk.div_ceil(BLOCK);
        if !plan.has_begun_oldest() {
            if self.cipher.is_none() || self.seed != plan.next_seed() {
                self.seed = plan.next_seed();
                schedule(&mut self.cipher, plan.seed(self.seed));
            }
            let (blocks, start) = (Block::cast_slice_from_core_mut(chunks.as_chunks_mut().0), plan.oldest_slot() * len);
            let mut end = start;
            while plan.next_seed() == self.seed
                && plan.next_slot() * len == end
                && let Some(stream) = plan.begin()
            {
                for (index, block) in blocks[end..][..len].iter_mut().enumerate() {
                    *block = counter(stream.nonce, index as u8);
                }
                end += len;
            }
            blocks[start..end].encrypt_with(self.cipher.as_ref().expect(KEYED));
        }
        plan.oldest_slot() * len * BLOCK
    }

    #[inline]
    fn clear(&mut self) {
        self.cipher = None;
    }
}

/// Has its own frame so that what `read` spills falls within a [`StackWipe`].
#[inline(never)]
fn schedule_and_read<R>(seed: &[u8], nonce: u16, buffer: &mut [u8], read: impl FnOnce(&mut Reader<'_>) -> R) -> R {
    let mut cipher = None::<Aes256Enc>;
    schedule(&mut cipher, seed);
    let mut stream = Ctr32BE::from_core(CtrCore::inner_iv_init(cipher.as_ref().expect(KEYED), &counter(nonce, 0)));
    let buffer = if buffer.is_empty() { &mut [0; 3 * BLOCK] } else { buffer };
    let mut source = |out: &mut [u8]| stream.write_keystream(out);
    source(buffer);
    read(&mut Reader::new(buffer, &mut source))
}

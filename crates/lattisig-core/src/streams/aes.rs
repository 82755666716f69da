//! The streams of the AES variants: AES-256 in counter mode (round 2 specification, section 4.3).

use aes::Aes256Enc;
use aes::cipher::{InnerIvInit, KeyInit, StreamCipher};
use ctr::{Ctr32BE, CtrCore};

use super::{MAX_CHUNK, NonceIter, Nonces, Permute, Queue, Reader, StreamKind, Xof};
use crate::backend::{Backend, State};
use crate::secret::{KernelStack, Secret, StackWipe};

pub enum Aes {}

/// The key is the first 32 bytes of the seed. The schedule wipes itself on drop; this function has
/// its own frame so that its temporary copies fall within a [`StackWipe`].
#[inline(never)]
fn schedule(cipher: &mut Option<Aes256Enc>, seed: &[u8]) {
    *cipher = seed.first_chunk::<32>().map(|key| Aes256Enc::new(key.into()));
}

#[inline]
fn read_stream<R>(
    cipher: Option<&Aes256Enc>,
    nonce: u16,
    buffer: &mut [u8],
    read: impl FnOnce(&mut Reader<'_>) -> R,
) -> R {
    let cipher = cipher.expect("every seed has at least 32 bytes");
    let counter = u128::from(nonce).to_le_bytes();
    let mut stream = Ctr32BE::from_core(CtrCore::inner_iv_init(cipher, &counter.into()));
    let mut source = |out: &mut [u8]| stream.write_keystream(out);
    source(buffer);
    read(&mut Reader::new(buffer, &mut source))
}

impl Xof for Aes {
    type Queue<'a, const DEPTH: usize> = AesQueue<'a>;
    // Bitsliced AES moves its round keys through several frames.
    type Stack = (KernelStack, [u32; if cfg!(target_os = "none") { 352 } else { 0 }]);

    fn read_one<R>(
        _: &StreamKind,
        seed: &[u8],
        nonce: u16,
        buffer: &mut [u8],
        read: impl FnOnce(&mut Reader<'_>) -> R,
    ) -> R {
        let _stack = StackWipe::<Self::Stack>::ON_DROP;
        schedule_and_read(seed, nonce, buffer, read)
    }
}

/// Has its own frame so that what `read` spills falls within a [`StackWipe`].
#[inline(never)]
fn schedule_and_read<R>(seed: &[u8], nonce: u16, buffer: &mut [u8], read: impl FnOnce(&mut Reader<'_>) -> R) -> R {
    let mut cipher = None;
    schedule(&mut cipher, seed);
    read_stream(cipher.as_ref(), nonce, buffer, read)
}

/// AES fills its own lanes from one stream, so nothing is computed ahead.
pub struct AesQueue<'a> {
    backend: Backend,
    kind: &'a StreamKind,
    seed: &'a [u8],
    nonces: NonceIter,
    cipher: Option<Aes256Enc>,
    chunk: Secret<[u8; MAX_CHUNK]>,
}

impl Permute for AesQueue<'_> {
    #[inline]
    fn permute(&mut self, state: &mut State) {
        self.backend.keccak(state);
    }
}

impl<'a> Queue<'a> for AesQueue<'a> {
    #[inline]
    fn new(backend: Backend, kind: &'a StreamKind, seed: &'a [u8], nonces: Nonces) -> Self {
        Self { backend, kind, seed, nonces: nonces.iter(), cipher: None, chunk: Secret::ZERO }
    }

    fn next<R>(&mut self, read: impl FnOnce(&mut Reader<'_>) -> R) -> R {
        if self.cipher.is_none() {
            schedule(&mut self.cipher, self.seed);
        }
        let nonce = self.nonces.next().expect("a stream is left");
        read_stream(self.cipher.as_ref(), nonce, &mut self.chunk[..self.kind.chunk], read)
    }
}

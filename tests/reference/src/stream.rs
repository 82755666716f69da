//! Endless streams of pseudorandom bytes.

use aes::Aes256;
use ctr::Ctr32BE;
use ctr::cipher::{KeyIvInit, StreamCipher};
use shake::{ExtendableOutput, Shake128, Shake256, XofReader};

/// A function that fills its argument with the next bytes.
type Fill = dyn FnMut(&mut [u8]);

pub(crate) struct Stream(Box<Fill>);

impl Stream {
    /// SHAKE-128 of the joined parts.
    pub(crate) fn g(parts: &[&[u8]]) -> Self {
        Self::xof(Shake128::default(), parts)
    }

    /// SHAKE-256 of the joined parts.
    pub(crate) fn h(parts: &[&[u8]]) -> Self {
        Self::xof(Shake256::default(), parts)
    }

    fn xof(mut xof: impl ExtendableOutput<Reader: 'static>, parts: &[&[u8]]) -> Self {
        xof.update(&parts.concat());
        let mut reader = xof.finalize_xof();
        Self(Box::new(move |bytes| reader.read(bytes)))
    }

    /// AES-256-CTR under the first 32 bytes of the seed.
    pub(crate) fn aes(seed: &[u8], nonce: [u8; 2]) -> Self {
        let key: [u8; 32] = *seed.first_chunk().expect("a seed has at least 32 bytes");
        let mut counter = [0; 16];
        counter[..2].copy_from_slice(&nonce);
        let mut cipher = Ctr32BE::<Aes256>::new(&key.into(), &counter.into());
        Self(Box::new(move |bytes| cipher.write_keystream(bytes)))
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0(&mut bytes);
        bytes
    }
}

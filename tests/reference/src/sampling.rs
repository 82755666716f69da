//! The matrix, the secrets, the mask and the challenge, each from its stream.

use crate::Scheme::{Draft, MlDsa, Round2, Round3, Skcn};
use crate::stream::Stream;
use crate::{Matrix, Poly, Set, unpack};

fn le16(n: usize) -> [u8; 2] {
    (n as u16).to_le_bytes()
}

/// The stream as values of `bits` bits. Reading `bits` bytes at a time leaves no bit over.
fn candidates(bits: u32, mut stream: Stream) -> impl Iterator<Item = i64> {
    std::iter::repeat_with(move || unpack(bits, &stream.bytes(bits as usize))).flatten()
}

fn first_256(accepted: impl Iterator<Item = i64>) -> Option<Poly> {
    accepted.take(256).collect::<Vec<_>>().try_into().ok()
}

impl Set {
    fn stream(&self, shake: fn(&[&[u8]]) -> Stream, seed: &[u8], nonce: usize) -> Stream {
        if self.aes { Stream::aes(seed, le16(nonce)) } else { shake(&[seed, &le16(nonce)]) }
    }

    /// Algorithm 32. `None` if SKCN's sampler runs short, which it does for one ρ in 2^32.7.
    pub fn expand_a(&self, rho: &[u8]) -> Option<Matrix> {
        let entry = |i: usize, j: usize| match self.scheme {
            Skcn => self.skcn_matrix_entry(&Stream::g(&[rho, &[(i + 16 * j) as u8]]).bytes(837)),
            _ => {
                let words = candidates(24, self.stream(Stream::g, rho, 256 * i + j));
                first_256(words.map(|word| word % (1 << 23)).filter(|&a| a < self.q))
            }
        };
        (0..self.k).map(|i| (0..self.l).map(|j| entry(i, j)).collect()).collect()
    }

    /// One entry of SKCN's Â from the first 837 bytes of its stream: the low 21 bits of each
    /// 3-byte word, then 34 more candidates made of the top 3 bits of seven words each.
    pub fn skcn_matrix_entry(&self, stream: &[u8]) -> Option<Poly> {
        let words = unpack(24, &stream[..837]);
        let first_pass = words.iter().map(|word| word % (1 << 21));
        let second_pass = (0..34).map(|g| (0..7).map(|m| (words[7 * g + m] >> 21) << (3 * m)).sum());
        first_256(first_pass.chain(second_pass).filter(|&a| a < self.q))
    }

    /// Algorithm 33: (s1, s2).
    pub fn expand_s(&self, sigma: &[u8]) -> (Vec<Poly>, Vec<Poly>) {
        let mut s1: Vec<Poly> = (0..self.l + self.k).map(|n| self.secret(sigma, n)).collect();
        let s2 = s1.split_off(self.l);
        (s1, s2)
    }

    /// Algorithms 31 and 15.
    fn secret(&self, sigma: &[u8], n: usize) -> Poly {
        let stream = match self.scheme {
            MlDsa | Draft | Round3 => self.stream(Stream::h, sigma, n),
            Round2 => self.stream(Stream::g, sigma, n),
            Skcn => Stream::h(&[sigma, &[n as u8]]),
        };
        let halves = candidates(8, stream).flat_map(|byte| match (self.scheme, self.eta) {
            (Round2, 3) => [byte % 8, byte >> 5],
            _ => [byte % 16, byte >> 4],
        });
        let accepted = halves.filter_map(|t| match (self.scheme, self.eta) {
            (Skcn, _) => (t < 15).then_some(t % 5 - 2),
            (_, 2) => (t < 15).then_some(2 - t % 5),
            (_, eta) => (t <= 2 * eta).then_some(eta - t),
        });
        first_256(accepted).expect("the stream is endless")
    }

    /// Algorithm 34: the mask y of attempt 0, 1, ….
    pub fn expand_mask(&self, mask_seed: &[u8], attempt: usize) -> Vec<Poly> {
        let gamma1 = self.gamma1;
        let values = 2 * gamma1 - 1;
        let bits = if self.scheme == Skcn { 20 } else { self.z_bits() };
        let polynomial = |i| {
            let stream = self.stream(Stream::h, mask_seed, self.l * attempt + i);
            let accepted = candidates(bits, stream).filter_map(|t| match self.scheme {
                MlDsa | Draft | Round3 => Some(gamma1 - t),
                Round2 => (t < values).then_some(gamma1 - 1 - t),
                Skcn => (t < 2 * values).then_some(gamma1 - 1 - t % values),
            });
            first_256(accepted).expect("the stream is endless")
        };
        (0..self.l).map(polynomial).collect()
    }

    /// Algorithm 29.
    pub fn sample_in_ball(&self, seed: &[u8]) -> Poly {
        let mut stream = Stream::h(&[seed]);
        let signs = unpack(1, &stream.bytes(8));
        let mut c = [0; 256];
        for (i, sign) in (256 - self.tau..256).zip(signs) {
            let j = loop {
                let j = usize::from(stream.bytes(1)[0]);
                if j <= i {
                    break j;
                }
            };
            c[i] = c[j];
            c[j] = 1 - 2 * sign;
        }
        c
    }

    /// c, from the c̃ of a signature. The draft splits that into c̃1 of 256 bits and c̃2, and samples from c̃1.
    pub(crate) fn c_from(&self, c_tilde: &[u8]) -> Poly {
        self.sample_in_ball(if self.scheme == Draft { &c_tilde[..32] } else { c_tilde })
    }

    /// (c̃, c) for the commitment w1. Round 2 and SKCN have no c̃, and sample c from the hash's input.
    pub fn challenge(&self, mu: &[u8], w1: &[Poly]) -> (Vec<u8>, Poly) {
        let input = [mu, &self.encode_w1(w1)].concat();
        let c_tilde = Stream::h(&[&input]).bytes(self.c_tilde_len);
        let c = match self.scheme {
            MlDsa | Draft | Round3 => self.c_from(&c_tilde),
            Round2 | Skcn => self.sample_in_ball(&input),
        };
        (c_tilde, c)
    }
}

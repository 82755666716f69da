//! The challenge c, and the two ways in which signatures carry it.
//!
//! Challenges are public, those of rejected attempts too (round 2 specification, section 4.5).

use super::Steps;
use crate::backend::{N, ones};
use crate::error::{Error, SignatureField};
use crate::params::MAX_TAU;
use crate::poly::Poly;
use crate::secret::{declassify, declassify_in_place};
use crate::streams::{Permute, Sponge};

/// c as a sum of τ powers of X. Exponents go up to 511, since X²⁵⁶ = −1.
#[derive(Clone, Copy)]
pub struct Challenge {
    exponents: [u16; MAX_TAU],
    tau: u8,
}

impl Challenge {
    pub const ZERO: Self = Self { exponents: [0; MAX_TAU], tau: 0 };

    #[inline]
    pub fn terms(&self) -> &[u16] {
        self.exponents.get(..self.tau.into()).unwrap_or_default()
    }

    /// Writes `factor`·c.
    pub fn write(&self, factor: i32, out: &mut Poly) {
        out.fill(0);
        for &exponent in self.terms() {
            out[usize::from(exponent) % N] = factor * (1 - 2 * i32::from(exponent >> 8));
        }
    }

    /// SampleInBall: FIPS 204, Algorithm 29.
    #[inline(never)]
    fn sample(&mut self, tau: usize, stream: &mut Sponge, engine: &mut impl Permute) {
        let mut signs = [0; 8];
        stream.squeeze(engine, &mut signs);
        // Public: the challenge is.
        let signs = declassify(u64::from_le_bytes(signs));

        // 7 to 10: the j of each i. A rejected j is overwritten.
        let (mut choices, mut i) = ([0u8; 64], N - tau);
        while i < N {
            for &j in stream.squeeze_some(engine) {
                // Public: as above.
                let j = declassify(j);
                choices[i % 64] = j;
                i += usize::from(usize::from(j) <= i);
                if i == N {
                    break;
                }
            }
        }

        // 11, 12, from the last step to the first. What is at place p after a step ends at p ^ moves[p].
        let (mut moves, mut signs, mut i) = ([0u8; N], signs.rotate_right(tau as u32), 0u8);
        for exponent in self.exponents.get_mut(..tau).unwrap_or_default().iter_mut().rev() {
            (signs, i) = (signs.rotate_left(1), i.wrapping_sub(1));
            let j = choices[usize::from(i) % 64];
            *exponent = u16::from_le_bytes([j ^ moves[usize::from(j)], signs as u8 & 1]);
            moves[usize::from(j)] = j ^ i ^ moves[usize::from(i)];
        }
        self.tau = tau as u8;
    }
}

/// How the challenge field of a signature comes from H(μ ‖ w1), and c from that field.
pub trait ChallengeCode {
    /// More stack than `commit` uses beyond what a hash does.
    type CommitStack;

    /// The part of the field that is hashed to sample c, if one is.
    fn seed(field: &[u8]) -> Option<&[u8]>;

    /// Writes the field, from a padded `hash`.
    fn commit(steps: Steps, hash: &mut Sponge, engine: &mut impl Permute, field: &mut [u8]);

    /// c, from the field and, if that has a [seed](Self::seed), the `stream` H(seed).
    fn read(
        steps: Steps,
        field: &[u8],
        stream: &mut Sponge,
        engine: &mut impl Permute,
        c: &mut Challenge,
    ) -> Result<(), Error>;

    /// c, from the field alone.
    #[inline(never)]
    fn decode(steps: Steps, field: &[u8], engine: &mut impl Permute, c: &mut Challenge) -> Result<(), Error> {
        let mut stream = Sponge::H;
        if let Some(seed) = Self::seed(field) {
            stream.absorb(engine, seed);
            stream.pad();
        }
        Self::read(steps, field, &mut stream, engine, c)
    }
}

/// The field is the hash c̃, and c is sampled from H of its first `MOST` bytes: by default, all.
pub enum Hashed<const MOST: usize = { usize::MAX }> {}

impl<const MOST: usize> ChallengeCode for Hashed<MOST> {
    type CommitStack = ();

    #[inline(always)]
    fn seed(c_tilde: &[u8]) -> Option<&[u8]> {
        c_tilde.get(..MOST).or(Some(c_tilde))
    }

    #[inline]
    fn commit(_: Steps, hash: &mut Sponge, engine: &mut impl Permute, c_tilde: &mut [u8]) {
        hash.squeeze(engine, c_tilde);
        // Public: the challenge is, and this is its seed.
        declassify_in_place(c_tilde);
    }

    #[inline]
    fn read(
        steps: Steps,
        _: &[u8],
        stream: &mut Sponge,
        engine: &mut impl Permute,
        c: &mut Challenge,
    ) -> Result<(), Error> {
        c.sample(steps.p.row.tau, stream, engine);
        Ok(())
    }
}

/// The field is c itself, sampled straight from the hash: a bit for each coefficient that is not
/// zero, then a little-endian word with their signs in order of position.
pub enum Bitmap {}

impl Bitmap {
    pub const LEN: usize = N / 8 + 8;
}

impl ChallengeCode for Bitmap {
    type CommitStack = [u32; 176];

    #[inline(always)]
    fn seed(_: &[u8]) -> Option<&[u8]> {
        None
    }

    fn commit(steps: Steps, hash: &mut Sponge, engine: &mut impl Permute, field: &mut [u8]) {
        let mut c = Challenge::ZERO;
        c.sample(steps.p.row.tau, hash, engine);
        // The words of the positive coefficients, then those of the negative ones.
        let mut words = [0u64; 8];
        for &exponent in c.terms() {
            words[usize::from(exponent / 64) % 8] |= 1 << (exponent % 64);
        }

        let mut out = [0u64; 5];
        let mut count = 0;
        for i in 0..4 {
            out[i] = words[i] | words[i + 4];
            for position in ones(out[i]) {
                out[4] |= (words[i + 4] >> position & 1) << (count % 64);
                count += 1;
            }
        }
        for (bytes, word) in field.as_chunks_mut().0.iter_mut().zip(out) {
            *bytes = word.to_le_bytes();
        }
    }

    fn read(steps: Steps, field: &[u8], _: &mut Sponge, _: &mut impl Permute, c: &mut Challenge) -> Result<(), Error> {
        const MALFORMED: Error = Error::MalformedSignature(SignatureField::Challenge);
        let (&signs, bitmap) = field.as_chunks().0.split_last().ok_or(MALFORMED)?;
        let mut signs = u64::from_le_bytes(signs);
        let mut count = 0;
        for (i, &word) in bitmap.iter().enumerate() {
            for position in ones(u64::from_le_bytes(word)) {
                let exponent = c.exponents.get_mut(count).ok_or(MALFORMED)?;
                *exponent = (64 * i as u32 + position) as u16 | (signs as u16 & 1) << 8;
                signs >>= 1;
                count += 1;
            }
        }
        c.tau = count as u8;
        if count == steps.p.row.tau && signs == 0 { Ok(()) } else { Err(MALFORMED) }
    }
}

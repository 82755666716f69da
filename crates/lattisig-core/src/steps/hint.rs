//! The hint: FIPS 204, Algorithms 20, 21, 39 and 40.

use super::Steps;
use crate::backend::{Code, N, ones};
use crate::error::{Error, SignatureField};
use crate::poly::Poly;

/// One polynomial of a hint, a bit for each coefficient.
pub type HintBits = [u8; N / 8];

/// The hint of a signature, known to be well formed.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    positions: &'a [u8],
    totals: &'a [u8],
}

impl<'a> Hints<'a> {
    /// The positions of polynomial `i`, unless its total is below the last or above ω.
    #[inline]
    fn positions(&self, i: usize) -> Option<&'a [u8]> {
        let start = self.totals.get(i.wrapping_sub(1)).copied().unwrap_or(0);
        self.positions.get(start.into()..usize::from(*self.totals.get(i)?))
    }
}

impl Steps {
    /// MakeHint(−ct0, r + ct0) for some coefficients. Returns the number of ones. Overwrites `ct0`.
    pub fn make_hint(self, r: &[i32], ct0: &mut [i32], bits: &mut [u8]) -> usize {
        self.backend.make_hint(&self.p.rounding, r, ct0);
        self.backend.pack(Code::plain(1), ct0, bits);
        ct0.iter().sum::<i32>() as usize
    }

    /// HintBitPack. Takes a public hint with at most ω ones.
    pub fn pack_hint(self, hint: &[HintBits], signature: &mut [u8]) {
        let field = self.p.signature.hint.of_mut(signature);
        field.fill(0);
        let Some((positions, totals)) = field.split_at_mut_checked(self.p.row.omega) else { return };
        let mut count = 0;
        for (bits, total) in hint.iter().zip(totals) {
            for (i, &word) in bits.as_chunks().0.iter().enumerate() {
                for one in ones(u64::from_le_bytes(word)) {
                    if let Some(position) = positions.get_mut(count) {
                        *position = (64 * i as u32 + one) as u8;
                    }
                    count += 1;
                }
            }
            *total = count as u8;
        }
    }

    /// HintBitUnpack. Each hint has one encoding, which strong unforgeability needs.
    pub fn unpack_hint(self, signature: &[u8]) -> Result<Hints<'_>, Error> {
        const MALFORMED: Error = Error::MalformedSignature(SignatureField::Hint);
        let field = self.p.signature.hint.of(signature);
        let (positions, totals) = field.split_at_checked(self.p.row.omega).ok_or(MALFORMED)?;
        let hints = Hints { positions, totals };
        let mut used = 0;
        for i in 0..totals.len() {
            let positions = hints.positions(i).ok_or(MALFORMED)?;
            if !positions.is_sorted_by(|a, b| a < b) {
                return Err(MALFORMED);
            }
            used += positions.len();
        }
        if positions.iter().skip(used).any(|&padding| padding != 0) {
            return Err(MALFORMED);
        }
        Ok(hints)
    }

    /// Moves the hinted coefficients of polynomial `i`, so that HighBits(w) becomes UseHint(h, w).
    pub fn use_hint(self, hints: &Hints<'_>, i: usize, w: &mut Poly) {
        let rounding = self.p.rounding;
        for &position in hints.positions(i).unwrap_or_default() {
            let w = &mut w[usize::from(position)];
            *w = rounding.follow_hint(*w);
        }
    }
}

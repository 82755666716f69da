//! Polynomials from streams: FIPS 204, section 7.3.

use super::Steps;
use crate::backend::Candidates;
use crate::poly::Poly;
use crate::streams::Reader;

impl Steps {
    /// Fills `out` with accepted candidates, calling `more` whenever the stream's chunk is used up.
    /// A stream of whole-byte candidates is left just after the last one taken.
    #[inline]
    pub fn sample<E>(
        self,
        rule: &Candidates,
        stream: &mut Reader<'_>,
        mut out: &mut [i32],
        more: impl Fn(&mut Reader<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            let progress = self.backend.accept(rule, stream.unread(), out);
            stream.consume(progress.bits_read / 8);
            out = out.get_mut(progress.accepted..).unwrap_or_default();
            if out.is_empty() {
                return Ok(());
            }
            more(stream)?;
        }
    }

    /// Uniform coefficients in [−bound, bound]: bound − (t mod (2·bound + 1)) for each accepted t,
    /// or its negative. FIPS 204, Algorithms 15 and 31, and the masks of round 2 and SKCN.
    pub fn sample_bounded(self, rule: &Candidates, bound: i32, negate: bool, stream: &mut Reader<'_>, out: &mut Poly) {
        let Ok(()) = self.sample(rule, stream, &mut **out, |stream| {
            stream.refill();
            Ok::<_, core::convert::Infallible>(())
        });
        self.backend.fold(bound, negate, &mut **out);
    }

    /// FIPS 204, Algorithm 34, for one polynomial: the stream is read as a packed z. Its chunks hold
    /// either the whole polynomial or [`PIECE`] coefficients.
    pub fn sample_packed_mask(self, stream: &mut Reader<'_>, y: &mut Poly) {
        let code = self.p.codes.z;
        let mut rest = &mut y[..];
        loop {
            let bytes = stream.unread();
            let len = if bytes.len() < code.poly_len() { PIECE } else { rest.len() };
            let Some((piece, later)) = rest.split_at_mut_checked(len) else { return };
            self.backend.unpack(code, bytes, piece);
            rest = later;
            if rest.is_empty() {
                return;
            }
            stream.refill();
        }
    }
}

/// The candidates in a chunk of a stream that does not buffer a whole polynomial.
pub const PIECE: usize = 16;

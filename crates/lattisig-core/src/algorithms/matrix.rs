//! ExpandA (FIPS 204, Algorithm 32), a row at a time.

use crate::poly::NttPoly;
use crate::schemes::Scheme;
use crate::sets::Definition;
use crate::steps::Steps;
use crate::streams::{Queue, Xof};
use crate::{Error, ParameterSet};

pub type Streams<'a, P, const DEPTH: usize> = <<P as Definition>::Xof as Xof>::Queue<'a, DEPTH>;
pub type StackOf<P> = <<P as Definition>::Xof as Xof>::Stack;

#[inline(always)]
pub fn streams<'a, Q: Queue<'a>>(steps: Steps, rho: &'a [u8]) -> Q {
    Q::new(steps.backend, &steps.p.matrix.stream, rho, steps.p.matrix_nonces)
}

/// Fills the first l entries of `row`.
pub fn next_row<'a, P: ParameterSet>(
    steps: Steps,
    streams: &mut impl Queue<'a>,
    row: &mut [NttPoly],
) -> Result<(), Error> {
    for entry in &mut row[..steps.p.row.l] {
        streams.next(|stream| P::Scheme::sample_matrix(steps, stream, entry.entries_mut()))?;
    }
    Ok(())
}

//! The kernels that no implementation can do without, for the benchmarks to time.

use core::hint::black_box;

use crate::backend::{MAX_LANES, State, States};
use crate::poly::Poly;
use crate::{Backend, ParameterSet};

/// One unit of work.
#[derive(Clone, Copy)]
pub enum Unit {
    /// Keccak-f on one state, in a call with every lane full.
    Permutation,
    /// An NTT.
    Transform,
    /// An inverse NTT.
    InverseTransform,
    /// The product of two transforms, in a row of l.
    Product,
}

/// Calls the kernel of `unit` that many times, and returns how many units that was.
pub fn repeat<P: ParameterSet>(backend: Backend, unit: Unit, calls: usize) -> usize {
    let (mut states, mut polys): ([State; MAX_LANES], P::L<Poly>) = (bytemuck::zeroed(), bytemuck::zeroed());
    let (ring, mut out) = (P::PARAMS.ring, Poly::ZERO);
    for _ in 0..calls {
        let polys = black_box(polys.as_mut());
        match unit {
            Unit::Permutation => { States::NONE }.set(&mut states[..backend.lanes()]).permute(backend),
            // Zeros stay within the kernels' bounds, and take as long as any other value.
            Unit::Transform => polys.iter_mut().for_each(|poly| backend.ntt(ring, poly)),
            Unit::InverseTransform => polys.iter_mut().for_each(|poly| backend.inverse_ntt(ring, poly)),
            Unit::Product => {
                let row = bytemuck::must_cast_slice(polys);
                backend.dot(ring, row, row, black_box(&mut out));
            }
        }
    }
    black_box(&states);
    calls * if matches!(unit, Unit::Permutation) { backend.lanes() } else { P::PARAMS.row.l }
}

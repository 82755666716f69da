//! Several unrelated hashes, one in each lane.

use super::{SHAKE256, Sponge};
use crate::backend::{Backend, Interleaved, LaneSet};

/// Absorbs the parts of each input into H, and leaves its sponge ready to squeeze without a
/// permutation. Takes at most as many inputs as the backend has lanes.
#[inline(never)]
pub fn hash_together<const PARTS: usize>(
    backend: Backend,
    inputs: &mut [Option<[&[u8]; PARTS]>],
    sponges: &mut [Sponge],
) {
    let mut states = Interleaved::ZERO;
    loop {
        let (mut busy, mut ending) = (LaneSet::EMPTY, LaneSet::EMPTY);
        for (lane, input) in inputs.iter_mut().enumerate() {
            let Some(parts) = input else { continue };
            busy = busy.with(lane);
            if absorb_block(&mut states, lane, parts) {
                (*input, ending) = (None, ending.with(lane));
            }
        }
        if busy == LaneSet::EMPTY {
            return;
        }
        states.permute(backend, busy);
        for lane in ending.iter() {
            sponges[lane] = Sponge::H;
            states.copy_out(lane, &mut sponges[lane].state);
        }
    }
}

/// Takes one block off the front of `parts`. Tells whether it was the last, and so padded.
#[inline]
fn absorb_block(states: &mut Interleaved, lane: usize, parts: &mut [&[u8]]) -> bool {
    if let Some(first) = parts.iter_mut().find(|part| !part.is_empty())
        && let Some((block, rest)) = first.split_first_chunk::<SHAKE256>()
    {
        states.absorb(lane, 0, block.as_chunks().0);
        *first = rest;
        return false;
    }
    let mut block = Sponge::H;
    parts.iter_mut().for_each(|part| *part = block.absorb_block(part));
    let is_last = block.due().is_none();
    if is_last {
        block.pad();
    }
    states.absorb(lane, 0, block.state.0[..SHAKE256].as_chunks().0);
    is_last
}

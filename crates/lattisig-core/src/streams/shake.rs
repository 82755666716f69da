//! Streams of SHAKE(seed ‖ nonce), several at a time.
//!
//! A stream's state lies in its slot. Each permutation writes the new state one block further on, over the old
//! one's capacity, and so leaves the blocks behind it in order.

use super::queue::{Begun, MAX_DEPTH, SLOT};
use super::{Permute, Plan, Reader, Sponge, StreamKind, Xof};
use crate::backend::{MAX_LANES, State, States, ones};
use crate::secret::{KernelStack, SMALL_KERNELS, wipe};

/// It holds no secret: those are in the slots.
pub struct Shake {
    /// A bit for each slot whose stream is begun but not complete, and how many those are.
    filling: u32,
    count: usize,
    /// The words of each of those streams so far.
    lengths: [u8; MAX_DEPTH],
    /// Where there are more streams than lanes, they take turns from this slot on.
    turn: u32,
}

impl Xof for Shake {
    const IDLE: Self = Self { filling: 0, count: 0, lengths: [0; MAX_DEPTH], turn: 0 };

    type Stack = [u32; if SMALL_KERNELS { 256 } else { size_of::<KernelStack>() / 4 }];

    #[inline]
    fn read_one<R>(
        keccak: &mut impl Permute,
        kind: &StreamKind,
        seed: &[u8],
        nonce: u16,
        buffer: &mut [u8],
        read: impl FnOnce(&mut Reader<'_>) -> R,
    ) -> R {
        let mut sponge = Sponge::H;
        // Seed and nonce together are shorter than a block.
        sponge.reset(kind.rate);
        sponge.absorb_block(seed);
        sponge.absorb_block(nonce.to_le_bytes().get(..kind.nonce_len).unwrap_or_default());
        sponge.pad();
        let result = if buffer.is_empty() {
            // The state is its own buffer, of which the reader sees a block.
            let mut permute =
                |state: &mut [u8]| _ = bytemuck::try_from_bytes_mut(state).map(|state| keccak.permute(state));
            permute(&mut sponge.state.0);
            read(&mut Reader { source: &mut permute, buffer: &mut sponge.state.0, position: 0, end: kind.rate })
        } else {
            let mut source = |out: &mut [u8]| sponge.squeeze(keccak, out);
            source(buffer);
            read(&mut Reader::new(buffer, &mut source))
        };
        wipe(&mut sponge);
        result
    }

    #[inline]
    fn complete_oldest(&mut self, plan: &mut Plan, chunks: &mut [u8]) -> usize {
        while !plan.has_begun_oldest() || self.filling >> plan.oldest_slot() & 1 == 1 {
            self.permute_beside(plan, chunks, &mut { States::NONE });
        }
        plan.oldest_slot() * SLOT
    }

    #[inline]
    fn fills_lanes(&self, plan: &Plan) -> bool {
        // Streams that may never be taken are worth only lanes that are nearly free.
        let lanes_pay = plan.backend.lanes_pay_for(if plan.is_open_ended() { 2 } else { MAX_LANES });
        lanes_pay && (self.count > 0 || plan.can_begin())
    }

    #[inline(never)]
    fn permute_beside<'a>(&mut self, plan: &mut Plan, chunks: &'a mut [u8], states: &mut States<'a>) {
        let (backend, kind) = (plan.backend, plan.kind);
        let is_speculation = plan.is_open_ended() && (states.len() > 0 || plan.row_len() <= backend.cheap_lanes());
        let lanes = if is_speculation { backend.cheap_lanes() } else { backend.lanes() };

        // The last few streams share the lanes with those before them, and all end together.
        let wanted = if self.count + plan.left_to_begin() < 2 * lanes { 2 * lanes } else { lanes };
        while self.count < wanted
            && let Some(stream) = plan.begin()
        {
            open(chunks[stream.slot * SLOT..].first_chunk_mut().expect("a slot holds a state"), plan, &stream);
            (self.filling, self.count) = (self.filling | 1 << stream.slot, self.count + 1);
            self.lengths[stream.slot % MAX_DEPTH] = 0;
        }

        // Streams that have the lanes to themselves keep them until the first is complete.
        let (rate, chunk) = (kind.rate / 8, kind.chunk.div_ceil(8));
        if states.len() == 0 && self.count <= lanes {
            let longest = ones(self.filling.into()).map(|slot| self.lengths[slot as usize % MAX_DEPTH]).max();
            let left = chunk - usize::from(longest.unwrap_or(0));
            *states = States::repeated(1 + (1..6).filter(|blocks| blocks * rate < left).count() as u8, rate as u8);
        }

        let (gain, mut filling, mut count, mut turn) = (states.times() * rate, self.filling, self.count, self.turn);
        let (first, mut waiting) = (turn, filling.rotate_right(turn));
        states.fill(lanes.min(states.len() + count), chunks, || {
            let slot = (first + waiting.trailing_zeros()) as usize % MAX_DEPTH;
            waiting &= waiting.wrapping_sub(1);
            let length = usize::from(self.lengths[slot]);
            (self.lengths[slot], turn) = ((length + gain) as u8, slot as u32 + 1);
            if length + gain >= chunk {
                (filling, count) = (filling & !(1 << slot), count - 1);
            }
            (slot * (SLOT / 8) + length.saturating_sub(rate), slot * (SLOT / 8) + length)
        });
        (self.filling, self.count, self.turn) = (filling, count, turn);
        assert!(states.len() > 0, "no stream is left");
        states.permute(backend);
    }

    #[inline]
    fn clear(&mut self) {
        *self = Self::IDLE;
    }
}

/// Writes the state that has absorbed seed ‖ nonce, with its padding. Every seed is whole words.
#[inline(always)]
fn open(state: &mut [u8; size_of::<State>()], plan: &Plan, stream: &Begun) {
    let (seed, rest) = state.split_first_chunk_mut().expect("a seed is shorter than a state");
    *seed = *plan.padded_seed(stream.seed);
    rest.fill(0);
    let (words, nonce_bits) = (state.as_chunks_mut().0, 8 * plan.kind.nonce_len);
    let nonce = u64::from(stream.nonce) & ((1 << nonce_bits) - 1);
    words[plan.seed(stream.seed).len() / 8] = (nonce | 0x1f << nonce_bits).to_le_bytes();
    words[plan.kind.rate / 8 - 1] = (0x80u64 << 56).to_le_bytes();
}

//! Streams of SHAKE(seed ‖ nonce), one in each lane.
//!
//! A stream stays in its lane from its first block to its last, and gives up only the blocks. A
//! *guest*, the state of some other hash, changes places with a lane's state for one permutation.

use bytemuck::Zeroable;

use super::queue::SLOT;
use super::{Permute, Plan, Reader, Sponge, StreamKind, Xof};
use crate::backend::{Interleaved, LaneSet, MAX_LANES, State};
use crate::secret::{KernelStack, SMALL_KERNELS, wipe};

pub struct Shake {
    states: Interleaved,
    /// The lanes that hold a stream.
    busy: LaneSet,
    /// For each of those, the slot of its chunk, and where its next block goes.
    slots: [u8; MAX_LANES],
    next_block: [usize; MAX_LANES],
    /// How many guests there have been.
    guests: usize,
    /// The state of every stream before its first permutation, but for the nonce.
    opened: Sponge,
}

#[allow(unsafe_code)]
// SAFETY: every field is made of integers.
unsafe impl Zeroable for Shake {}

/// Seed and nonce together are shorter than a block.
#[inline]
fn open(sponge: &mut Sponge, kind: &StreamKind, seed: &[u8], nonce: u16) {
    sponge.reset(kind.rate);
    sponge.absorb_block(seed);
    sponge.absorb_block(nonce.to_le_bytes().get(..kind.nonce_len).unwrap_or_default());
    sponge.pad();
}

impl Xof for Shake {
    const IDLE: Self = bytemuck::zeroed();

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
        open(&mut sponge, kind, seed, nonce);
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
        if plan.backend.lanes() == 1 {
            return self.squeeze_alone(plan, chunks);
        }
        while !plan.has_begun_oldest() || self.is_filling(plan.oldest_slot()) {
            self.step(plan, chunks, None);
        }
        plan.oldest_slot() * SLOT
    }

    #[inline]
    fn permute_beside(&mut self, plan: &mut Plan, chunks: &mut [u8], guest: &mut State) {
        // The next attempt's masks may never be needed, so they are worth only lanes that are nearly free.
        let lanes_pay = plan.backend.lanes_pay_for(if plan.kind.secret { 2 } else { MAX_LANES });
        if lanes_pay && (self.busy != LaneSet::EMPTY || plan.can_begin()) {
            self.step(plan, chunks, Some(guest));
        } else {
            plan.backend.keccak(guest);
        }
    }

    #[inline]
    fn clear(&mut self) {
        wipe(self);
    }
}

impl Shake {
    #[inline]
    fn is_filling(&self, slot: usize) -> bool {
        self.busy.iter().any(|lane| usize::from(self.slots[lane]) == slot)
    }

    fn squeeze_alone(&mut self, plan: &mut Plan, chunks: &mut [u8]) -> usize {
        let (slot, nonce) = plan.begin().expect("a stream is left");
        open(&mut self.opened, plan.kind, plan.seed(), nonce);
        self.opened.squeeze(&mut plan.backend, &mut chunks[slot * SLOT..][..plan.kind.chunk]);
        slot * SLOT
    }

    /// One permutation of the guest and of the streams in the other lanes.
    #[inline(never)]
    fn step(&mut self, plan: &mut Plan, chunks: &mut [u8], guest: Option<&mut State>) {
        let backend = plan.backend;
        // Only cheap lanes are spent on masks that may never be needed.
        let is_speculation = plan.kind.secret && (guest.is_some() || plan.row_len() <= backend.cheap_lanes());
        let lanes = if is_speculation { backend.cheap_lanes() } else { backend.lanes() };
        if self.busy.first_absent() < lanes {
            self.begin_streams(plan, lanes);
        }

        let mut advancing = self.busy;
        if let Some(guest) = guest {
            // Full lanes are lent in turn. Were it always the same one, its last stream would finish alone.
            self.guests = self.guests.wrapping_add(1);
            let free = self.busy.first_absent();
            let lane = if free < lanes { free } else { self.guests & (lanes - 1) };
            advancing = advancing.without(lane);
            self.states.swap(lane, guest);
            self.states.permute(backend, advancing.with(lane));
            self.states.swap(lane, guest);
        } else {
            assert!(advancing != LaneSet::EMPTY, "no stream is left");
            self.states.permute(backend, advancing);
        }

        backend.copy_blocks(&self.states, advancing, plan.kind.rate, chunks, &self.next_block);
        for lane in advancing.iter() {
            self.next_block[lane] += plan.kind.rate;
            if self.next_block[lane] >= usize::from(self.slots[lane]) * SLOT + plan.kind.chunk {
                self.busy = self.busy.without(lane);
            }
        }
    }

    /// Gives the next streams to those of the first `lanes` lanes that are free.
    fn begin_streams(&mut self, plan: &mut Plan, lanes: usize) {
        if plan.is_new() {
            open(&mut self.opened, plan.kind, plan.seed(), 0);
        }
        let (mut fresh, mut nonces) = (LaneSet::EMPTY, [[0; 8]; MAX_LANES]);
        let busy = self.busy;
        for lane in (0..lanes).filter(|&lane| !busy.contains(lane)) {
            let Some((slot, nonce)) = plan.begin() else { break };
            (self.slots[lane], self.next_block[lane]) = (slot as u8, slot * SLOT);
            nonces[lane] = (u64::from(nonce) & ((1 << (8 * plan.kind.nonce_len)) - 1)).to_le_bytes();
            (fresh, self.busy) = (fresh.with(lane), self.busy.with(lane));
        }
        if fresh != LaneSet::EMPTY {
            plan.backend.fill_lanes(&mut self.states, fresh, &self.opened.state);
            // Every seed is whole words.
            fresh.iter().for_each(|lane| self.states.absorb(lane, plan.seed().len() / 8, &[nonces[lane]]));
        }
    }
}

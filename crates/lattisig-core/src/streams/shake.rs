//! Streams of SHAKE(seed ‖ nonce), one in each lane.
//!
//! A stream stays in its lane from its first block to its last, and gives up only the blocks. A
//! *guest*, the state of some other hash, borrows lane 0 for one permutation.

use bytemuck::Zeroable;

use super::queue::SLOT;
use super::{Permute, Plan, Reader, Sponge, StreamKind, Xof};
use crate::backend::{Interleaved, LaneSet, MAX_LANES, State};
use crate::secret::{KernelStack, SMALL_KERNELS, wipe};

const GUEST: usize = 0;

pub struct Shake {
    states: Interleaved,
    /// The lanes that hold a stream.
    busy: LaneSet,
    /// For each of those, the slot of its chunk, and where its next block goes.
    slots: [u8; MAX_LANES],
    next_block: [usize; MAX_LANES],
    /// The slots whose chunks are begun and not complete, a bit for each.
    incomplete: u32,
    /// The stream that a guest drove out of its lane, until another is free.
    parked: Parked,
    /// The state of every stream before its first permutation, but for the nonce.
    opened: Sponge,
}

struct Parked {
    is_present: bool,
    slot: u8,
    next_block: usize,
    /// With one lane nothing is parked, and firmware has no stack to spare.
    state: [State; (MAX_LANES > 1) as usize],
}

#[allow(unsafe_code)]
// SAFETY: every field is made of integers and a `bool`.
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
        while !plan.has_begun_oldest() || self.incomplete >> plan.oldest_slot() & 1 == 1 {
            self.step(plan, chunks, None);
        }
        plan.oldest_slot() * SLOT
    }

    #[inline]
    fn permute_beside(&mut self, plan: &mut Plan, chunks: &mut [u8], guest: &mut State) {
        // The next attempt's masks may never be needed, so they are worth only lanes that are nearly free.
        let lanes_pay = plan.backend.lanes_pay_for(if plan.kind.secret { 2 } else { MAX_LANES });
        if lanes_pay && (self.incomplete != 0 || plan.can_begin()) {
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
    fn squeeze_alone(&mut self, plan: &mut Plan, chunks: &mut [u8]) -> usize {
        let (slot, nonce) = plan.begin().expect("a stream is left");
        open(&mut self.opened, plan.kind, plan.seed(), nonce);
        self.opened.squeeze(&mut plan.backend, &mut chunks[slot * SLOT..][..plan.kind.chunk]);
        slot * SLOT
    }

    /// One permutation of the guest and of every lane that has work.
    #[inline(never)]
    fn step(&mut self, plan: &mut Plan, chunks: &mut [u8], guest: Option<&mut State>) {
        let backend = plan.backend;
        if guest.is_some() && self.busy.contains(GUEST) {
            self.park(GUEST);
        }
        self.occupy_lanes(plan, guest.is_none());
        if let Some(guest) = guest {
            self.states.copy_in(GUEST, guest);
            self.states.permute(backend, self.busy.with(GUEST));
            self.states.copy_out(GUEST, guest);
        } else {
            assert!(self.busy != LaneSet::EMPTY, "no stream is left");
            self.states.permute(backend, self.busy);
        }

        backend.copy_blocks(&self.states, self.busy, plan.kind.rate, chunks, &self.next_block);
        for lane in self.busy.iter() {
            self.next_block[lane] += plan.kind.rate;
            if self.next_block[lane] >= usize::from(self.slots[lane]) * SLOT + plan.kind.chunk {
                self.incomplete &= !(1 << self.slots[lane]);
                self.busy = self.busy.without(lane);
            }
        }
    }

    fn park(&mut self, lane: usize) {
        let parked = &mut self.parked;
        debug_assert!(!parked.is_present, "it takes a free lane before any new stream does");
        (parked.is_present, parked.slot, parked.next_block) = (true, self.slots[lane], self.next_block[lane]);
        parked.state.iter_mut().for_each(|state| self.states.copy_out(lane, state));
        self.busy = self.busy.without(lane);
    }

    /// Gives the free lanes to the oldest streams that have none, and the guest's lane last.
    fn occupy_lanes(&mut self, plan: &mut Plan, guests_too: bool) {
        let backend = plan.backend;
        // Only cheap lanes are spent on masks that may never be needed.
        let is_speculation = plan.kind.secret && (!guests_too || plan.row_len() <= backend.cheap_lanes());
        let lanes = if is_speculation { backend.cheap_lanes() } else { backend.lanes() };
        if (if guests_too { self.busy } else { self.busy.with(GUEST) }).has_first(lanes) {
            return;
        }
        if plan.is_new() {
            open(&mut self.opened, plan.kind, plan.seed(), 0);
        }
        let (mut fresh, mut nonces) = (LaneSet::EMPTY, [[0; 8]; MAX_LANES]);
        for lane in (1..lanes).chain(guests_too.then_some(GUEST)) {
            if self.busy.contains(lane) {
                continue;
            } else if core::mem::take(&mut self.parked.is_present) {
                (self.slots[lane], self.next_block[lane]) = (self.parked.slot, self.parked.next_block);
                self.parked.state.iter().for_each(|state| self.states.copy_in(lane, state));
            } else if let Some((slot, nonce)) = plan.begin() {
                (self.slots[lane], self.next_block[lane]) = (slot as u8, slot * SLOT);
                self.incomplete |= 1 << slot;
                nonces[lane] = (u64::from(nonce) & ((1 << (8 * plan.kind.nonce_len)) - 1)).to_le_bytes();
                fresh = fresh.with(lane);
            } else {
                break;
            }
            self.busy = self.busy.with(lane);
        }
        if fresh != LaneSet::EMPTY {
            backend.fill_lanes(&mut self.states, fresh, &self.opened.state);
            // Every seed is whole words.
            fresh.iter().for_each(|lane| self.states.absorb(lane, plan.seed().len() / 8, &[nonces[lane]]));
        }
    }
}

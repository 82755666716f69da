//! The streams of one or more seeds, handed out in order and computed ahead of their turn.

use super::{MAX_CHUNK, Nonces, Permute, Reader, SHAKE256, StreamKind, Xof};
use crate::backend::{Backend, MAX_LANES, State, States};
use crate::scratch::{AnyRoom, Room, Scratch};
use crate::secret::wipe;

/// The place of one stream's first chunk: up to five blocks, and the state whose start is the sixth.
pub(super) const SLOT: usize = (5 * SHAKE256 + size_of::<State>()).next_multiple_of(64);

/// SKCN's K ‖ μ.
const MAX_SEED_LEN: usize = 80;

pub(super) const MAX_DEPTH: usize = depth(MAX_LANES, 32);

/// How many streams are worth beginning ahead of their turn. Hashing the largest public
/// key takes as long as four streams of the matrix do in each lane.
const fn depth(lanes: usize, at_most: usize) -> usize {
    let useful = if lanes == 1 { 1 } else { 4 * lanes };
    if useful < at_most { useful } else { at_most }
}

/// The bytes that a queue needs for up to `streams` at a time, which is at most 32.
pub const fn room(streams: usize) -> usize {
    depth(MAX_LANES, streams) * SLOT
}

/// Which streams there are, and which have been begun and taken. Stream n has slot n mod `depth`.
pub struct Plan {
    pub(super) backend: Backend,
    pub(super) kind: &'static StreamKind,
    /// Each is followed by zeros, and has a stream for each of `nonces`, counted from its first nonce.
    seeds: [[u8; MAX_SEED_LEN]; MAX_LANES],
    first_nonces: [u16; MAX_LANES],
    seed_len: usize,
    seeds_added: usize,
    nonces: Nonces,
    count: usize,
    depth: usize,
    /// taken ≤ begun ≤ taken + depth.
    taken: Place,
    begun: Place,
}

/// A place in the order of the streams.
#[derive(Clone, Copy)]
struct Place {
    index: usize,
    slot: usize,
    seed: usize,
    row: u16,
    column: u16,
}

/// A stream that has just been given its slot.
pub(super) struct Begun {
    pub slot: usize,
    pub seed: usize,
    pub nonce: u16,
}

impl Place {
    const FIRST: Self = Self { index: 0, slot: 0, seed: 0, row: 0, column: 0 };

    /// Returns the index of the seed and the nonce, and moves on.
    #[inline]
    fn advance(&mut self, first_nonces: &[u16; MAX_LANES], nonces: &Nonces, depth: usize) -> (usize, u16) {
        let seed = self.seed % MAX_LANES;
        let nonce = first_nonces[seed] + nonces.at(self.row.into(), self.column.into());
        (self.index, self.column) = (self.index + 1, self.column + 1);
        self.slot = if self.slot + 1 == depth { 0 } else { self.slot + 1 };
        if self.column == nonces.columns {
            (self.row, self.column) = (self.row + 1, 0);
            if self.row == nonces.rows {
                (self.seed, self.row) = (self.seed + 1, 0);
            }
        }
        (seed, nonce)
    }
}

impl Plan {
    #[inline]
    pub(super) fn seed(&self, index: usize) -> &[u8] {
        &self.padded_seed(index)[..self.seed_len]
    }

    #[inline]
    pub(super) fn padded_seed(&self, index: usize) -> &[u8; MAX_SEED_LEN] {
        &self.seeds[index % MAX_LANES]
    }

    /// Whether only the current row of streams is certain to be wanted, as with the masks of attempt after attempt.
    #[inline]
    pub(super) fn is_open_ended(&self) -> bool {
        self.kind.secret && self.nonces.rows > 1
    }

    #[inline]
    pub(super) fn row_len(&self) -> usize {
        self.nonces.columns.into()
    }

    #[inline]
    fn bytes_in_use(&self) -> usize {
        self.depth.min(self.count) * SLOT
    }

    /// The oldest stream is the next to be taken.
    #[inline]
    pub(super) fn has_begun_oldest(&self) -> bool {
        self.begun.index > self.taken.index
    }

    #[inline]
    pub(super) fn oldest_slot(&self) -> usize {
        self.taken.slot
    }

    /// That of the next stream to be begun.
    #[inline]
    pub(super) fn next_slot(&self) -> usize {
        self.begun.slot
    }

    #[inline]
    pub(super) fn next_seed(&self) -> usize {
        self.begun.seed
    }

    #[inline]
    pub(super) fn left_to_begin(&self) -> usize {
        self.count - self.begun.index
    }

    #[inline]
    pub(super) fn can_begin(&self) -> bool {
        self.begun.index < self.count.min(self.taken.index + self.depth)
    }

    /// One more stream, if there is one and room for it.
    #[inline]
    pub(super) fn begin(&mut self) -> Option<Begun> {
        self.can_begin().then(|| {
            let slot = self.next_slot();
            let (seed, nonce) = self.begun.advance(&self.first_nonces, &self.nonces, self.depth);
            Begun { slot, seed, nonce }
        })
    }
}

/// A hash that permutes through the queue advances the coming streams in the lanes that it would
/// leave idle. All that the queue has seen is wiped on drop.
pub struct Queue<X: Xof, R: ?Sized + AsMut<AnyRoom> = AnyRoom> {
    plan: Plan,
    xof: X,
    slots: usize,
    /// How many bytes of `chunks` have held secrets.
    secret_len: usize,
    chunks: Scratch<R>,
}

impl<X: Xof, const N: usize> Queue<X, Room<N>> {
    /// A queue with no streams yet. `N` comes from [`room`].
    #[inline(always)]
    pub fn new(backend: Backend) -> Self {
        let plan = Plan {
            backend,
            kind: &StreamKind { rate: SHAKE256, nonce_len: 0, chunk: 0, secret: false },
            seeds: [[0; MAX_SEED_LEN]; MAX_LANES],
            first_nonces: [0; MAX_LANES],
            seed_len: 0,
            seeds_added: 0,
            nonces: Nonces::counting(0),
            count: 0,
            depth: 0,
            taken: Place::FIRST,
            begun: Place::FIRST,
        };
        Self { plan, xof: X::IDLE, slots: const { N / SLOT }, secret_len: 0, chunks: Scratch::new() }
    }
}

impl<X: Xof, R: ?Sized + AsMut<AnyRoom>> Queue<X, R> {
    /// Drops the streams that are left.
    fn clear(&mut self) {
        if self.plan.count == 0 {
            return;
        }
        wipe(&mut self.plan.seeds);
        self.xof.clear();
        if self.plan.kind.secret {
            self.secret_len = self.secret_len.max(self.plan.bytes_in_use());
        }
        (self.plan.count, self.plan.taken, self.plan.begun) = (0, Place::FIRST, Place::FIRST);
    }
}

impl<X: Xof> Queue<X> {
    /// Drops the streams that are left. Each seed that [`Self::add`] then gives has a stream for each of `nonces`.
    #[inline]
    pub fn start(&mut self, kind: &'static StreamKind, nonces: Nonces) {
        debug_assert!(kind.chunk <= MAX_CHUNK.min(6 * kind.rate));
        self.clear();
        let plan = &mut self.plan;
        (plan.kind, plan.nonces, plan.seeds_added) = (kind, nonces, 0);
        // Streams that may never be taken are not begun far ahead.
        let backend = plan.backend;
        plan.depth = depth(
            backend.lanes(),
            self.slots.min(if plan.is_open_ended() { 2 * backend.cheap_lanes() } else { MAX_DEPTH }),
        );
    }

    /// Takes up to [`MAX_LANES`] seeds of one length, each with a number to add to its nonces.
    #[inline]
    pub fn add(&mut self, seed: &[u8], first_nonce: u16) {
        let plan = &mut self.plan;
        debug_assert!(seed.len().is_multiple_of(8) && plan.depth > 0);
        plan.seeds[plan.seeds_added][..seed.len()].copy_from_slice(seed);
        plan.first_nonces[plan.seeds_added] = first_nonce;
        (plan.seed_len, plan.seeds_added) = (seed.len(), plan.seeds_added + 1);
        plan.count += usize::from(plan.nonces.rows) * usize::from(plan.nonces.columns);
    }

    #[inline]
    pub fn backend(&self) -> Backend {
        self.plan.backend
    }

    /// Whether a hash that permutes through the queue now would share its lanes with streams.
    #[inline]
    pub fn fills_lanes(&self) -> bool {
        self.xof.fills_lanes(&self.plan)
    }

    /// Lets `read` have the next stream. There must be one.
    #[inline]
    pub fn next<T>(&mut self, read: impl FnOnce(&mut Reader<'_>) -> T) -> T {
        let plan = &mut self.plan;
        debug_assert!(plan.taken.index < plan.count);
        let chunks = self.chunks.first(plan.bytes_in_use());
        let start = self.xof.complete_oldest(plan, chunks);
        let (seed, nonce) = plan.taken.advance(&plan.first_nonces, &plan.nonces, plan.depth);

        // A second chunk is rare, so the stream is computed again up to it.
        let mut skipped = 0;
        let mut source = |out: &mut [u8]| {
            skipped += 1;
            X::read_one(&mut { Backend::PORTABLE }, plan.kind, plan.seed(seed), nonce, out, |stream| {
                (0..skipped).for_each(|_| stream.refill())
            });
        };
        read(&mut Reader::new(&mut chunks[start..][..plan.kind.chunk], &mut source))
    }

    #[inline]
    pub(super) fn permute_beside<'a>(&'a mut self, states: &mut States<'a>) {
        if !self.fills_lanes() {
            return states.permute(self.plan.backend);
        }
        let chunks = self.chunks.first(self.plan.bytes_in_use());
        self.xof.permute_beside(&mut self.plan, chunks, states);
    }
}

impl<X: Xof> Permute for &mut Queue<X> {
    #[inline(never)]
    fn permute(&mut self, state: &mut State) {
        self.permute_beside({ States::NONE }.set([state]));
    }
}

impl<X: Xof, R: ?Sized + AsMut<AnyRoom>> Drop for Queue<X, R> {
    fn drop(&mut self) {
        self.clear();
        let chunks = self.chunks.first(self.secret_len);
        chunks.fill(0);
        zeroize::optimization_barrier(chunks);
    }
}

//! The streams of one seed, handed out in order and computed ahead of their turn.

use super::{MAX_CHUNK, Nonces, Permute, Reader, SHAKE256, StreamKind, Xof};
use crate::backend::{BLOCK_ROOM, Backend, MAX_LANES, State};
use crate::scratch::{AnyRoom, Room, Scratch};
use crate::secret::wipe;

/// The place of one stream's first chunk. The copy of its last block may run over the chunk's end.
pub(super) const SLOT: usize = (5 * SHAKE256 + BLOCK_ROOM).next_multiple_of(64);

/// SKCN's K ‖ μ.
const MAX_SEED_LEN: usize = 80;

/// How many streams are worth beginning ahead of their turn: a power of two. Hashing the largest public
/// key takes as long as four streams of the matrix do in each lane.
const fn depth(lanes: usize, at_most: usize) -> usize {
    let useful = if lanes == 1 { 1 } else { 4 * lanes };
    if useful < at_most { useful } else { at_most }
}

/// The bytes that a queue needs for up to `streams` at a time: none, or a power of two up to 32.
pub const fn room(streams: usize) -> usize {
    depth(MAX_LANES, streams) * SLOT
}

/// Which streams there are, and which have been begun and taken. Stream n has slot n mod `depth`.
pub struct Plan {
    pub(super) backend: Backend,
    pub(super) kind: &'static StreamKind,
    seed: [u8; MAX_SEED_LEN],
    seed_len: usize,
    nonces: Nonces,
    depth: usize,
    /// taken ≤ begun ≤ taken + depth.
    taken: Place,
    begun: Place,
}

/// A place in the order of the streams.
#[derive(Clone, Copy)]
struct Place {
    index: usize,
    row: usize,
    column: usize,
}

impl Place {
    const FIRST: Self = Self { index: 0, row: 0, column: 0 };

    /// Returns the nonce, and moves on.
    #[inline]
    fn advance(&mut self, nonces: &Nonces) -> u16 {
        let nonce = nonces.at(self.row, self.column);
        (self.index, self.column) = (self.index + 1, self.column + 1);
        if self.column == usize::from(nonces.columns) {
            (self.row, self.column) = (self.row + 1, 0);
        }
        nonce
    }
}

impl Plan {
    #[inline]
    pub(super) fn seed(&self) -> &[u8] {
        &self.seed[..self.seed_len]
    }

    #[inline]
    fn count(&self) -> usize {
        usize::from(self.nonces.rows) * usize::from(self.nonces.columns)
    }

    /// How many streams are certain to be wanted together.
    #[inline]
    pub(super) fn row_len(&self) -> usize {
        self.nonces.columns.into()
    }

    #[inline]
    fn bytes_in_use(&self) -> usize {
        self.depth.min(self.count()) * SLOT
    }

    #[inline]
    pub(super) fn is_new(&self) -> bool {
        self.begun.index == 0
    }

    /// The oldest stream is the next to be taken.
    #[inline]
    pub(super) fn has_begun_oldest(&self) -> bool {
        self.begun.index > self.taken.index
    }

    #[inline]
    pub(super) fn oldest_slot(&self) -> usize {
        self.taken.index & (self.depth - 1)
    }

    #[inline]
    pub(super) fn can_begin(&self) -> bool {
        self.begun.index < self.count().min(self.taken.index + self.depth)
    }

    /// The slot and the nonce of one more stream, if there is one and room for it.
    #[inline]
    pub(super) fn begin(&mut self) -> Option<(usize, u16)> {
        self.can_begin().then(|| (self.begun.index & (self.depth - 1), self.begun.advance(&self.nonces)))
    }
}

/// A hash that permutes through the queue advances the coming streams in the lanes that it would
/// leave idle. All that the queue has seen is wiped on drop.
pub struct Queue<X: Xof, R: ?Sized + AsMut<AnyRoom> = AnyRoom> {
    plan: Plan,
    xof: X,
    chunks: Scratch<R>,
}

impl<X: Xof, const N: usize> Queue<X, Room<N>> {
    /// A queue with no streams yet. `N` comes from [`room`].
    #[inline(always)]
    pub fn new(backend: Backend) -> Self {
        let plan = Plan {
            backend,
            kind: &StreamKind { rate: SHAKE256, nonce_len: 0, chunk: 0, secret: false },
            seed: [0; MAX_SEED_LEN],
            seed_len: 0,
            nonces: Nonces::counting(0),
            depth: depth(backend.lanes(), const { N / SLOT }),
            taken: Place::FIRST,
            begun: Place::FIRST,
        };
        Self { plan, xof: X::IDLE, chunks: Scratch::new() }
    }
}

impl<X: Xof, R: ?Sized + AsMut<AnyRoom>> Queue<X, R> {
    fn clear(&mut self) {
        wipe(&mut self.plan.seed);
        if self.plan.is_new() {
            return;
        }
        self.xof.clear();
        if self.plan.kind.secret {
            let chunks = self.chunks.first(self.plan.bytes_in_use());
            chunks.fill(0);
            zeroize::optimization_barrier(chunks);
        }
    }
}

impl<X: Xof> Queue<X> {
    /// Drops the streams that are left, and goes on with those of `seed`.
    #[inline]
    pub fn start(&mut self, kind: &'static StreamKind, seed: &[u8], nonces: Nonces) {
        debug_assert!(seed.len().is_multiple_of(8) && self.plan.depth.is_power_of_two());
        debug_assert!(kind.chunk <= MAX_CHUNK.min(6 * kind.rate));
        self.clear();
        let plan = &mut self.plan;
        plan.seed[..seed.len()].copy_from_slice(seed);
        (plan.kind, plan.seed_len, plan.nonces) = (kind, seed.len(), nonces);
        (plan.taken, plan.begun) = (Place::FIRST, Place::FIRST);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.plan.taken.index == self.plan.count()
    }

    /// Lets `read` have the next stream. There must be one.
    #[inline]
    pub fn next<T>(&mut self, read: impl FnOnce(&mut Reader<'_>) -> T) -> T {
        debug_assert!(!self.is_empty());
        let plan = &mut self.plan;
        let chunks = self.chunks.first(plan.bytes_in_use());
        let start = self.xof.complete_oldest(plan, chunks);
        let nonce = plan.taken.advance(&plan.nonces);

        // A second chunk is rare, so the stream is computed again up to it.
        let mut skipped = 0;
        let mut source = |out: &mut [u8]| {
            skipped += 1;
            X::read_one(&mut { Backend::PORTABLE }, plan.kind, plan.seed(), nonce, out, |stream| {
                (0..skipped).for_each(|_| stream.refill())
            });
        };
        read(&mut Reader::new(&mut chunks[start..][..plan.kind.chunk], &mut source))
    }
}

impl<X: Xof> Permute for &mut Queue<X> {
    // Inlined, it would make a call of each byte that a sampler squeezes.
    #[inline(never)]
    fn permute(&mut self, state: &mut State) {
        let chunks = self.chunks.first(self.plan.bytes_in_use());
        self.xof.permute_beside(&mut self.plan, chunks, state);
    }
}

impl<X: Xof, R: ?Sized + AsMut<AnyRoom>> Drop for Queue<X, R> {
    fn drop(&mut self) {
        self.clear();
    }
}

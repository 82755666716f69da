//! Signing many messages.
//!
//! Each lane makes the next attempt of one message, and takes another message as soon as that is signed. Messages
//! end out of order, so a *window* of them is kept, and a signature waits there for those before it.

use core::fmt;
use core::iter::Fuse;
use core::ops::{Deref, DerefMut, Range};

use super::read_into;
use crate::algorithms::attempts::Stage;
use crate::algorithms::sign::{Attempt, Job, Signer, Work};
use crate::backend::MAX_LANES;
use crate::hashing::Hashing;
use crate::secret::{Secret, empty, wipe};
use crate::sets::signing_scope;
use crate::{Backend, Error, Message, ParameterSet, PrivateKey, Randomness, SigningTables};

/// Messages enter the window this many at a time, so that their μ and ρ″ fill the lanes too. Fewer in all
/// would not repay the window's memory, and are signed one by one.
const GROUP: usize = 8;

/// While an unlucky message is signed, the other lanes need others. One lane needs no window.
const WINDOW: usize = match MAX_LANES {
    1 => 1,
    2 => 2 * GROUP,
    _ => 4 * GROUP,
};

/// Working memory for [`PrivateKey::sign_batch`]. It can be a `static`, and serves one batch after another. Each batch
/// wipes its secrets when dropped. On x86-64 it has 168, 221 and 297 KiB for the ML-DSA sets.
pub struct BatchMemory<P: ParameterSet> {
    attempts: [Attempt<P>; MAX_LANES],
    work: Work<P>,
    jobs: [Job; WINDOW],
    signatures: [P::SignatureBytes; WINDOW],
}

#[allow(unsafe_code)]
// SAFETY: every field is `Zeroable`.
unsafe impl<P: ParameterSet> bytemuck::Zeroable for BatchMemory<P> {}

impl<P: ParameterSet> BatchMemory<P> {
    /// Unused memory.
    #[inline(always)]
    pub const fn new() -> Self {
        const { bytemuck::zeroed() }
    }
}

impl<P: ParameterSet> Default for BatchMemory<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: ParameterSet> fmt::Debug for BatchMemory<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BatchMemory<{}>(..)", P::NAME)
    }
}

impl<P: ParameterSet> PrivateKey<P> {
    /// The result of [`Self::sign_prepared`] for each message, in order. Up to 32 messages are taken ahead of the
    /// results that have been read.
    ///
    /// `randomness` is called once for each message, in order. It may fill the buffer that it is lent, which is wiped
    /// afterwards. Its error becomes that message's result. A batch may hold messages, so if their hashes are
    /// secret, do not move it once you have read from it.
    ///
    /// ```
    /// use lattisig_core::{Backend, BatchMemory, Message, MlDsa44, PrivateKey, Randomness, SigningTables};
    ///
    /// let backend = Backend::detect();
    /// let (private, public) = PrivateKey::<MlDsa44>::from_seed(backend, &[1; 32])?;
    /// let (mut tables, mut memory) = (SigningTables::new(), BatchMemory::new());
    /// private.prepare(backend, &mut tables);
    ///
    /// let messages = [b"one", b"two"].map(Message::from);
    /// let signatures = private.sign_batch(backend, &tables, &mut memory, messages.clone(), |rnd| {
    ///     rnd.fill(2); // Draw these from a secure generator.
    ///     Ok(Randomness::Hedged(rnd))
    /// });
    /// for (message, signature) in messages.iter().zip(signatures) {
    ///     public.verify(backend, message, &signature?)?;
    /// }
    /// # Ok::<(), lattisig_core::Error>(())
    /// ```
    #[must_use = "nothing is signed until the results are read"]
    pub fn sign_batch<'a>(
        &self,
        backend: Backend,
        tables: &SigningTables<P>,
        memory: &mut BatchMemory<P>,
        messages: impl IntoIterator<Item = Message<'a, P>>,
        randomness: impl FnMut(&mut [u8; 32]) -> Result<Randomness<'_>, Error>,
    ) -> impl Iterator<Item = Result<P::SignatureBytes, Error>> {
        self.sign_batch_in(backend, tables, memory, messages, randomness)
    }

    /// For `lattisig`, which makes the tables and the memory on the heap when they are first needed. Each must
    /// then stay the same.
    #[doc(hidden)]
    pub fn sign_batch_in<'a>(
        &self,
        backend: Backend,
        tables: impl Deref<Target = SigningTables<P>>,
        memory: impl DerefMut<Target = BatchMemory<P>>,
        messages: impl IntoIterator<Item = Message<'a, P>>,
        randomness: impl FnMut(&mut [u8; 32]) -> Result<Randomness<'_>, Error>,
    ) -> impl Iterator<Item = Result<P::SignatureBytes, Error>> {
        let (stages, refusals) = ([Stage::Waiting; WINDOW], [Error::NotPrepared; WINDOW]);
        let window = Window { group: [const { None }; GROUP], places: 0..0, stages, refusals, is_used: false };
        Batch { key: self, backend, tables, memory, messages: messages.into_iter().fuse(), randomness, window }
    }
}

type Draw<'d> = dyn FnMut(&mut [u8; 32]) -> Result<Randomness<'_>, Error> + 'd;

struct Batch<'k, 'a, P: ParameterSet, T, M: DerefMut<Target = BatchMemory<P>>, I, R> {
    key: &'k PrivateKey<P>,
    backend: Backend,
    tables: T,
    memory: M,
    messages: Fuse<I>,
    randomness: R,
    window: Window<'a, P>,
}

impl<'a, P, T, M, I, R> Iterator for Batch<'_, 'a, P, T, M, I, R>
where
    P: ParameterSet,
    T: Deref<Target = SigningTables<P>>,
    M: DerefMut<Target = BatchMemory<P>>,
    I: Iterator<Item = Message<'a, P>>,
    R: FnMut(&mut [u8; 32]) -> Result<Randomness<'_>, Error>,
{
    type Item = Result<P::SignatureBytes, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self { key, backend, tables, memory, messages, randomness, window } = self;
        while window.oldest() == Stage::Waiting {
            window.read_group(*backend, messages);
            let has_group = window.group.iter().any(Option::is_some);
            if window.places.is_empty() && window.group[GROUP - 1].is_none() {
                return has_group.then(|| window.sign_first_of_group(key, *backend, tables, randomness));
            }
            let signer = key.signer(*backend, tables);
            if has_group {
                window.admit_group(&signer, memory, randomness);
            } else {
                window.finish_oldest(&signer.ok()?, memory);
            }
        }
        let n = window.places.next()? % WINDOW;
        Some(match window.stages[n] {
            Stage::Signed => Ok(memory.signatures[n]),
            Stage::Refused => Err(window.refusals[n]),
            Stage::Waiting | Stage::GaveUp => Err(Error::TooManyAttempts),
        })
    }
}

impl<P: ParameterSet, T, M: DerefMut<Target = BatchMemory<P>>, I, R> Drop for Batch<'_, '_, P, T, M, I, R> {
    fn drop(&mut self) {
        self.window.group.iter_mut().for_each(empty);
        if self.window.is_used {
            self.memory.attempts[..self.backend.lanes()].iter_mut().for_each(wipe);
            wipe(&mut self.memory.work);
            wipe(&mut self.memory.jobs);
        }
    }
}

struct Window<'a, P> {
    /// Messages that have been read, and have no place yet.
    group: [Option<Message<'a, P>>; GROUP],
    /// Those of the messages in the window, oldest first, each taken mod [`WINDOW`].
    places: Range<usize>,
    stages: [Stage; WINDOW],
    refusals: [Error; WINDOW],
    is_used: bool,
}

impl<'a, P: ParameterSet> Window<'a, P> {
    /// An empty window waits too.
    fn oldest(&self) -> Stage {
        if self.places.is_empty() { Stage::Waiting } else { self.stages[self.places.start % WINDOW] }
    }

    /// Reads the next group, if the last is gone and the window has room. One lane gets one message at a time.
    fn read_group(&mut self, backend: Backend, messages: &mut dyn Iterator<Item = Message<'a, P>>) {
        let len = if backend.lanes() == 1 { 1 } else { GROUP };
        if self.group.iter().all(Option::is_none) && self.places.len() + len <= WINDOW {
            read_into(&mut self.group[..len], messages);
        }
    }

    fn sign_first_of_group(
        &mut self,
        key: &PrivateKey<P>,
        backend: Backend,
        tables: &SigningTables<P>,
        draw: &mut Draw<'_>,
    ) -> Result<P::SignatureBytes, Error> {
        let (first, mut rnd) = (self.group.iter().position(Option::is_some), Secret::<[u8; 32]>::ZERO);
        let message = &mut self.group[first.expect("the group has a message")];
        let result = draw(&mut rnd).and_then(|randomness| {
            key.sign_prepared(backend, tables, message.as_ref().expect("it is there"), randomness)
        });
        empty(message);
        result
    }

    /// Gives the group the next places, which are in a row, since only the last group can be short. If the
    /// caller's iterator has panicked in mid-group, a later call may panic too.
    #[inline(never)]
    fn admit_group(&mut self, signer: &Result<Signer<'_, P>, Error>, memory: &mut BatchMemory<P>, draw: &mut Draw<'_>) {
        let _scope = signing_scope::<P>();
        let (first, mut rnds, mut requests) =
            (self.places.end % WINDOW, Secret::<[[u8; 32]; GROUP]>::ZERO, [None; GROUP]);
        for (n, (message, rnd)) in self.group.iter().flatten().zip(&mut *rnds).enumerate() {
            let request =
                draw(rnd).and_then(|randomness| signer.as_ref().map_err(|error| *error)?.request(message, randomness));
            match request {
                Ok(request) => (requests[n], self.stages[first + n]) = (Some(request), Stage::Waiting),
                Err(error) => (self.refusals[first + n], self.stages[first + n]) = (error, Stage::Refused),
            }
        }
        self.is_used = true;
        if let Ok(signer) = signer {
            signer.begin(&mut Hashing::<P>::without_streams(signer.steps), &requests, &mut memory.jobs[first..]);
        }
        // The places start again from a low number, so that no batch is long enough to overflow them.
        let (start, count) = (self.places.start % WINDOW, self.group.iter().flatten().count());
        self.places = start..start + self.places.len() + count;
        self.group.iter_mut().for_each(empty);
    }

    /// Makes attempts for the oldest messages that need them, until the very oldest has ended.
    #[inline(never)]
    fn finish_oldest(&mut self, signer: &Signer<'_, P>, memory: &mut BatchMemory<P>) {
        let _scope = signing_scope::<P>();
        let hashing: &mut Hashing<P> = &mut Hashing::<P>::for_streams(signer.steps);
        let lanes = signer.steps.backend.lanes();
        let BatchMemory { attempts, work, jobs, signatures } = memory;
        while self.oldest() == Stage::Waiting {
            let waiting = self.places.clone().map(|place| place % WINDOW).filter(|&n| self.stages[n] == Stage::Waiting);
            let mut chosen = [0; MAX_LANES];
            let count = chosen[..lanes].iter_mut().zip(waiting).map(|(chosen, n)| *chosen = n).count();
            // A message alone fills lanes with its next masks, which is faster than two messages are.
            if count < lanes.min(3) {
                let n = chosen[0];
                if let Some(accepted) = signer.finish_alone(hashing, &jobs[n], attempts, work) {
                    signer.encode(accepted, signatures[n].as_mut());
                    self.stages[n] = Stage::Signed;
                } else {
                    self.stages[n] = Stage::GaveUp;
                }
            } else {
                let window = (&mut jobs[..], &mut signatures[..], &mut self.stages[..]);
                signer.attempt_each(hashing, &chosen[..count], window, attempts, work);
            }
        }
    }
}

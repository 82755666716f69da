//! Verifying many signatures.

use core::iter::from_fn;

use super::read_into;
use crate::algorithms::verify::{Job, Key, Verdict, verify_each};
use crate::backend::MAX_LANES;
use crate::public_key::verify_one;
use crate::secret::empty;
use crate::sets::steps;
use crate::{Backend, Error, Message, ParameterSet, PublicKey, VerifyingTables};

/// The key of an item of [`verify_batch`].
#[derive(Clone, Copy, Debug)]
pub enum BatchKey<'a, P: ParameterSet> {
    /// It verifies as [`PublicKey::verify`] does.
    Plain(&'a PublicKey<P>),
    /// It verifies as [`VerifyingTables::verify`] does.
    Prepared(&'a VerifyingTables<P>),
}

impl<'a, P: ParameterSet> BatchKey<'a, P> {
    #[inline]
    fn checked(self) -> Result<Key<'a, P>, Error> {
        match self {
            Self::Plain(key) => Ok(Key::Bytes(key.as_bytes())),
            Self::Prepared(tables) => tables.key(),
        }
    }
}

type Item<'k, 'a, P> = (BatchKey<'k, P>, Message<'a, P>, &'a [u8]);

/// The verdict on each key, message and signature, in order, exactly as if it were verified alone. Items are taken up to
/// eight at a time, as the verdicts are read.
///
/// ```
/// use lattisig_core::{Backend, BatchKey, Error, Message, MlDsa44, PrivateKey, Randomness, verify_batch};
///
/// let backend = Backend::detect();
/// let (private, public) = PrivateKey::<MlDsa44>::from_seed(backend, &[1; 32])?;
/// let signature = private.sign(backend, &Message::new(b"one"), Randomness::Deterministic)?;
///
/// let items = [b"one", b"two"].map(|text| (BatchKey::Plain(&public), Message::new(text), &signature[..]));
/// assert!(verify_batch(backend, items).eq([Ok(()), Err(Error::InvalidSignature)]));
/// # Ok::<(), Error>(())
/// ```
#[must_use = "nothing is verified until the verdicts are read"]
pub fn verify_batch<'k, 'a, P: ParameterSet>(
    backend: Backend,
    items: impl IntoIterator<Item = (BatchKey<'k, P>, Message<'a, P>, &'a [u8])>,
) -> impl Iterator<Item = Result<(), Error>> {
    let (mut items, mut verdicts) = (items.into_iter(), [Err(Error::InvalidSignature); MAX_LANES]);
    let mut unread = MAX_LANES..MAX_LANES;
    from_fn(move || {
        // A short group was the last.
        if unread.is_empty() && unread.end == MAX_LANES {
            unread = 0..verify_next(backend, &mut items, &mut verdicts);
        }
        unread.next().map(|n| verdicts[n])
    })
}

/// Verifies the next few items, and returns how many.
#[inline(never)]
fn verify_next<'k, 'a, P: ParameterSet>(
    backend: Backend,
    items: &mut dyn Iterator<Item = Item<'k, 'a, P>>,
    verdicts: &mut [Verdict; MAX_LANES],
) -> usize {
    let mut group = [const { None }; MAX_LANES];
    read_into(&mut group, items);
    let count = verify_group(backend, &group, verdicts);
    group[..count].iter_mut().for_each(empty);
    count
}

#[inline]
fn verify_group<P: ParameterSet>(
    backend: Backend,
    group: &[Option<Item<'_, '_, P>>; MAX_LANES],
    verdicts: &mut [Verdict; MAX_LANES],
) -> usize {
    if let Some((key, message, signature)) = &group[0]
        && group.get(1).is_none_or(Option::is_none)
    {
        verdicts[0] = verify_one(backend, key.checked(), message, signature);
        return 1;
    }
    let (steps, mut jobs, mut count) = (steps::<P>(backend), [Err(Error::InvalidSignature); MAX_LANES], 0);
    for (job, (key, message, signature)) in jobs.iter_mut().zip(group.iter().flatten()) {
        (*job, count) = (Job::new(steps, key.checked(), message, signature), count + 1);
    }
    if count > 0 {
        *verdicts = verify_each(steps, &mut jobs[..count]);
    }
    count
}

impl<P: ParameterSet> VerifyingTables<P> {
    /// [`verify_batch`] with this key for every message and signature.
    #[must_use = "nothing is verified until the verdicts are read"]
    pub fn verify_batch<'a>(
        &self,
        backend: Backend,
        pairs: impl IntoIterator<Item = (Message<'a, P>, &'a [u8])>,
    ) -> impl Iterator<Item = Result<(), Error>> {
        let key = BatchKey::Prepared(self);
        verify_batch(backend, pairs.into_iter().map(move |(message, signature)| (key, message, signature)))
    }
}

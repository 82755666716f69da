//! The operations on secrets, for each set and path.
//!
//! A step drops what it makes where it lies, so the key's own memory is part of the dead stack. It
//! never moves a key, as `?` or `unwrap` would: no library can wipe the copy that a move leaves.

use core::fmt;
use core::hint::black_box;

use lattisig::SigningKey;
use lattisig::rand_core::{Infallible, TryCryptoRng, TryRng};
use lattisig_core::low_memory::{self, SigningKeyRef};
use lattisig_core::{
    Backend, BatchMemory, ByteArray, Error, Message, ParameterSet, PrivateKey, Randomness, SigningTables,
};
use subtle::ConstantTimeEq;

use crate::{Observer, Secrets, memcheck};

pub const MESSAGE: &[u8] = b"evidence";

/// Enough to fill eight lanes and leave one message to end alone. The boards have one lane.
pub const BATCH: usize = if cfg!(target_os = "none") { 1 } else { 9 };

#[derive(Clone, Copy)]
pub enum Path {
    /// `lattisig-core`, plain and prepared.
    Core(Backend),
    /// `lattisig`, plain and prepared.
    Facade,
    LowMemory,
}

impl Path {
    pub fn all() -> impl Iterator<Item = Self> {
        Backend::available().map(Self::Core).chain([Self::Facade, Self::LowMemory])
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Core(backend) => backend.name(),
            Self::Facade => "facade",
            Self::LowMemory => "low-memory",
        })
    }
}

pub struct Script {
    pub set: &'static str,
    pub run: fn(Path, &Secrets, &mut dyn Observer),
}

macro_rules! scripts {
    ($($_:ident = $set:ty,)*) => { [$(Script { set: <$set>::NAME, run: run::<$set> }),*] };
}

/// The scan for divisions starts from this name.
#[unsafe(no_mangle)]
pub static SCRIPTS: [Script; 21] = lattisig_core::with_all_sets!(scripts);

fn run<P: ParameterSet>(path: Path, secrets: &Secrets, observer: &mut dyn Observer) {
    let (seed, rnd) = (&secrets.seed[..P::SEED_LEN], &secrets.rnd);
    match path {
        Path::Core(backend) => in_core::<P>(backend, seed, rnd, observer),
        Path::Facade => in_facade::<P>(seed, rnd, observer),
        Path::LowMemory => in_low_memory::<P>(seed, rnd, observer),
    }
}

#[inline(always)]
fn succeeds<T>(result: &Result<T, Error>) {
    assert!(black_box(result).is_ok());
}

/// A key as it would come from storage, with every byte of it secret.
fn stored<P: ParameterSet>(expanded: &[u8]) -> P::PrivateKeyBytes {
    let mut bytes = P::PrivateKeyBytes::ZERO;
    bytes.as_mut().copy_from_slice(expanded);
    memcheck::mark_secret(bytes.as_mut());
    bytes
}

#[inline(never)]
fn in_core<P: ParameterSet>(backend: Backend, seed: &[u8], rnd: &[u8; 32], observer: &mut dyn Observer) {
    let (key, _) = &PrivateKey::<P>::from_seed(backend, seed).unwrap();
    let (expanded, message) = (stored::<P>(key.as_expanded()), Message::new(MESSAGE));
    let (mut tables, mut memory) = (SigningTables::new(), BatchMemory::new());

    observer.observe("keygen", &mut || succeeds(&PrivateKey::<P>::from_seed(backend, seed)));
    observer.observe("load", &mut || succeeds(&PrivateKey::<P>::from_expanded(backend, expanded.as_ref())));
    observer.observe("clone", &mut || _ = black_box(&key.clone()));
    observer.observe("sign", &mut || succeeds(&key.sign(backend, &message, Randomness::Deterministic)));
    observer.observe("prepare", &mut || key.prepare(backend, &mut tables));
    observer.observe("sign prepared", &mut || {
        succeeds(&key.sign_prepared(backend, &tables, &message, Randomness::Hedged(rnd)));
    });
    observer.observe("sign a batch", &mut || {
        let (messages, mut is_hedged) = ((0..BATCH).map(|_| Message::new(MESSAGE)), false);
        let mut batch = key.sign_batch(backend, &tables, &mut memory, messages, |buffer| {
            (*buffer, is_hedged) = (*rnd, !is_hedged);
            Ok(if is_hedged { Randomness::Hedged(buffer) } else { Randomness::Deterministic })
        });
        (0..BATCH).for_each(|_| assert!(matches!(black_box(&batch.next()), Some(Ok(_)))));
    });
    #[cfg(feature = "search")]
    observer.observe("prepare and clear", &mut || {
        // Like a `static`, these tables are never dropped.
        let mut tables = core::mem::ManuallyDrop::new(SigningTables::new());
        key.prepare(backend, &mut tables);
        black_box(&mut tables).clear();
    });
}

#[inline(never)]
fn in_facade<P: ParameterSet>(seed: &[u8], rnd: &[u8; 32], observer: &mut dyn Observer) {
    let key = &SigningKey::<P>::from_seed(seed).unwrap();
    let (other, expanded, message) = (key.clone(), stored::<P>(key.as_expanded()), Message::new(MESSAGE));

    observer.observe("generate", &mut || succeeds(&SigningKey::<P>::generate_with_rng(&mut Given(seed))));
    observer.observe("keygen", &mut || succeeds(&SigningKey::<P>::from_seed(seed)));
    observer.observe("load", &mut || succeeds(&SigningKey::<P>::from_expanded(expanded.as_ref())));
    observer.observe("clone", &mut || _ = black_box(&key.clone()));
    observer.observe("compare", &mut || _ = black_box(key.ct_eq(&other)));
    observer.observe("sign", &mut || succeeds(&key.sign_message_with_rng(&mut Given(rnd), &message)));
    #[cfg(feature = "search")]
    observer.observe("prepare on the heap", &mut || succeeds(&key.prepare().sign_deterministic(MESSAGE)));
    #[cfg(feature = "search")]
    for (step, wanted) in [("sign a batch on the heap", BATCH), ("drop a batch half done", 1)] {
        observer.observe(step, &mut || {
            let rng = &mut Given(rnd);
            let mut batch = key.sign_batch_with_rng(rng, [MESSAGE; BATCH]);
            (0..wanted).for_each(|_| assert!(matches!(black_box(&batch.next()), Some(Ok(_)))));
        });
    }
    #[cfg(feature = "search")]
    observer.observe("clone prepared", &mut || _ = black_box(&key.prepare().clone()));
}

#[inline(never)]
fn in_low_memory<P: ParameterSet>(seed: &[u8], rnd: &[u8; 32], observer: &mut dyn Observer) {
    let (mut private, mut public) = (P::PrivateKeyBytes::ZERO, P::PublicKeyBytes::ZERO);
    let (private, public, mut signature) = (private.as_mut(), public.as_mut(), P::SignatureBytes::ZERO);
    let (message, signature) = (Message::<P>::new(MESSAGE), signature.as_mut());

    observer.observe("keygen", &mut || succeeds(&low_memory::keygen::<P>(seed, private, public)));
    observer.observe("public key", &mut || succeeds(&low_memory::public_key_from_seed::<P>(seed, public)));
    memcheck::mark_secret(private);
    observer.observe("load", &mut || succeeds(&SigningKeyRef::<P>::from_expanded(private)));
    let key = SigningKeyRef::from_expanded(private).unwrap();
    observer.observe("sign", &mut || succeeds(&key.sign(&message, Randomness::Deterministic, signature)));
    observer.observe("sign from seed", &mut || {
        succeeds(&low_memory::sign_from_seed(seed, &message, Randomness::Hedged(rnd), signature));
    });
}

/// A generator that is asked for exactly these bytes each time.
pub struct Given<'a>(pub &'a [u8]);

impl TryRng for Given<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("lattisig asks for bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("lattisig asks for bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Given<'_> {}

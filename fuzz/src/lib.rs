//! What the fuzz targets share. The sets are compiled here, once for all targets.

mod batches;
mod input;
mod paths;

use std::sync::OnceLock;

pub use batches::BatchItem;
pub use input::Input;
// Naming it lets this crate use its copies of the generic algorithms, instead of compiling them again.
use lattisig as _;
use lattisig_core::{Error, ParameterSet};
use lattisig_reference::{Randomness, Scheme, Set, pure_message};
pub use paths::{KeyPair, Paths};

/// One parameter set, in the library and in the reference.
pub struct Subject {
    pub library: &'static dyn Paths,
    pub reference: Set,
    sample: OnceLock<Sample>,
}

/// A key pair and a valid signature, for the fuzzer to edit.
pub struct Sample {
    pub keys: KeyPair,
    pub signature: Vec<u8>,
}

impl Sample {
    pub const MESSAGE: &[u8] = b"the message of the sample";
}

impl Subject {
    /// The set that the next byte of `input` selects.
    pub fn choose(input: &mut Input) -> &'static Self {
        macro_rules! subjects {
            ($($_:ident = $set:ty,)*) => { vec![$(Self::new(&const { paths::Of::<$set>::new() }, <$set>::NAME)),*] };
        }
        static SUBJECTS: OnceLock<Vec<Subject>> = OnceLock::new();
        let subjects = SUBJECTS.get_or_init(|| lattisig_core::with_all_sets!(subjects));
        &subjects[usize::from(input.byte()) % subjects.len()]
    }

    fn new(library: &'static dyn Paths, name: &str) -> Self {
        Self { library, reference: Set::named(name).expect("the reference has every set"), sample: OnceLock::new() }
    }

    pub fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| {
            let seed: Vec<u8> = (0..self.reference.seed_len() as u8).collect();
            let keys = self.library.keygen(&seed).expect("the seed is usable");
            let signature = self.library.sign(&keys.private, Sample::MESSAGE, Randomness::Deterministic);
            Sample { keys, signature }
        })
    }

    /// The verdict of the library, after a check that the reference gives the same.
    pub fn verify_with_both(&self, public: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let verdict = self.library.verify(public, message, signature);
        assert_eq!(verdict.is_ok(), self.reference.verify(public, &self.m_prime(message), signature), "{verdict:?}");
        verdict
    }

    /// `message` as the reference takes it.
    pub fn m_prime(&self, message: &[u8]) -> Vec<u8> {
        if self.reference.scheme == Scheme::MlDsa { pure_message(&[], message) } else { message.to_vec() }
    }
}

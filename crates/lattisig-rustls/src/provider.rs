//! Extending a provider.

use std::ptr;
use std::sync::{Mutex, PoisonError};

use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};

use crate::sign::Loader;
use crate::verify::{ALGORITHMS, MAPPING};

/// `base`, with ML-DSA-44, -65 and -87 as its most preferred signature schemes. They replace any
/// ML-DSA that `base` has, and signing draws on its source of randomness.
///
/// Private keys may be in any PKCS#8 form that `lattisig` reads without a password. Each is prepared
/// as it is loaded, which takes up to 90 KiB of heap.
///
/// The result's `fips()` is false.
pub fn with_ml_dsa(base: CryptoProvider) -> CryptoProvider {
    // Rustls wants these parts to live for ever. Making them once for each base keeps a program
    // that builds a provider for each connection from growing.
    static MADE: Mutex<Vec<&Extension>> = Mutex::new(Vec::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    let extension = made.iter().copied().find(|extension| extension.is_of(&base)).unwrap_or_else(|| {
        let extension = Box::leak(Box::new(Extension::of(&base)));
        made.push(extension);
        extension
    });
    CryptoProvider { key_provider: &extension.loader, signature_verification_algorithms: extension.algorithms, ..base }
}

struct Extension {
    loader: Loader,
    algorithms: WebPkiSupportedAlgorithms,
    base_algorithms: WebPkiSupportedAlgorithms,
}

impl Extension {
    fn of(base: &CryptoProvider) -> Self {
        let theirs = base.signature_verification_algorithms;
        let other_algorithms = (theirs.all.iter())
            .filter(|other| ALGORITHMS.iter().all(|ours| ours.signature_alg_id() != other.signature_alg_id()));
        let other_schemes = theirs.mapping.iter().filter(|other| MAPPING.iter().all(|ours| ours.0 != other.0));
        Self {
            loader: Loader { others: base.key_provider, random: base.secure_random },
            algorithms: WebPkiSupportedAlgorithms {
                all: Vec::from_iter(ALGORITHMS.iter().chain(other_algorithms).copied()).leak(),
                mapping: Vec::from_iter(MAPPING.iter().chain(other_schemes).copied()).leak(),
            },
            base_algorithms: theirs,
        }
    }

    /// Values without fields can share an address, so the vtables must agree too.
    fn is_of(&self, base: &CryptoProvider) -> bool {
        ptr::eq(self.loader.others, base.key_provider)
            && ptr::eq(self.loader.random, base.secure_random)
            && ptr::eq(self.base_algorithms.all, base.signature_verification_algorithms.all)
            && ptr::eq(self.base_algorithms.mapping, base.signature_verification_algorithms.mapping)
    }
}

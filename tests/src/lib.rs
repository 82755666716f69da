//! What the tests share. The sets are instantiated here, once, behind [`Path`], so that a test is
//! an ordinary loop over sets and routes.

mod boundary;
mod forger;
#[cfg(doctest)]
mod manual;
mod path;
mod routes;

pub use boundary::Boundary;
pub use forger::{Forger, Forgery};
pub use path::{Input, Keys, Path, Route, Secret, Verdict};

use lattisig_reference::{Scheme, Set, pure_message};

/// What the reference takes for a plain message.
pub fn m_prime(set: Set, message: &[u8]) -> Vec<u8> {
    if set.scheme == Scheme::MlDsa { pure_message(b"", message) } else { message.into() }
}

/// A seed for tests in which any key will do.
pub fn fixed_seed(set: Set) -> Vec<u8> {
    (0..set.seed_len() as u8).collect()
}

//! Each crate behind one interface, called as its own documentation shows.

#[cfg(feature = "aws-lc")]
mod aws_lc;
#[cfg(feature = "all-peers")]
mod libcrux;
mod ours;
mod pqcrypto;

#[cfg(feature = "aws-lc")]
pub use aws_lc::AwsLc;
#[cfg(feature = "all-peers")]
pub use libcrux::Libcrux;
pub use ours::{Forced, Lattisig};
pub use pqcrypto::PqCrypto;

/// One crate's implementation of one parameter set.
pub trait Contender: Copy + 'static {
    /// A key pair, in the crate's own types.
    type Key;
    /// A signature, in the crate's own type.
    type Signature;

    /// The name of a peer. Our own contenders give the name of their set.
    fn name(self) -> &'static str;
    /// A key pair from the system's randomness.
    fn generate(self) -> Self::Key;
    /// Signs in the crate's default way, which is hedged wherever it offers that.
    fn sign(self, key: &Self::Key, message: &[u8]) -> Self::Signature;
    /// Decodes the key and the signature, and verifies.
    fn verify(self, public: &[u8], message: &[u8], signature: &[u8]) -> bool;
    /// The encoded public key. This is never timed.
    fn public_bytes(self, key: &Self::Key) -> Vec<u8>;
    /// The encoded signature. This is never timed.
    fn signature_bytes(self, signature: &Self::Signature) -> Vec<u8>;
}

/// For the interfaces whose caller brings the randomness.
fn system_random() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    bytes
}

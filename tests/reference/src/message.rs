//! From a message to μ.

use crate::Set;
use crate::stream::Stream;

/// M′ of pure ML-DSA (Algorithm 2). Panics on a context of more than 255 bytes.
pub fn pure_message(context: &[u8], message: &[u8]) -> Vec<u8> {
    let length = u8::try_from(context.len()).expect("a context has at most 255 bytes");
    [&[0, length], context, message].concat()
}

impl Set {
    /// μ. Here and elsewhere, `m_prime` is M′ for ML-DSA and the message for the other schemes.
    pub fn mu(&self, pk: &[u8], m_prime: &[u8]) -> Vec<u8> {
        self.mu_from_tr(&self.tr(pk), m_prime)
    }

    pub(crate) fn tr(&self, pk: &[u8]) -> Vec<u8> {
        Stream::h(&[pk]).bytes(self.tr_len())
    }

    pub(crate) fn mu_from_tr(&self, tr: &[u8], m_prime: &[u8]) -> Vec<u8> {
        Stream::h(&[tr, m_prime]).bytes(self.mu_len())
    }
}

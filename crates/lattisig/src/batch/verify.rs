//! Verifying many signatures.

use lattisig_core::BatchKey;

use crate::{Backend, Error, Message, ParameterSet, Signature, VerifyingKey};

/// The verdict on each key, message and signature, in order, exactly as if it were verified alone.
///
/// This is faster than a loop, because several signatures share each Keccak permutation. The keys may differ, and may
/// be prepared or not. A message is a reference to bytes, or a [`Message`]. Items are taken up to eight at a time, as
/// the verdicts are read, and nothing is allocated.
///
/// ```
/// use lattisig::signature::Signer;
/// use lattisig::{Error, MlDsa65, SigningKey};
///
/// let (ann, bob) = (SigningKey::<MlDsa65>::generate()?, SigningKey::generate()?);
/// let signature = ann.sign(b"pay 10");
///
/// let items = [&ann, &bob].map(|key| (key.verifying_key(), b"pay 10", &signature));
/// assert!(lattisig::verify_batch(items).eq([Ok(()), Err(Error::InvalidSignature)]));
/// # Ok::<(), Error>(())
/// ```
#[must_use = "nothing is verified until the verdicts are read"]
pub fn verify_batch<'k, 'a, P: ParameterSet, M: Into<Message<'a, P>>>(
    items: impl IntoIterator<Item = (&'k VerifyingKey<P>, M, &'a Signature<P>)>,
) -> impl Iterator<Item = Result<(), Error>> {
    let items = items.into_iter().map(|(VerifyingKey(public), message, signature)| {
        let key = public.tables.as_deref().map_or(BatchKey::Plain(&public.key), BatchKey::Prepared);
        (key, message.into(), signature.as_bytes())
    });
    lattisig_core::verify_batch(Backend::detect(), items)
}

impl<P: ParameterSet> VerifyingKey<P> {
    /// [`verify_batch`] with this key for every message and signature.
    #[must_use = "nothing is verified until the verdicts are read"]
    pub fn verify_batch<'a, M: Into<Message<'a, P>>>(
        &self,
        pairs: impl IntoIterator<Item = (M, &'a Signature<P>)>,
    ) -> impl Iterator<Item = Result<(), Error>> {
        verify_batch(pairs.into_iter().map(move |(message, signature)| (self, message, signature)))
    }
}

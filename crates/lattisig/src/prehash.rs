//! HashML-DSA behind the digest traits of `signature`.

use digest::Digest;
use digest::const_oid::AssociatedOid;
use lattisig_core::wiping_stack;
use zeroize::Zeroizing;

use crate::{Error, Message, MlDsa, PreHash};

/// The crates of SHA-2 and SHA-3 leave blocks of the message on the stack.
pub(crate) type HashStack = [u8; 1024];

/// Lets `feed` fill a hasher, and gives its digest to `then`.
pub(crate) fn with_digest<P: MlDsa, D: Digest + AssociatedOid, T>(
    feed: impl FnOnce(&mut D) -> signature::Result<()>,
    then: impl FnOnce(&Message<'_, P>) -> Result<T, Error>,
) -> signature::Result<T> {
    let hash = PreHash::ALL.iter().find(|hash| hash.oid_der()[2..] == *D::OID.as_bytes());
    let hash = *hash.ok_or(Error::UnsupportedHash)?;
    let mut digest = Zeroizing::new([0; 64]);
    let digest = &mut digest[..hash.digest_len()];
    wiping_stack::<HashStack, _>(|| {
        let mut hasher = D::new();
        feed(&mut hasher)?;
        let output = hasher.finalize();
        // This refuses an output of another length.
        Message::<P>::prehashed(hash, &output, &[])?;
        digest.copy_from_slice(&output);
        signature::Result::Ok(())
    })?;
    Ok(then(&Message::prehashed(hash, digest, &[])?)?)
}

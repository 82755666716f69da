//! HashML-DSA behind the digest and prehash traits of `signature`.

use digest::Digest;
use digest::const_oid::AssociatedOid;
use lattisig_core::wiping_stack;
use zeroize::Zeroizing;

use crate::{Error, Message, MlDsa, PreHash};

/// The crates of SHA-2 and SHA-3 leave blocks of the message on the stack.
pub(crate) type HashStack = [u8; 1024];

/// A key and the hash that made the digests given to it. The prehash traits of `signature` pass only
/// bytes, and HashML-DSA signs the hash's name too, so they are implemented here and not on keys.
///
/// The context is empty. For another, use [`Message::prehashed`].
///
/// ```
/// use lattisig::signature::hazmat::{PrehashSigner, PrehashVerifier};
/// use lattisig::{MlDsa65, PreHash, SigningKey};
/// use sha2::{Digest, Sha512};
///
/// let key = SigningKey::<MlDsa65>::generate()?;
/// let digest = Sha512::digest(b"hello");
/// let signature = key.prehashed(PreHash::Sha512).sign_prehash(&digest)?;
/// key.verifying_key().prehashed(PreHash::Sha512).verify_prehash(&digest, &signature)?;
/// # Ok::<(), lattisig::Error>(())
/// ```
#[derive(Debug)]
pub struct Prehashed<'a, K> {
    pub(crate) key: &'a K,
    pub(crate) hash: PreHash,
}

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

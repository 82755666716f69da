//! The traits of `signature`. Those for digests are HashML-DSA, with the empty context.

use digest::const_oid::AssociatedOid;
use digest::{Digest, Update};
#[cfg(feature = "getrandom")]
use getrandom::SysRng;
use signature::rand_core::TryCryptoRng;
#[cfg(feature = "getrandom")]
use signature::{DigestSigner, MultipartSigner, Signer};
use signature::{DigestVerifier, KeypairRef, MultipartVerifier, Result, Verifier};
use signature::{RandomizedDigestSigner, RandomizedMultipartSigner, RandomizedSigner};

use crate::prehash::with_digest;
use crate::suite::{Hashing, Messages, Suite, in_place};
use crate::{MlDsa, Signature, SigningKey, VerifyingKey};

impl<A: Suite> AsRef<VerifyingKey<A>> for SigningKey<A> {
    fn as_ref(&self) -> &VerifyingKey<A> {
        self.verifying_key()
    }
}

impl<A: Suite> KeypairRef for SigningKey<A> {
    type VerifyingKey = VerifyingKey<A>;
}

impl<A: Suite> RandomizedSigner<Signature<A>> for SigningKey<A> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(&self, rng: &mut R, message: &[u8]) -> Result<Signature<A>> {
        self.sign_message_with_rng(rng, in_place(&A::Hasher::framed(None, &[], message))?).map_err(Into::into)
    }
}

impl<A: Suite> RandomizedMultipartSigner<Signature<A>> for SigningKey<A> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        parts: &[&[u8]],
    ) -> Result<Signature<A>> {
        let mut hasher = self.hasher();
        parts.iter().for_each(|part| hasher.update(part));
        Ok(self.sign_message_with_rng(rng, &hasher.finish())?)
    }
}

impl<P: MlDsa, D: Digest + Update + AssociatedOid> RandomizedDigestSigner<D, Signature<P>> for SigningKey<P> {
    fn try_sign_digest_with_rng<R: TryCryptoRng + ?Sized, F: Fn(&mut D) -> Result<()>>(
        &self,
        rng: &mut R,
        feed: F,
    ) -> Result<Signature<P>> {
        with_digest(feed, |message| self.sign_message_with_rng(rng, message))
    }
}

#[cfg(feature = "getrandom")]
impl<A: Suite> Signer<Signature<A>> for SigningKey<A> {
    fn try_sign(&self, message: &[u8]) -> Result<Signature<A>> {
        self.try_sign_with_rng(&mut SysRng, message)
    }
}

#[cfg(feature = "getrandom")]
impl<A: Suite> MultipartSigner<Signature<A>> for SigningKey<A> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> Result<Signature<A>> {
        self.try_multipart_sign_with_rng(&mut SysRng, parts)
    }
}

#[cfg(feature = "getrandom")]
impl<P: MlDsa, D: Digest + Update + AssociatedOid> DigestSigner<D, Signature<P>> for SigningKey<P> {
    fn try_sign_digest<F: Fn(&mut D) -> Result<()>>(&self, feed: F) -> Result<Signature<P>> {
        self.try_sign_digest_with_rng(&mut SysRng, feed)
    }
}

impl<A: Suite> Verifier<Signature<A>> for VerifyingKey<A> {
    fn verify(&self, message: &[u8], signature: &Signature<A>) -> Result<()> {
        Ok(self.verify_message(in_place(&A::Hasher::framed(None, &[], message))?, signature)?)
    }
}

impl<A: Suite> MultipartVerifier<Signature<A>> for VerifyingKey<A> {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature<A>) -> Result<()> {
        let mut hasher = self.hasher();
        parts.iter().for_each(|part| hasher.update(part));
        Ok(self.verify_message(&hasher.finish(), signature)?)
    }
}

impl<P: MlDsa, D: Digest + Update + AssociatedOid> DigestVerifier<D, Signature<P>> for VerifyingKey<P> {
    fn verify_digest<F: Fn(&mut D) -> Result<()>>(&self, feed: F, signature: &Signature<P>) -> Result<()> {
        with_digest(feed, |message| self.verify_message(message, signature))
    }
}

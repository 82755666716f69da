//! The signing methods and traits that plain and prepared keys share.

use signature::rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::{Error, Randomness};

/// Calls `sign` with 32 fresh bytes from `rng`, and wipes them.
#[inline]
pub(crate) fn hedged<R: TryCryptoRng + ?Sized, S>(
    rng: &mut R,
    sign: impl FnOnce(Randomness<'_>) -> Result<S, Error>,
) -> Result<S, Error> {
    let mut rnd = Zeroizing::new([0; 32]);
    rng.try_fill_bytes(&mut *rnd).map_err(|_| Error::Randomness)?;
    sign(Randomness::Hedged(&rnd))
}

/// Builds them all on the type's `sign_message_with`, `hasher` and `verifying_key`.
macro_rules! signing_methods {
    ($key:ty $(where $storage:ident: $bound:path)?) => {
        const _: () = {
            use digest::Digest;
            use digest::const_oid::AssociatedOid;
            use signature::hazmat::RandomizedPrehashSigner;
            use signature::rand_core::TryCryptoRng;
            use signature::{KeypairRef, RandomizedDigestSigner, RandomizedMultipartSigner, RandomizedSigner};
            use $crate::prehash::with_digest;
            use $crate::{Error, Message, MlDsa, ParameterSet, PreHash, Prehashed, Randomness, Signature, VerifyingKey};

            type Signed<P> = signature::Result<Signature<P>>;

            impl<P: ParameterSet $(, $storage: $bound)?> $key {
                /// Signs without randomness: one key and message always give one signature.
                ///
                /// # Errors
                ///
                /// In theory, [`Error::TooManyAttempts`].
                pub fn sign_deterministic(&self, message: &[u8]) -> Result<Signature<P>, Error> {
                    self.sign_message_with(&Message::new(message), Randomness::Deterministic)
                }

                /// Signs any form of message, hedged with the system's randomness.
                ///
                /// # Errors
                ///
                /// [`Error::Randomness`].
                #[cfg(feature = "getrandom")]
                pub fn sign_message(&self, message: &Message<'_, P>) -> Result<Signature<P>, Error> {
                    self.sign_message_with_rng(&mut getrandom::SysRng, message)
                }

                /// Signs any form of message, hedged with 32 bytes from `rng`.
                ///
                /// # Errors
                ///
                /// [`Error::Randomness`].
                pub fn sign_message_with_rng<R: TryCryptoRng + ?Sized>(
                    &self,
                    rng: &mut R,
                    message: &Message<'_, P>,
                ) -> Result<Signature<P>, Error> {
                    $crate::signing::hedged(rng, |randomness| self.sign_message_with(message, randomness))
                }
            }

            impl<P: MlDsa $(, $storage: $bound)?> $key {
                /// Signs a message that is bound to a context, which the verifier must give too.
                ///
                /// # Errors
                ///
                /// [`Error::ContextTooLong`] past 255 bytes, or [`Error::Randomness`].
                #[cfg(feature = "getrandom")]
                pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<Signature<P>, Error> {
                    self.sign_message(&Message::with_context(message, context)?)
                }

                /// This key as a signer of digests made by `hash`, with HashML-DSA.
                pub fn prehashed(&self, hash: PreHash) -> Prehashed<'_, Self> {
                    Prehashed { key: self, hash }
                }
            }

            impl<P: ParameterSet $(, $storage: $bound)?> AsRef<VerifyingKey<P>> for $key {
                fn as_ref(&self) -> &VerifyingKey<P> {
                    self.verifying_key()
                }
            }

            impl<P: ParameterSet $(, $storage: $bound)?> KeypairRef for $key {
                type VerifyingKey = VerifyingKey<P>;
            }

            impl<P: ParameterSet $(, $storage: $bound)?> RandomizedSigner<Signature<P>> for $key {
                fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(&self, rng: &mut R, message: &[u8]) -> Signed<P> {
                    Ok(self.sign_message_with_rng(rng, &Message::new(message))?)
                }
            }

            impl<P: ParameterSet $(, $storage: $bound)?> RandomizedMultipartSigner<Signature<P>> for $key {
                fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
                    &self,
                    rng: &mut R,
                    parts: &[&[u8]],
                ) -> Signed<P> {
                    let mut hasher = self.hasher();
                    parts.iter().for_each(|part| hasher.update(part));
                    Ok(self.sign_message_with_rng(rng, &hasher.finish())?)
                }
            }

            /// HashML-DSA with the empty context.
            impl<P: MlDsa, D $(, $storage: $bound)?> RandomizedDigestSigner<D, Signature<P>> for $key
            where
                D: Digest + digest::Update + AssociatedOid,
            {
                fn try_sign_digest_with_rng<R: TryCryptoRng + ?Sized, F: Fn(&mut D) -> signature::Result<()>>(
                    &self,
                    rng: &mut R,
                    feed: F,
                ) -> Signed<P> {
                    with_digest(feed, |message| self.sign_message_with_rng(rng, message))
                }
            }

            impl<P: MlDsa $(, $storage: $bound)?> RandomizedPrehashSigner<Signature<P>> for Prehashed<'_, $key> {
                fn sign_prehash_with_rng<R: TryCryptoRng + ?Sized>(&self, rng: &mut R, digest: &[u8]) -> Signed<P> {
                    Ok(self.key.sign_message_with_rng(rng, &Message::prehashed(self.hash, digest, &[])?)?)
                }
            }

            #[cfg(feature = "getrandom")]
            const _: () = {
                use getrandom::SysRng;
                use signature::hazmat::PrehashSigner;
                use signature::{DigestSigner, MultipartSigner, Signer};

                impl<P: ParameterSet $(, $storage: $bound)?> Signer<Signature<P>> for $key {
                    fn try_sign(&self, message: &[u8]) -> Signed<P> {
                        self.try_sign_with_rng(&mut SysRng, message)
                    }
                }

                impl<P: ParameterSet $(, $storage: $bound)?> MultipartSigner<Signature<P>> for $key {
                    fn try_multipart_sign(&self, parts: &[&[u8]]) -> Signed<P> {
                        self.try_multipart_sign_with_rng(&mut SysRng, parts)
                    }
                }

                /// HashML-DSA with the empty context.
                impl<P: MlDsa, D $(, $storage: $bound)?> DigestSigner<D, Signature<P>> for $key
                where
                    D: Digest + digest::Update + AssociatedOid,
                {
                    fn try_sign_digest<F: Fn(&mut D) -> signature::Result<()>>(&self, feed: F) -> Signed<P> {
                        self.try_sign_digest_with_rng(&mut SysRng, feed)
                    }
                }

                impl<P: MlDsa $(, $storage: $bound)?> PrehashSigner<Signature<P>> for Prehashed<'_, $key> {
                    fn sign_prehash(&self, digest: &[u8]) -> Signed<P> {
                        self.sign_prehash_with_rng(&mut SysRng, digest)
                    }
                }
            };
        };
    };
}

pub(crate) use signing_methods;

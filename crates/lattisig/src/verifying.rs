//! The verifying methods and traits that plain and prepared keys share.

/// Builds them all on the type's `verify_message` and `hasher`.
macro_rules! verifying_methods {
    ($key:ty $(where $storage:ident: $bound:path)?) => {
        const _: () = {
            use digest::Digest;
            use digest::const_oid::AssociatedOid;
            use signature::hazmat::PrehashVerifier;
            use signature::{DigestVerifier, MultipartVerifier, Verifier};
            use $crate::prehash::with_digest;
            use $crate::{Error, Message, MlDsa, ParameterSet, PreHash, Prehashed, Signature};

            impl<P: MlDsa $(, $storage: $bound)?> $key {
                /// Verifies a message that is bound to a context.
                ///
                /// # Errors
                ///
                /// [`Error::ContextTooLong`] past 255 bytes, or those of [`Self::verify_message`].
                pub fn verify_with_context(
                    &self,
                    message: &[u8],
                    context: &[u8],
                    signature: &Signature<P>,
                ) -> Result<(), Error> {
                    self.verify_message(&Message::with_context(message, context)?, signature)
                }

                /// This key as a verifier of digests made by `hash`, with HashML-DSA.
                pub fn prehashed(&self, hash: PreHash) -> Prehashed<'_, Self> {
                    Prehashed { key: self, hash }
                }
            }

            impl<P: ParameterSet $(, $storage: $bound)?> Verifier<Signature<P>> for $key {
                fn verify(&self, message: &[u8], signature: &Signature<P>) -> signature::Result<()> {
                    Ok(self.verify_message(&Message::new(message), signature)?)
                }
            }

            impl<P: ParameterSet $(, $storage: $bound)?> MultipartVerifier<Signature<P>> for $key {
                fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature<P>) -> signature::Result<()> {
                    let mut hasher = self.hasher();
                    parts.iter().for_each(|part| hasher.update(part));
                    Ok(self.verify_message(&hasher.finish(), signature)?)
                }
            }

            /// HashML-DSA with the empty context.
            impl<P: MlDsa, D $(, $storage: $bound)?> DigestVerifier<D, Signature<P>> for $key
            where
                D: Digest + digest::Update + AssociatedOid,
            {
                fn verify_digest<F: Fn(&mut D) -> signature::Result<()>>(
                    &self,
                    feed: F,
                    signature: &Signature<P>,
                ) -> signature::Result<()> {
                    with_digest(feed, |message| self.verify_message(message, signature))
                }
            }

            impl<P: MlDsa $(, $storage: $bound)?> PrehashVerifier<Signature<P>> for Prehashed<'_, $key> {
                fn verify_prehash(&self, digest: &[u8], signature: &Signature<P>) -> signature::Result<()> {
                    Ok(self.key.verify_message(&Message::prehashed(self.hash, digest, &[])?, signature)?)
                }
            }
        };
    };
}

pub(crate) use verifying_methods;

//! The low-memory path on the caller's permutation.

use core::fmt;
use core::task::Poll;

use super::keygen::{check, generate};
use super::{PinnedKey, Signing, SigningKeyRef, VerifyingKeyRef, checks, sign, verify};
use crate::backend::State;
use crate::message::{known_tr, tr_of};
use crate::secret::Secret;
use crate::streams::Permute;
use crate::{Backend, Error, Message, MessageHasher, MlDsa, ParameterSet, Randomness};

/// The calls of this module on your own Keccak-f\[1600\], such as a chip's engine. Each has the results
/// and errors of the call that it names.
///
/// The function gets the state as 25 numbers, with word (x, y) of FIPS 202 at x + 5y, and runs all 24
/// rounds on it. The state is often secret. So the function must take constant time, and wipe its own copies.
///
/// ```
/// use lattisig_core::low_memory::{VerifyingKeyRef, WithKeccak};
/// use lattisig_core::{Error, Message, MlDsa65};
///
/// fn check(engine: impl FnMut(&mut [u64; 25]), public: &[u8], image: &[u8], signature: &[u8]) -> Result<(), Error> {
///     let key = VerifyingKeyRef::<MlDsa65>::from_bytes(public)?;
///     WithKeccak::new(engine).verify(&key, &Message::new(image), signature)
/// }
/// ```
pub struct WithKeccak<F>(F);

impl<F: FnMut(&mut [u64; 25])> Permute for F {
    // Inlined, its buffers would be part of every frame that hashes.
    #[inline(never)]
    fn permute(&mut self, state: &mut State) {
        state.as_numbers(self);
    }
}

impl<F: FnMut(&mut [u64; 25])> WithKeccak<F> {
    /// Takes the permutation.
    pub const fn new(permute: F) -> Self {
        Self(permute)
    }
}

impl WithKeccak<Backend> {
    /// For `lattisig-c`, which makes the same calls on either permutation.
    #[doc(hidden)]
    pub const BUILT_IN: Self = Self(Backend::PORTABLE);
}

/// For any `F` that [`new`](WithKeccak::new) takes.
#[allow(clippy::missing_errors_doc, reason = "each names the call whose errors it has")]
impl<F: Permute> WithKeccak<F> {
    /// [`keygen`](super::keygen()).
    pub fn keygen<'a, P: ParameterSet>(
        &mut self,
        seed: &[u8],
        private: &'a mut [u8],
        public: &mut [u8],
    ) -> Result<SigningKeyRef<'a, P>, Error> {
        generate::<P>(&mut self.0, seed, private, Some(public))?;
        Ok(SigningKeyRef::checked(private))
    }

    /// [`public_key_from_seed`](super::public_key_from_seed).
    pub fn public_key_from_seed<P: ParameterSet>(&mut self, seed: &[u8], public: &mut [u8]) -> Result<(), Error> {
        let mut private = Secret::<P::PrivateKeyBytes>::ZERO;
        generate::<P>(&mut self.0, seed, private.as_mut(), Some(public))
    }

    /// [`SigningKeyRef::from_expanded`].
    pub fn signing_key<'a, P: ParameterSet>(&mut self, expanded: &'a [u8]) -> Result<SigningKeyRef<'a, P>, Error> {
        check::<P>(&mut self.0, expanded, None)?;
        Ok(SigningKeyRef::checked(expanded))
    }

    /// [`SigningKeyRef::write_public_key`].
    pub fn write_public_key<P: ParameterSet>(
        &mut self,
        key: &SigningKeyRef<'_, P>,
        public: &mut [u8],
    ) -> Result<(), Error> {
        check::<P>(&mut self.0, key.expanded, Some(public))
    }

    /// [`SigningKeyRef::sign`].
    pub fn sign<P: ParameterSet>(
        &mut self,
        key: &SigningKeyRef<'_, P>,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        key.start_signing(message, randomness).finish(&mut self.0, signature)
    }

    /// [`sign_from_seed`](super::sign_from_seed).
    pub fn sign_from_seed<P: ParameterSet>(
        &mut self,
        seed: &[u8],
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        sign::sign_from_seed(&mut self.0, seed, message, randomness, signature)
    }

    /// [`Signing::resume`].
    pub fn resume<P: ParameterSet>(
        &mut self,
        signing: &mut Signing<'_, P>,
        attempts: usize,
        signature: &mut [u8],
    ) -> Result<Poll<()>, Error> {
        signing.resume_with(&mut self.0, attempts, signature)
    }

    /// [`SigningKeyRef::sign_checked`].
    pub fn sign_checked<P: ParameterSet>(
        &mut self,
        key: &SigningKeyRef<'_, P>,
        public: &VerifyingKeyRef<'_, P>,
        message: &Message<'_, P>,
        randomness: Randomness<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        checks::sign_checked(&mut self.0, key.expanded, public.bytes, message, randomness, signature)
    }

    /// [`SigningKeyRef::pairwise_test`].
    pub fn pairwise_test<P: ParameterSet>(
        &mut self,
        key: &SigningKeyRef<'_, P>,
        public: &VerifyingKeyRef<'_, P>,
    ) -> Result<(), Error> {
        checks::pairwise_test::<P>(&mut self.0, key.expanded, public.bytes)
    }

    /// [`self_test`](super::self_test), which then tests this permutation too.
    pub fn self_test<P: MlDsa>(&mut self) -> Result<(), Error> {
        checks::self_test::<P>(&mut self.0)
    }

    /// [`VerifyingKeyRef::verify`].
    pub fn verify<P: ParameterSet>(
        &mut self,
        key: &VerifyingKeyRef<'_, P>,
        message: &Message<'_, P>,
        signature: &[u8],
    ) -> Result<(), Error> {
        verify::verify(&mut self.0, key.bytes, message, signature)
    }

    /// [`VerifyingKeyRef::hasher`].
    pub fn hasher<P: ParameterSet>(&mut self, key: &VerifyingKeyRef<'_, P>) -> MessageHasher<P> {
        MessageHasher::new_with(&mut self.0, Backend::PORTABLE, tr_of::<P, _>(key.bytes), &Message::new(&[]))
    }

    /// [`VerifyingKeyRef::hasher_with_context`].
    pub fn hasher_with_context<P: MlDsa>(
        &mut self,
        key: &VerifyingKeyRef<'_, P>,
        context: &[u8],
    ) -> Result<MessageHasher<P>, Error> {
        let start = Message::with_context(&[], context)?;
        Ok(MessageHasher::new_with(&mut self.0, Backend::PORTABLE, tr_of::<P, _>(key.bytes), &start))
    }

    /// [`PinnedKey::verify`].
    pub fn verify_pinned<P: MlDsa, E>(
        &mut self,
        key: &PinnedKey<'_, P>,
        read: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
        message: &Message<'_, P>,
        signature: &[u8],
    ) -> Result<(), Error> {
        key.verify_with(&mut self.0, read, message, signature)
    }

    /// [`PinnedKey::hasher_with_context`].
    pub fn pinned_hasher<P: MlDsa>(
        &mut self,
        key: &PinnedKey<'_, P>,
        context: &[u8],
    ) -> Result<MessageHasher<P>, Error> {
        let start = Message::with_context(&[], context)?;
        Ok(MessageHasher::new_with(&mut self.0, Backend::PORTABLE, known_tr(key.pin), &start))
    }

    /// [`MessageHasher::update`], for a hasher from any key.
    pub fn update<P: ParameterSet>(&mut self, hasher: &mut MessageHasher<P>, piece: &[u8]) {
        hasher.update_with(&mut self.0, piece);
    }

    /// [`MessageHasher::finish`].
    pub fn finish<P: ParameterSet>(&mut self, hasher: &MessageHasher<P>) -> Message<'static, P> {
        hasher.finish_with(&mut self.0)
    }

    /// [`MessageHasher::finish_mu`].
    pub fn finish_mu<P: MlDsa>(&mut self, hasher: &MessageHasher<P>) -> [u8; 64] {
        hasher.squeeze(&mut self.0, |mu| *mu)
    }
}

impl<F> fmt::Debug for WithKeccak<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WithKeccak(..)")
    }
}

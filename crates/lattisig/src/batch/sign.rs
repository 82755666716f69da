//! Signing many messages.

use alloc::boxed::Box;
use core::cell::OnceCell;
use core::ops::{Deref, DerefMut};

use lattisig_core::{BatchMemory, SigningTables};
use signature::rand_core::TryCryptoRng;

use crate::plain::PlainPrivate;
use crate::signing_key::draw;
use crate::{Backend, Error, Message, ParameterSet, Randomness, Signature, SigningKey};

impl<P: ParameterSet> SigningKey<P> {
    /// The result of [`Self::sign_message`] for each message, in order.
    ///
    /// This is faster than a loop, because several messages share each Keccak permutation. A message is a reference
    /// to bytes, or a [`Message`]. Up to 32 are taken ahead of the results that have been read. The batch holds up
    /// to 300 KiB of the heap, however long it is, and the tables of a key that is not prepared.
    ///
    /// ```
    /// use lattisig::signature::Verifier;
    /// use lattisig::{MlDsa65, SigningKey};
    ///
    /// let key = SigningKey::<MlDsa65>::generate()?;
    /// let tokens = ["one", "two", "three"];
    /// for (token, signature) in tokens.iter().zip(key.sign_batch(&tokens)) {
    ///     key.verifying_key().verify(token.as_bytes(), &signature?)?;
    /// }
    /// # Ok::<(), lattisig::Error>(())
    /// ```
    #[cfg(feature = "getrandom")]
    #[must_use = "nothing is signed until the results are read"]
    pub fn sign_batch<'a, M: Into<Message<'a, P>>>(
        &self,
        messages: impl IntoIterator<Item = M>,
    ) -> impl Iterator<Item = Result<Signature<P>, Error>> {
        self.sign_each(messages, |rnd| draw(&mut getrandom::SysRng, rnd).map(|()| Randomness::Hedged(rnd)))
    }

    /// [`Self::sign_batch`] with the bytes that [`Self::sign_message_with_rng`] would give for each message in turn.
    #[must_use = "nothing is signed until the results are read"]
    pub fn sign_batch_with_rng<'a, R: TryCryptoRng + ?Sized, M: Into<Message<'a, P>>>(
        &self,
        rng: &mut R,
        messages: impl IntoIterator<Item = M>,
    ) -> impl Iterator<Item = Result<Signature<P>, Error>> {
        self.sign_each(messages, |rnd| draw(rng, rnd).map(|()| Randomness::Hedged(rnd)))
    }

    /// [`Self::sign_batch`] with the bytes that [`Self::sign_deterministic`] gives.
    #[must_use = "nothing is signed until the results are read"]
    pub fn sign_batch_deterministic<'a, M: Into<Message<'a, P>>>(
        &self,
        messages: impl IntoIterator<Item = M>,
    ) -> impl Iterator<Item = Result<Signature<P>, Error>> {
        self.sign_each(messages, |_| Ok(Randomness::Deterministic))
    }

    fn sign_each<'a, M: Into<Message<'a, P>>>(
        &self,
        messages: impl IntoIterator<Item = M>,
        randomness: impl FnMut(&mut [u8; 32]) -> Result<Randomness<'_>, Error>,
    ) -> impl Iterator<Item = Result<Signature<P>, Error>> {
        let (tables, memory) = (Tables(&self.private, OnceCell::new()), Memory(OnceCell::new()));
        let messages = messages.into_iter().map(Into::into);
        let signed = self.private.key.sign_batch_in(Backend::detect(), tables, memory, messages, randomness);
        // It holds messages, of which a move would leave copies.
        Box::new(signed).map(|result| result.map(Signature))
    }
}

/// The key's tables, or else some that are made for the first message.
struct Tables<'k, P: ParameterSet>(&'k PlainPrivate<P>, OnceCell<Box<SigningTables<P>>>);

impl<P: ParameterSet> Deref for Tables<'_, P> {
    type Target = SigningTables<P>;

    fn deref(&self) -> &SigningTables<P> {
        self.0.tables.as_deref().unwrap_or_else(|| self.1.get_or_init(|| self.0.tables_on_the_heap()))
    }
}

/// It is allocated on first use, which a short batch never comes to.
struct Memory<P: ParameterSet>(OnceCell<Box<BatchMemory<P>>>);

impl<P: ParameterSet> Deref for Memory<P> {
    type Target = BatchMemory<P>;

    fn deref(&self) -> &BatchMemory<P> {
        self.0.get_or_init(bytemuck::zeroed_box)
    }
}

impl<P: ParameterSet> DerefMut for Memory<P> {
    fn deref_mut(&mut self) -> &mut BatchMemory<P> {
        self.0.get_or_init(bytemuck::zeroed_box);
        self.0.get_mut().expect("it was just made")
    }
}

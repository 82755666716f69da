//! Every way to give a message. Each ends in μ, so there is one signer and one verifier.

use core::fmt;
use core::marker::PhantomData;

use crate::params::MAX_HASH_LEN;
use crate::schemes::Scheme;
use crate::secret::{SMALL_KERNELS, Secret, StackWipe, declassify, wipe, without_copies};
use crate::streams::{Input, Permute, Sponge};
use crate::{Backend, Error, KeyProblem, MlDsa, ParameterSet, PreHash};

/// tr or μ. A scheme whose hashes are shorter uses the first bytes.
pub type Digest = [u8; MAX_HASH_LEN];

/// The start of tr. It guards against a mix-up, not an attacker, who gains nothing by one.
type KeyTag = [u8; 4];

/// What is signed or verified: bytes, with a context or not, a digest, or the end of a stream. If it holds the
/// message's hash μ, it wipes that on drop.
///
/// ```
/// use lattisig_core::{Message, MlDsa65, PreHash};
///
/// let plain = Message::<MlDsa65>::new(b"pay 10");
/// let bound = Message::<MlDsa65>::with_context(b"pay 10", b"ledger v1")?;
/// let hashed = Message::<MlDsa65>::prehashed(PreHash::Sha512, &[0x5a; 64], b"")?;
/// assert!(Message::<MlDsa65>::with_context(b"pay 10", &[0; 256]).is_err());
/// # Ok::<(), lattisig_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Message<'a, P> {
    form: Form<'a>,
    set: PhantomData<P>,
}

#[derive(Clone)]
enum Form<'a> {
    /// M′ = `header` ‖ `context` ‖ `oid` ‖ `body`: FIPS 204, Algorithms 2 and 4.
    Parts { header: Option<[u8; 2]>, context: &'a [u8], oid: &'a [u8], body: &'a [u8], hash: Option<PreHash> },
    /// μ, and whose hasher made it, if one did.
    Mu(Mu, Option<KeyTag>),
}

/// A type of its own, since a `Drop` on [`Message`] would hold the borrows of the other form until then.
#[derive(Clone)]
struct Mu(Digest);

impl Drop for Mu {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

impl<'a, P: ParameterSet> Message<'a, P> {
    /// The message itself. For ML-DSA, the context is empty.
    #[inline]
    pub fn new(message: &'a [u8]) -> Self {
        let header = P::Scheme::HAS_CONTEXT.then_some([0, 0]);
        Self::from_form(Form::Parts { header, context: &[], oid: &[], body: message, hash: None })
    }

    #[inline]
    fn from_form(form: Form<'a>) -> Self {
        Self { form, set: PhantomData }
    }

    /// The pieces of M′. They are empty if μ is known.
    #[inline]
    pub(crate) fn parts(&self) -> [&[u8]; 4] {
        match &self.form {
            Form::Parts { header, context, oid, body, .. } => {
                [header.as_ref().map_or(&[], |header| header), context, oid, body]
            }
            Form::Mu(..) => [&[]; 4],
        }
    }

    #[inline]
    pub(crate) fn known_mu(&self) -> Option<&Digest> {
        match &self.form {
            Form::Parts { .. } => None,
            Form::Mu(mu, _) => Some(&mu.0),
        }
    }

    /// Refuses what the key with this `tr` must not sign.
    #[inline]
    pub(crate) fn check_signer(&self, tr: &[u8]) -> Result<(), Error> {
        // FIPS 204, section 5.4: a digest has at least 2λ bits, as c̃ does.
        let bits = 8 * P::PARAMS.signature.challenge.len();
        match (&self.form, tr.first_chunk()) {
            (&Form::Parts { hash: Some(hash), body, .. }, _) if 8 * body.len() < bits => {
                Err(Error::WeakPreHash { hash, set: P::NAME, bits })
            }
            // The signature of another key's μ would be valid for no message.
            // Public: tr is the hash of the public key.
            (Form::Mu(_, Some(tag)), Some(own)) if declassify(u32::from_ne_bytes(*tag) != u32::from_ne_bytes(*own)) => {
                Err(Error::HasherOfAnotherKey)
            }
            _ => Ok(()),
        }
    }

    /// tr ‖ M′ for a fresh `hash`, unless μ is known.
    #[inline]
    pub(crate) fn mu_input<'m>(&'m self, tr: &'m [u8], hash: &'m mut Sponge) -> Option<Input<'m>> {
        let [header, context, oid, body] = self.parts();
        self.known_mu().is_none().then(|| Input::new(hash, [tr, header, context, oid, body]))
    }

    /// μ, once [`Self::mu_input`] has been hashed.
    #[inline]
    pub(crate) fn mu_from<'m>(&'m self, hash: &'m Sponge) -> &'m [u8] {
        self.known_mu().map_or_else(|| hash.digest(P::PARAMS.mu_len), |mu| &mu[..P::PARAMS.mu_len])
    }

    /// μ = H(tr ‖ M′). `absorb_tr` is not called if μ is known.
    #[inline(never)]
    pub(crate) fn mu<'m, E: Permute>(
        &self,
        engine: &mut E,
        absorb_tr: impl FnOnce(&mut E, &mut Sponge),
        buffer: &'m mut Digest,
    ) -> &'m [u8] {
        if let Some(mu) = self.known_mu() {
            *buffer = *mu;
        } else {
            let mut hash = Sponge::H;
            absorb_tr(engine, &mut hash);
            hash.absorb_last(engine, &self.parts());
            hash.squeeze(engine, buffer);
        }
        buffer.get(..P::PARAMS.mu_len).unwrap_or_default()
    }
}

impl<'a, P: MlDsa> Message<'a, P> {
    /// A message bound to a context, which the verifier must give too.
    ///
    /// # Errors
    ///
    /// [`Error::ContextTooLong`] past 255 bytes.
    #[inline]
    pub fn with_context(message: &'a [u8], context: &'a [u8]) -> Result<Self, Error> {
        Self::framed(None, context, message)
    }

    /// HashML-DSA: the `digest` of a message under `hash`. Its signatures differ from those of the
    /// message itself. Signing refuses a [hash that is weaker than the set](PreHash).
    ///
    /// # Errors
    ///
    /// [`Error::DigestLength`] or [`Error::ContextTooLong`].
    pub fn prehashed(hash: PreHash, digest: &'a [u8], context: &'a [u8]) -> Result<Self, Error> {
        Self::framed(Some(hash), context, digest)
    }

    /// External μ: a message that was hashed elsewhere with the public key, as
    /// [`MessageHasher::finish_mu`] does. A verifier must not take μ from the signer on trust.
    pub fn external_mu(mu: &[u8; 64]) -> Self {
        without_copies(|| Self::from_form(Form::Mu(Mu(*mu), None)))
    }

    /// The internal interface of FIPS 204, section 6: M′ as given, with no domain separation. For
    /// test vectors.
    ///
    /// Some of NIST's sign a weak pre-hash. Its M′ is the byte 1, the context's length as a byte, the context,
    /// [`PreHash::oid_der`] and the digest.
    #[cfg(feature = "hazmat")]
    pub fn internal(m_prime: &'a [u8]) -> Self {
        Self::from_form(Form::Parts { header: None, context: &[], oid: &[], body: m_prime, hash: None })
    }
}

/// The forms above for `lattisig`, whose keys may be of any set.
#[doc(hidden)]
impl<'a, P: ParameterSet> Message<'a, P> {
    #[inline(always)]
    pub fn framed(hash: Option<PreHash>, context: &'a [u8], body: &'a [u8]) -> Result<Self, Error> {
        if let Some(hash) = hash {
            only_ml_dsa::<P>()?;
            if body.len() != hash.digest_len() {
                return Err(Error::DigestLength { hash, actual: body.len() });
            }
        }
        if !P::Scheme::HAS_CONTEXT {
            return if context.is_empty() { Ok(Self::new(body)) } else { Err(Error::NoContext(P::NAME)) };
        }
        let len = u8::try_from(context.len()).map_err(|_| Error::ContextTooLong(context.len()))?;
        let (domain, oid) = hash.map_or((0, &[][..]), |hash| (1, hash.oid_der()));
        Ok(Self::from_form(Form::Parts { header: Some([domain, len]), context, oid, body, hash }))
    }

    pub fn try_external_mu(mu: &[u8; 64]) -> Result<Self, Error> {
        without_copies(|| only_ml_dsa::<P>().map(|()| Self::from_form(Form::Mu(Mu(*mu), None))))
    }
}

#[inline(always)]
fn only_ml_dsa<P: ParameterSet>() -> Result<(), Error> {
    if P::Scheme::HAS_CONTEXT { Ok(()) } else { Err(Error::UnusableKey(KeyProblem::NotMlDsa)) }
}

impl<'a, P: ParameterSet, T: AsRef<[u8]> + ?Sized> From<&'a T> for Message<'a, P> {
    fn from(message: &'a T) -> Self {
        Self::new(message.as_ref())
    }
}

impl<P: ParameterSet> fmt::Debug for Message<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Message<{}>(..)", P::NAME)
    }
}

/// Takes a message in pieces, in constant memory. Get one from a key's `hasher`, and use the result
/// with that key or its other half: any other refuses to sign it, with [`Error::HasherOfAnotherKey`].
/// The signature is the same as that of the whole message. The hasher is wiped on drop.
///
/// ```
/// use lattisig_core::{Backend, Message, MlDsa65, PrivateKey, Randomness};
///
/// let backend = Backend::detect();
/// let (private, public) = PrivateKey::<MlDsa65>::from_seed(backend, &[7; 32])?;
/// let mut hasher = private.hasher(backend);
/// hasher.update(b"two ");
/// hasher.update(b"pieces");
/// let signature = private.sign(backend, &hasher.finish(), Randomness::Deterministic)?;
/// public.verify(backend, &Message::new(b"two pieces"), &signature)?;
/// # Ok::<(), lattisig_core::Error>(())
/// ```
#[derive(Clone)]
pub struct MessageHasher<P> {
    backend: Backend,
    hash: Sponge,
    key: KeyTag,
    set: PhantomData<P>,
}

/// More stack than a sponge and its permutation use.
type SpongeStack = [u32; if SMALL_KERNELS { 128 } else { 512 }];

impl<P: ParameterSet> MessageHasher<P> {
    /// Starts from tr and the start of a message.
    #[inline]
    pub(crate) fn new(
        backend: Backend,
        absorb_tr: impl FnOnce(&mut Backend, &mut Sponge),
        start: &Message<'_, P>,
    ) -> Self {
        Self::new_with(&mut { backend }, backend, absorb_tr, start)
    }

    #[inline]
    pub(crate) fn new_with<E: Permute>(
        engine: &mut E,
        backend: Backend,
        absorb_tr: impl FnOnce(&mut E, &mut Sponge),
        start: &Message<'_, P>,
    ) -> Self {
        let mut hasher = Self { backend, hash: Sponge::H, key: [0; 4], set: PhantomData };
        absorb_tr(engine, &mut hasher.hash);
        hasher.key = hasher.hash.first_absorbed();
        for part in start.parts() {
            hasher.hash.absorb(engine, part);
        }
        hasher
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        let _stack = self.wipe_after(piece);
        self.hash.absorb_long(self.backend, piece);
    }

    pub(crate) fn update_with(&mut self, engine: &mut impl Permute, piece: &[u8]) {
        let _stack = self.wipe_after(piece);
        self.hash.absorb(engine, piece);
    }

    /// Only a permutation spills, so a short piece costs no wipe.
    #[inline(always)]
    fn wipe_after(&self, piece: &[u8]) -> Option<StackWipe<SpongeStack>> {
        if piece.len() < self.hash.room() { None } else { Some(StackWipe::ON_DROP) }
    }

    /// The message so far, ready to be signed or verified.
    // Taking the hasher by value would leave a copy of it, with the message's last block, in the caller's frame.
    #[inline]
    pub fn finish(&self) -> Message<'static, P> {
        self.finish_with(&mut { self.backend })
    }

    #[inline]
    pub(crate) fn finish_with(&self, engine: &mut impl Permute) -> Message<'static, P> {
        self.squeeze(engine, |mu| Message::from_form(Form::Mu(Mu(*mu), Some(self.key))))
    }

    /// [`Self::finish_mu`] for `lattisig`, whose keys may be of any set.
    #[doc(hidden)]
    pub fn try_finish_mu(&self) -> Result<[u8; 64], Error> {
        only_ml_dsa::<P>()?;
        self.squeeze(&mut { self.backend }, |mu| Ok(*mu))
    }

    /// What `wrap` makes of μ, with no other copy left.
    #[inline]
    pub(crate) fn squeeze<T>(&self, engine: &mut impl Permute, wrap: impl FnOnce(&Digest) -> T) -> T {
        without_copies(|| {
            let _stack = StackWipe::<SpongeStack>::ON_DROP;
            let (mut hash, mut mu) = (Secret::<Sponge>::ZERO, Secret::<Digest>::ZERO);
            *hash = self.hash;
            hash.pad();
            hash.squeeze(engine, &mut *mu);
            wrap(&mu)
        })
    }
}

impl<P: MlDsa> MessageHasher<P> {
    /// μ of the message so far, to send to a signer elsewhere: see [`Message::external_mu`].
    pub fn finish_mu(&self) -> [u8; 64] {
        self.squeeze(&mut { self.backend }, |mu| *mu)
    }
}

impl<P> Drop for MessageHasher<P> {
    fn drop(&mut self) {
        wipe(&mut self.hash);
    }
}

impl<P: ParameterSet> fmt::Debug for MessageHasher<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MessageHasher<{}>(..)", P::NAME)
    }
}

#[cfg(feature = "std")]
impl<P: ParameterSet> std::io::Write for MessageHasher<P> {
    fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
        self.update(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Absorbs a tr that is known.
#[inline]
pub fn known_tr<E: Permute>(tr: &[u8]) -> impl FnOnce(&mut E, &mut Sponge) {
    move |engine, hash| hash.absorb(engine, tr)
}

/// Absorbs tr = H(`public`) into a fresh sponge, which first serves to compute it.
#[inline]
pub fn tr_of<P: ParameterSet, E: Permute>(public: &[u8]) -> impl FnOnce(&mut E, &mut Sponge) {
    move |engine, hash| {
        let mut tr = [0; MAX_HASH_LEN];
        hash.absorb(engine, public);
        hash.pad();
        hash.squeeze(engine, &mut tr);
        *hash = Sponge::H;
        hash.absorb(engine, tr.get(..P::PARAMS.private.tr.len()).unwrap_or_default());
    }
}

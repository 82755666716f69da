//! The calls that are measured. Only the key, the message's bytes and the output lie outside them.
//!
//! None is inlined, so that on the micro:bit their buffers share the same RAM.

use lattisig_core::low_memory::{self, SigningKeyRef, VerifyingKeyRef};
use lattisig_core::{Backend, ByteArray, Message, ParameterSet, PrivateKey, PublicKey, Randomness};

use crate::job::Job;
use crate::probe::{measure, report};

fn randomness(rnd: &[u8]) -> Randomness<'_> {
    rnd.first_chunk().map_or(Randomness::Deterministic, Randomness::Hedged)
}

#[inline(never)]
pub fn keygen<P: ParameterSet>(job: Job) -> Option<()> {
    let (mut private, mut public) = (P::PrivateKeyBytes::ZERO, P::PublicKeyBytes::ZERO);
    let succeeded = measure(&mut || low_memory::keygen::<P>(job.key, private.as_mut(), public.as_mut()).is_ok());
    report(succeeded, &[public.as_ref(), private.as_ref()]);
    Some(())
}

#[inline(never)]
pub fn check_key<P: ParameterSet>(job: Job) -> Option<()> {
    let succeeded = measure(&mut || SigningKeyRef::<P>::from_expanded(job.key).is_ok());
    report(succeeded, &[]);
    Some(())
}

#[inline(never)]
pub fn sign<P: ParameterSet>(job: Job) -> Option<()> {
    let key = SigningKeyRef::<P>::from_expanded(job.key).ok()?;
    let mut signature = P::SignatureBytes::ZERO;
    for (message, rnd) in job {
        let succeeded = measure(&mut || key.sign(&Message::new(message), randomness(rnd), signature.as_mut()).is_ok());
        report(succeeded, &[signature.as_ref()]);
    }
    Some(())
}

#[inline(never)]
pub fn sign_from_seed<P: ParameterSet>(job: Job) -> Option<()> {
    let (seed, mut signature) = (job.key, P::SignatureBytes::ZERO);
    for (message, rnd) in job {
        let succeeded = measure(&mut || {
            low_memory::sign_from_seed::<P>(seed, &Message::new(message), randomness(rnd), signature.as_mut()).is_ok()
        });
        report(succeeded, &[signature.as_ref()]);
    }
    Some(())
}

#[inline(never)]
pub fn verify<P: ParameterSet>(job: Job) -> Option<()> {
    let key = VerifyingKeyRef::<P>::from_bytes(job.key).ok()?;
    for (message, signature) in job {
        let succeeded = measure(&mut || key.verify(&Message::new(message), signature).is_ok());
        report(succeeded, &[]);
    }
    Some(())
}

#[inline(never)]
pub fn fast_keygen<P: ParameterSet>(job: Job) -> Option<()> {
    let (private, public) = measure(&mut || PrivateKey::<P>::from_seed(Backend::PORTABLE, job.key)).ok()?;
    report(true, &[public.as_bytes(), private.as_expanded()]);
    Some(())
}

#[inline(never)]
pub fn fast_sign<P: ParameterSet>(job: Job) -> Option<()> {
    let (key, _) = PrivateKey::<P>::from_expanded(Backend::PORTABLE, job.key).ok()?;
    for (message, rnd) in job {
        let signature = measure(&mut || key.sign(Backend::PORTABLE, &Message::new(message), randomness(rnd))).ok()?;
        report(true, &[signature.as_ref()]);
    }
    Some(())
}

#[inline(never)]
pub fn fast_verify<P: ParameterSet>(job: Job) -> Option<()> {
    let key = PublicKey::<P>::from_bytes(job.key).ok()?;
    for (message, signature) in job {
        let succeeded = measure(&mut || key.verify(Backend::PORTABLE, &Message::new(message), signature).is_ok());
        report(succeeded, &[]);
    }
    Some(())
}

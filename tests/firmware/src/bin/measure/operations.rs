//! The calls that are measured. Only the key, the message's bytes and the output lie outside them.
//!
//! None is inlined, so that on the micro:bit their buffers share the same RAM.

use core::hint::black_box;

use firmware::flash::Chip;
use firmware::loader::{self, Fuses, scratch_len};
use lattisig_core::low_memory::{self, SigningKeyRef, Verdict, VerifyingKeyRef};
use lattisig_core::{
    Backend, ByteArray, Message, MlDsa, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PrivateKey, PublicKey, Randomness,
};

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
pub fn hash<P: ParameterSet>(job: Job) -> Option<()> {
    let key = VerifyingKeyRef::<P>::from_bytes(job.key).ok()?;
    for (message, _) in job {
        measure(&mut || {
            let mut hasher = key.hasher();
            message.chunks(1024).for_each(|page| hasher.update(page));
            black_box(&hasher.finish());
        });
        report(true, &[]);
    }
    Some(())
}

/// The check of the manual's bootloader, but for the context, which only ML-DSA has.
#[inline(never)]
pub fn boot<P: ParameterSet>(job: Job) -> Option<()> {
    let public = job.key;
    for (image, signature) in job {
        let check = || {
            let key = VerifyingKeyRef::<P>::from_bytes(public)?;
            let mut hasher = key.hasher();
            image.chunks(1024).for_each(|page| hasher.update(page));
            key.verify(&hasher.finish(), signature)
        };
        report(measure(&mut || Verdict::of(check).is_accepted()), &[]);
    }
    Some(())
}

/// The check of `boot.rs`, with its copy of the signature. A call brings the image, and the chip as far as the image.
#[inline(never)]
pub fn pinned_boot<P: ParameterSet>(job: Job) -> Option<()> {
    fn run<P: MlDsa, const N: usize>(job: Job) -> Option<()> {
        let fuses = Fuses { pin: *job.key.first_chunk()?, oldest_version: 0 };
        for (image, chip) in job {
            let accepted = measure(&mut || {
                // On the stack, so that it is counted.
                let scratch = &mut [0; N];
                Verdict::of(|| loader::check::<P, N>(&mut Chip(chip), image, &fuses, scratch)).is_accepted()
            });
            report(accepted, &[]);
        }
        Some(())
    }
    match P::NAME {
        MlDsa44::NAME => run::<MlDsa44, { scratch_len::<MlDsa44>() }>(job),
        MlDsa65::NAME => run::<MlDsa65, { scratch_len::<MlDsa65>() }>(job),
        MlDsa87::NAME => run::<MlDsa87, { scratch_len::<MlDsa87>() }>(job),
        _ => None,
    }
}

/// The first attempt alone.
#[inline(never)]
pub fn attempt<P: ParameterSet>(job: Job) -> Option<()> {
    let key = SigningKeyRef::<P>::from_expanded(job.key).ok()?;
    let mut signature = P::SignatureBytes::ZERO;
    for (message, rnd) in job {
        let succeeded = measure(&mut || {
            key.start_signing(&Message::new(message), randomness(rnd)).resume(1, signature.as_mut()).is_ok()
        });
        report(succeeded, &[]);
    }
    Some(())
}

fn key_pair<P: ParameterSet>(keys: &[u8]) -> Option<(SigningKeyRef<'_, P>, VerifyingKeyRef<'_, P>)> {
    let (public, private) = keys.split_at_checked(P::PUBLIC_KEY_LEN)?;
    Some((SigningKeyRef::from_expanded(private).ok()?, VerifyingKeyRef::from_bytes(public).ok()?))
}

#[inline(never)]
pub fn sign_checked<P: ParameterSet>(job: Job) -> Option<()> {
    let (key, public) = key_pair::<P>(job.key)?;
    let mut signature = P::SignatureBytes::ZERO;
    for (message, rnd) in job {
        let succeeded = measure(&mut || {
            key.sign_checked(&public, &Message::new(message), randomness(rnd), signature.as_mut()).is_ok()
        });
        report(succeeded, &[signature.as_ref()]);
    }
    Some(())
}

#[inline(never)]
pub fn pairwise_test<P: ParameterSet>(job: Job) -> Option<()> {
    let (key, public) = key_pair::<P>(job.key)?;
    report(measure(&mut || key.pairwise_test(&public).is_ok()), &[]);
    Some(())
}

/// Only ML-DSA has one.
#[inline(never)]
pub fn self_test<P: ParameterSet>(_: Job) -> Option<()> {
    report(P::NAME == MlDsa65::NAME && measure(&mut || low_memory::self_test::<MlDsa65>().is_ok()), &[]);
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

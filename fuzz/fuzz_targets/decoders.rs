//! The raw decoders of all sets accept exactly what the reference does, and what they accept has
//! one encoding.
//!
//! Input: the set, the kind of case, then the bytes to decode or the edits to a valid encoding.

#![no_main]

use lattisig_core::{Error, KeyField};
use lattisig_fuzz::{Input, Sample, Subject};
use lattisig_reference::{Set, norm};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let subject = Subject::choose(&mut input);
    let sample = subject.sample();
    match input.byte() % 4 {
        0 => {
            let bytes = input.rest();
            public_key(subject, bytes);
            private_key(subject, bytes);
            signature(subject, bytes);
        }
        1 => public_key(subject, &input.edit(&sample.keys.public)),
        2 => private_key(subject, &input.edit(&sample.keys.private)),
        _ => signature(subject, &input.edit(&sample.signature)),
    }
});

fn assert_wrong_length<T>(result: Result<T, Error>, bytes: &[u8]) {
    let Err(error @ Error::Length { .. }) = result else { panic!("a wrong length was not refused as such") };
    assert!(error.to_string().contains(&format!("has {} bytes", bytes.len())));
}

fn public_key(subject: &Subject, bytes: &[u8]) {
    let sample = subject.sample();
    let verdict = subject.library.verify(bytes, Sample::MESSAGE, &sample.signature);
    let Some((rho, t1)) = subject.reference.decode_public_key(bytes) else {
        return assert_wrong_length(verdict, bytes);
    };
    assert_eq!(subject.reference.encode_public_key(rho, &t1), bytes);
    assert_eq!(verdict.is_ok(), bytes == sample.keys.public);
}

fn private_key(subject: &Subject, bytes: &[u8]) {
    let loaded = subject.library.load(bytes);
    if bytes.len() != subject.reference.private_key_len() {
        return assert_wrong_length(loaded, bytes);
    }
    assert!(loaded.as_ref().ok().is_none_or(|keys| keys.private == bytes));
    assert_eq!(loaded.map(|keys| keys.public), public_key_of(&subject.reference, bytes));
}

/// What loading a private key must give.
fn public_key_of(set: &Set, private: &[u8]) -> Result<Vec<u8>, Error> {
    let require = |holds: bool, field| if holds { Ok(()) } else { Err(Error::CorruptPrivateKey(field)) };
    let key = set.decode_private_key(private);
    require(norm(&key.s1) <= set.eta, KeyField::S1)?;
    require(norm(&key.s2) <= set.eta, KeyField::S2)?;

    let a_hat = set.expand_a(&key.rho).ok_or(Error::UnusableMatrixSeed)?;
    let mut t1 = set.matrix_product(&a_hat, &set.ntt_vector(&key.s1));
    for ((t, s2), &t0) in t1.as_flattened_mut().iter_mut().zip(key.s2.as_flattened()).zip(key.t0.as_flattened()) {
        let (high, low) = set.power2round(*t + s2);
        require(low == t0, KeyField::T0)?;
        *t = high;
    }
    let public = set.encode_public_key(&key.rho, &t1);
    // The reference shows tr only through μ.
    require(set.mu(&public, &[]) == set.signer(private).mu(&[]), KeyField::Tr)?;
    Ok(public)
}

fn signature(subject: &Subject, bytes: &[u8]) {
    let set = &subject.reference;
    let verdict = subject.library.verify(&subject.sample().keys.public, Sample::MESSAGE, bytes);
    if bytes.len() != set.signature_len() {
        return assert_wrong_length(verdict, bytes);
    }
    let decoded = set.decode_signature(bytes).filter(|decoded| norm(&decoded.z) < set.z_bound());
    assert_eq!(matches!(verdict, Err(Error::MalformedSignature(_))), decoded.is_none(), "{verdict:?}");
    assert!(decoded.is_none_or(|decoded| set.encode_signature(&decoded) == bytes));
}

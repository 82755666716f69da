//! Keys and signatures, exchanged in both directions with a pqcrypto crate.

use lattisig::{ParameterSet, SigningKey};
use pqcrypto_traits::sign::{DetachedSignature, PublicKey, SecretKey};

use crate::contenders::{Contender, Lattisig, PqCrypto};

const KEYS_EACH_WAY: usize = 200;

/// How the peer signs.
#[derive(Clone, Copy, PartialEq)]
pub enum Signing {
    /// Its signatures must equal our deterministic ones.
    Deterministic,
    /// It has no deterministic form.
    Hedged,
}

/// Panics at the first disagreement, and shows the key and message, which are made for this test.
pub fn exchange<P: ParameterSet, Public, Secret, Signed>(_: P, peer: PqCrypto<Public, Secret, Signed>, signing: Signing)
where
    Public: PublicKey + Copy + 'static,
    Secret: SecretKey + Copy + 'static,
    Signed: DetachedSignature + Copy + 'static,
{
    let us = Lattisig(P::default());
    let made_by_us = || {
        let ours = us.generate();
        let public = Public::from_bytes(ours.verifying_key().as_bytes()).expect("they take our public key");
        let secret = Secret::from_bytes(ours.as_expanded()).expect("they take our private key");
        (ours, (public, secret))
    };
    let made_by_them = || {
        let theirs = peer.generate();
        let loaded = SigningKey::<P>::from_expanded(theirs.1.as_bytes());
        (loaded.unwrap_or_else(|error| panic!("{error}: {:02x?}", theirs.1.as_bytes())), theirs)
    };

    // The lengths start at the empty message and run past SHAKE-256's first block.
    for len in 0..KEYS_EACH_WAY {
        for (ours, theirs) in [made_by_us(), made_by_them()] {
            let mut message = vec![0; len];
            getrandom::fill(&mut message).expect("the system has randomness");
            let other = [&message[..], &[0]].concat();
            let check = |holds: bool, claim: &str| {
                assert!(
                    holds,
                    "{}: not so that {claim}\nkey {:02x?}\nmessage {message:02x?}",
                    P::NAME,
                    ours.as_expanded()
                );
            };

            let public = theirs.0.as_bytes();
            check(ours.verifying_key().as_bytes() == public, "the public keys are equal");

            let our_signature = us.sign(&ours, &message);
            check(peer.verify(public, &message, our_signature.as_bytes()), "they accept our signature");
            check(!peer.verify(public, &other, our_signature.as_bytes()), "they refuse it for another message");

            let their_signature = peer.sign(&theirs, &message);
            check(us.verify(public, &message, their_signature.as_bytes()), "we accept their signature");
            check(!us.verify(public, &other, their_signature.as_bytes()), "we refuse it for another message");

            if signing == Signing::Deterministic {
                let equal = ours.sign_deterministic(&message).is_ok_and(|s| s.as_bytes() == their_signature.as_bytes());
                check(equal, "the deterministic signatures are equal");
            }
        }
    }
}

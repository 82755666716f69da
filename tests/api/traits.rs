//! The traits of `signature`, on plain and prepared keys.

use lattisig::signature::digest::Update;
use lattisig::signature::{
    self, DigestSigner, DigestVerifier, Keypair, MultipartSigner, MultipartVerifier, RandomizedDigestSigner,
    RandomizedMultipartSigner, RandomizedSigner, Signer, Verifier,
};
use lattisig::{Error, Message, MlDsa65, PreHash, Randomness, SigningKey, VerifyingKey};
use sha2::{Digest, Sha512};

use crate::generators::{Broken, Cycle};

type Signature = lattisig::Signature<MlDsa65>;

const MESSAGE: &[u8] = b"two pieces";
const PARTS: &[&[u8]] = &[b"two ", b"", b"pieces"];

fn key() -> SigningKey<MlDsa65> {
    SigningKey::from_seed(&[1; 32]).unwrap()
}

fn feed(hasher: &mut impl Update) -> signature::Result<()> {
    hasher.update(MESSAGE);
    Ok(())
}

fn cause<T>(result: signature::Result<T>) -> Option<Error> {
    result.err().map(Error::from)
}

/// The pure and the pre-hashed signature of `MESSAGE`, hedged with the bytes of `Cycle(&[9])`.
fn expected() -> [Signature; 2] {
    let digest = Sha512::digest(MESSAGE);
    let messages = [Message::new(MESSAGE), Message::prehashed(PreHash::Sha512, &digest, b"").unwrap()];
    messages.map(|message| key().sign_message_with(&message, Randomness::Hedged(&[9; 32])).unwrap())
}

fn check_randomized_signers<K>(key: &K)
where
    K: RandomizedSigner<Signature> + RandomizedMultipartSigner<Signature> + RandomizedDigestSigner<Sha512, Signature>,
{
    let ([pure, hashed], rng) = (expected(), &mut Cycle(&[9]));
    assert_eq!(key.try_sign_with_rng(rng, MESSAGE).unwrap(), pure);
    assert_eq!(key.try_multipart_sign_with_rng(rng, PARTS).unwrap(), pure);
    assert_eq!(key.try_sign_digest_with_rng(rng, feed).unwrap(), hashed);
    assert!(key.try_sign_digest_with_rng(rng, |_| Err(signature::Error::new())).is_err());

    let failures = [
        key.try_sign_with_rng(&mut Broken, MESSAGE),
        key.try_multipart_sign_with_rng(&mut Broken, PARTS),
        key.try_sign_digest_with_rng(&mut Broken, feed),
    ];
    assert_eq!(failures.map(cause), [Some(Error::Randomness); 3]);
}

#[test]
fn randomized_signers_hedge_with_their_generator_and_report_its_failure() {
    let (plain, prepared) = (key(), key().prepare());
    check_randomized_signers(&plain);
    check_randomized_signers(&prepared);
}

fn check_signers<K>(key: &K)
where
    K: Signer<Signature> + MultipartSigner<Signature> + DigestSigner<Sha512, Signature>,
    K: Keypair<VerifyingKey = VerifyingKey<MlDsa65>>,
{
    let public = key.verifying_key();
    let pure = || [key.sign(MESSAGE), key.multipart_sign(PARTS)];
    for (signature, again) in pure().into_iter().zip(pure()) {
        public.verify(MESSAGE, &signature).unwrap();
        assert_ne!(signature, again);
    }
    let hashed = key.try_sign_digest(feed).unwrap();
    public.verify_digest(feed as fn(&mut Sha512) -> _, &hashed).unwrap();
    assert_ne!(hashed, key.try_sign_digest(feed).unwrap());
}

#[test]
fn the_other_signers_hedge_with_the_systems_randomness() {
    let (plain, prepared) = (key(), key().prepare());
    check_signers(&plain);
    check_signers(&prepared);
}

fn check_verifiers<K>(key: &K)
where
    K: Verifier<Signature> + MultipartVerifier<Signature> + DigestVerifier<Sha512, Signature>,
{
    let [pure, hashed] = expected();
    let verdicts = |signature| {
        let pure = [key.verify(MESSAGE, signature), key.multipart_verify(PARTS, signature)];
        let hashed = key.verify_digest(feed, signature);
        (pure.map(cause), cause(hashed))
    };
    let refused = Some(Error::InvalidSignature);
    assert_eq!(verdicts(&pure), ([None; 2], refused));
    assert_eq!(verdicts(&hashed), ([refused; 2], None));
    assert!(key.verify_digest(|hasher| feed(hasher).and(Err(signature::Error::new())), &hashed).is_err());
}

#[test]
fn verifiers_keep_pure_and_pre_hashed_signatures_apart() {
    let plain = key().verifying_key().clone();
    let prepared = plain.prepare();
    check_verifiers(&plain);
    check_verifiers(&prepared);
}

#[test]
fn a_digest_type_is_known_by_its_identifier() {
    fn check<D: Digest + Update>(hash: PreHash)
    where
        SigningKey<MlDsa65>: DigestSigner<D, Signature>,
        VerifyingKey<MlDsa65>: DigestVerifier<D, Signature>,
    {
        let (digest, feed) = (D::digest(MESSAGE), |hasher: &mut D| feed(hasher));
        let signature = match key().try_sign_digest(feed) {
            refused if digest.len() < 48 => {
                assert!(matches!(cause(refused), Some(Error::WeakPreHash { hash: named, .. }) if named == hash));
                key().sign_message(&Message::internal(&[&[1, 0], hash.oid_der(), &digest].concat())).unwrap()
            }
            signed => signed.unwrap(),
        };
        let accepts = |&&hash: &&PreHash| {
            Message::prehashed(hash, &digest, b"")
                .and_then(|it| key().verifying_key().verify_message(&it, &signature))
                .is_ok()
        };
        assert!(PreHash::ALL.iter().filter(accepts).eq([&hash]), "{hash}");
        assert!(key().verifying_key().verify_digest(feed, &signature).is_ok(), "{hash}");
    }
    check::<sha2::Sha224>(PreHash::Sha224);
    check::<sha2::Sha256>(PreHash::Sha256);
    check::<sha2::Sha384>(PreHash::Sha384);
    check::<sha2::Sha512_224>(PreHash::Sha512_224);
    check::<sha2::Sha512_256>(PreHash::Sha512_256);
    check::<sha3::Sha3_224>(PreHash::Sha3_224);
    check::<sha3::Sha3_256>(PreHash::Sha3_256);
    check::<sha3::Sha3_384>(PreHash::Sha3_384);
    check::<sha3::Sha3_512>(PreHash::Sha3_512);
}

#[test]
fn a_hash_that_the_standard_does_not_name_is_refused() {
    let feed = |hasher: &mut sha1::Sha1| feed(hasher);
    assert_eq!(cause(key().try_sign_digest(feed)), Some(Error::UnsupportedHash));
    assert_eq!(cause(key().verifying_key().verify_digest(feed, &expected()[1])), Some(Error::UnsupportedHash));
}

//! RSA with two primes (RFC 8017). The keys are RSAPublicKey and RSAPrivateKey in DER.

use alloc::vec::Vec;
use core::convert::Infallible;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use digest::const_oid::AssociatedOid;
use digest::{Digest, ExtendableOutput, FixedOutputReset, Update, XofReader};
use rsa::pkcs1::{DecodeRsaPrivateKey, DecodeRsaPublicKey, EncodeRsaPrivateKey, EncodeRsaPublicKey};
use rsa::traits::{PrivateKeyParts, PublicKeyParts};
use rsa::{PrivateKey, PublicKey};
use shake::Shake256;
use signature::rand_core::TryCryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::Traditional;
use super::generator::{Generator, rationed};
use crate::Error;
use crate::suite::Draw;

pub struct Rsa<const BITS: usize, P>(PhantomData<P>);

/// PSS with MGF1 over the same hash, and a salt as long as the hash.
pub struct Pss<D>(PhantomData<D>);

/// RSASSA-PKCS1-v1_5.
pub struct Pkcs15<D>(PhantomData<D>);

pub trait Padding: 'static {
    fn sign(key: &PrivateKey, coins: &mut impl TryCryptoRng, message: &[u8]) -> rsa::Result<Vec<u8>>;
    fn verify(key: &PublicKey, message: &[u8], signature: &[u8]) -> rsa::Result<()>;
}

impl<D: Digest + FixedOutputReset + 'static> Padding for Pss<D> {
    fn sign(key: &PrivateKey, coins: &mut impl TryCryptoRng, message: &[u8]) -> rsa::Result<Vec<u8>> {
        key.pss_sign_with_rng::<D, _>(coins, message)
    }

    fn verify(key: &PublicKey, message: &[u8], signature: &[u8]) -> rsa::Result<()> {
        key.pss_verify::<D>(message, signature)
    }
}

impl<D: Digest + AssociatedOid + 'static> Padding for Pkcs15<D> {
    fn sign(key: &PrivateKey, coins: &mut impl TryCryptoRng, message: &[u8]) -> rsa::Result<Vec<u8>> {
        key.pkcs1v15_sign_with_rng::<D, _>(coins, message)
    }

    fn verify(key: &PublicKey, message: &[u8], signature: &[u8]) -> rsa::Result<()> {
        key.pkcs1v15_verify::<D>(message, signature)
    }
}

impl<const BITS: usize, P: Padding> Traditional for Rsa<BITS, P> {
    const INVALID_KEY: Error = Error::InvalidTraditionalKey("RSA");
    /// The modulus, its headers, and an exponent of 1 to 5 bytes, the most that `rsa` takes.
    const PUBLIC_KEY_LEN: RangeInclusive<usize> = BITS / 8 + 12..=BITS / 8 + 16;
    /// Two numbers as long as the modulus and five half as long, with headers, signs and the exponent.
    const PRIVATE_KEY_LEN: RangeInclusive<usize> = BITS / 16 * 9..=BITS / 16 * 9 + 49;
    const SIGNATURE_LEN: RangeInclusive<usize> = BITS / 8..=BITS / 8;

    type Private = PrivateKey;
    type Public = PublicKey;

    fn generate(draw: &mut Draw<'_>, emit: impl FnOnce(&[u8])) -> Option<()> {
        // An attempt draws two primes, and one in 2¹⁵ fails. So all ten fail with a chance of 2⁻¹⁵⁰.
        let key = PrivateKey::new(&mut rationed(draw, 10 * BITS / 8), BITS).ok()?;
        key.to_pkcs1_der().ok().map(|der| emit(der.as_bytes()))
    }

    fn from_private_bytes(bytes: &[u8], emit: impl FnOnce(&[u8])) -> Option<(PrivateKey, PublicKey)> {
        let private = PrivateKey::from_pkcs1_der(bytes).ok()?;
        // `rsa` computes the three CRT values afresh, so only this shows that the stored ones agree.
        let agrees: bool = private.to_pkcs1_der().ok()?.as_bytes().ct_eq(bytes).into();
        let encoded = private.to_public_key().to_pkcs1_der().ok().filter(|_| agrees)?;
        let public = Self::public_from_bytes(encoded.as_bytes())?;
        emit(encoded.as_bytes());
        Some((private, public))
    }

    fn public_from_bytes(bytes: &[u8]) -> Option<PublicKey> {
        PublicKey::from_pkcs1_der(bytes).ok().filter(|key| key.n().bit_width() as usize == BITS)
    }

    fn sign(key: &PrivateKey, message: &[u8], rnd: &[u8], emit: impl FnOnce(&[u8])) -> Option<()> {
        P::sign(key, &mut coins(key, message, rnd), message).ok().map(|signature| emit(&signature))
    }

    fn verify(key: &PublicKey, message: &[u8], signature: &[u8]) -> Option<()> {
        P::verify(key, message, signature).ok()
    }
}

/// The salt and the blinding factor. Like ML-DSA's masks, they are hashed from the key, the message and
/// `rnd`, so they stay secret when `rnd` is not.
fn coins(key: &PrivateKey, message: &[u8], rnd: &[u8]) -> impl TryCryptoRng {
    let d = Zeroizing::new(key.d().to_be_bytes());
    let start = Shake256::default().chain(b"lattisig RSA coins").chain(&*d);
    let mut stream = start.chain([u8::from(rnd.is_empty())]).chain(rnd).chain(message).finalize_xof();
    Generator(move |bytes: &mut [u8]| {
        stream.read(bytes);
        Ok::<(), Infallible>(())
    })
}

//! Pure EdDSA with no context (RFC 8032). Keys and signatures are raw, and signing takes no randomness.

use core::ops::RangeInclusive;

use signature::Signer;
use signature::rand_core::TryRng;
use zeroize::Zeroizing;

use super::Traditional;
use super::generator::rationed;
use crate::Error;
use crate::suite::Draw;

macro_rules! eddsa {
    ($feature:literal, $type:ident, $crate_name:ident, $len:literal, usable: $usable:expr, verify: $verify:expr) => {
        #[cfg(feature = $feature)]
        pub struct $type;

        #[cfg(feature = $feature)]
        impl Traditional for $type {
            const INVALID_KEY: Error = Error::InvalidTraditionalKey(stringify!($type));
            const PUBLIC_KEY_LEN: RangeInclusive<usize> = $len..=$len;
            const PRIVATE_KEY_LEN: RangeInclusive<usize> = $len..=$len;
            const SIGNATURE_LEN: RangeInclusive<usize> = 2 * $len..=2 * $len;

            type Private = $crate_name::SigningKey;
            type Public = $crate_name::VerifyingKey;

            fn generate(draw: &mut Draw<'_>, emit: impl FnOnce(&[u8])) -> Option<()> {
                let mut key = Zeroizing::new([0; $len]);
                rationed(draw, $len).try_fill_bytes(&mut *key).ok().map(|()| emit(&*key))
            }

            fn from_private_bytes(bytes: &[u8], emit: impl FnOnce(&[u8])) -> Option<(Self::Private, Self::Public)> {
                let private = Self::Private::try_from(bytes).ok()?;
                let public = private.verifying_key();
                emit(public.as_bytes());
                Some((private, public))
            }

            fn public_from_bytes(bytes: &[u8]) -> Option<Self::Public> {
                let key = Self::Public::from_bytes(bytes.try_into().ok()?).ok().filter($usable)?;
                // RFC 8032 allows one encoding of a point, and both crates read more.
                (key.to_edwards().compress().as_bytes() == bytes).then_some(key)
            }

            fn sign(key: &Self::Private, message: &[u8], _: &[u8], emit: impl FnOnce(&[u8])) -> Option<()> {
                key.try_sign(message).ok().map(|signature| emit(&signature.to_bytes()))
            }

            fn verify(key: &Self::Public, message: &[u8], signature: &[u8]) -> Option<()> {
                $verify(key, message, &$crate_name::Signature::from_slice(signature).ok()?).ok()
            }
        }
    };
}

// Under a point of small order anyone could forge this half.
eddsa! {
    "composite-ed25519", Ed25519, ed25519_dalek, 32,
    usable: |key| !key.is_weak(), verify: ed25519_dalek::VerifyingKey::verify_strict
}
eddsa! {
    "composite-ed448", Ed448, ed448_goldilocks_plus, 57,
    usable: |key| key.to_edwards().is_torsion_free().into(), verify: verify_ed448
}

/// RFC 8032, section 5.2.3 allows one encoding of R, and the crate reads more.
#[cfg(feature = "composite-ed448")]
fn verify_ed448(
    key: &ed448_goldilocks_plus::VerifyingKey,
    message: &[u8],
    signature: &ed448_goldilocks_plus::Signature,
) -> signature::Result<()> {
    let r = signature.r();
    if r.decompress_unchecked().into_option().is_none_or(|point| point.compress() != r) {
        return Err(signature::Error::new());
    }
    signature::Verifier::verify(key, message, signature)
}

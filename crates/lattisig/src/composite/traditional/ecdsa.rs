//! ECDSA with the hash that matches the curve. The public key is an uncompressed point, the private key
//! an ECPrivateKey (RFC 5915) with the curve and without the point, and the signature DER.

use core::ops::RangeInclusive;

use digest::Digest;
use digest::const_oid::AssociatedOid;
use ecdsa::elliptic_curve::Generate;
use ecdsa::hazmat::sign_prehashed_rfc6979;
use sec1::der::{Decode, Encode};
use sec1::{EcParameters, EcPrivateKey};
use signature::Verifier;
use zeroize::Zeroizing;

use super::Traditional;
use super::generator::rationed;
use crate::Error;
use crate::suite::Draw;

macro_rules! curves {
    ($($feature:literal $type:ident $name:literal: $curve:ty, $hash:ty, $len:literal, $longest_signature:literal;)*) => {$(
        #[cfg(feature = $feature)]
        pub struct $type;

        #[cfg(feature = $feature)]
        const _: () = {
            /// The scalar, the curve, the version and five headers of two bytes.
            const PRIVATE_KEY_LEN: usize = $len + <$curve>::OID.as_bytes().len() + 1 + 5 * 2;
            const CURVE: Option<EcParameters> = Some(EcParameters::NamedCurve(<$curve>::OID));

            impl Traditional for $type {
                const INVALID_KEY: Error = Error::InvalidTraditionalKey($name);
                const PUBLIC_KEY_LEN: RangeInclusive<usize> = 1 + 2 * $len..=1 + 2 * $len;
                const PRIVATE_KEY_LEN: RangeInclusive<usize> = PRIVATE_KEY_LEN..=PRIVATE_KEY_LEN;
                const SIGNATURE_LEN: RangeInclusive<usize> = 8..=$longest_signature;

                type Private = ecdsa::SigningKey<$curve>;
                type Public = ecdsa::VerifyingKey<$curve>;

                fn generate(draw: &mut Draw<'_>, emit: impl FnOnce(&[u8])) -> Option<()> {
                    // At worst, on P-521, one draw in 128 is a scalar. Then all of these fail with a chance below 2⁻¹⁸⁰.
                    let rng = &mut rationed(draw, 16_384 * $len);
                    let scalar = Zeroizing::new(Self::Private::try_generate_from_rng(rng).ok()?.to_bytes());
                    let key = EcPrivateKey { private_key: &scalar, parameters: CURVE, public_key: None };
                    key.encode_to_slice(&mut *Zeroizing::new([0; PRIVATE_KEY_LEN])).ok().map(emit)
                }

                fn from_private_bytes(bytes: &[u8], emit: impl FnOnce(&[u8])) -> Option<(Self::Private, Self::Public)> {
                    let key = EcPrivateKey::from_der(bytes).ok().filter(|key| key.parameters == CURVE)?;
                    let private = Self::Private::from_bytes(key.private_key.try_into().ok()?).ok()?;
                    let public = *private.verifying_key();
                    emit(public.to_sec1_point(false).as_bytes());
                    Some((private, public))
                }

                fn public_from_bytes(bytes: &[u8]) -> Option<Self::Public> {
                    Self::Public::from_sec1_bytes(bytes).ok()
                }

                /// RFC 6979, with `rnd` as the additional data of its section 3.6.
                fn sign(key: &Self::Private, message: &[u8], rnd: &[u8], emit: impl FnOnce(&[u8])) -> Option<()> {
                    let digest = <$hash>::digest(message);
                    let (signature, _) = sign_prehashed_rfc6979::<$curve, $hash>(key.as_nonzero_scalar(), &digest, rnd);
                    emit(signature.to_der().as_bytes());
                    Some(())
                }

                fn verify(key: &Self::Public, message: &[u8], signature: &[u8]) -> Option<()> {
                    key.verify(message, &ecdsa::Signature::<$curve>::from_der(signature).ok()?).ok()
                }
            }
        };
    )*};
}

curves! {
    "composite-p256" P256 "P-256": p256::NistP256, sha2::Sha256, 32, 72;
    "composite-p384" P384 "P-384": p384::NistP384, sha2::Sha384, 48, 104;
    "composite-p521" P521 "P-521": p521::NistP521, sha2::Sha512, 66, 139;
    "composite-brainpool" BrainpoolP256 "brainpoolP256r1": bp256::BrainpoolP256r1, sha2::Sha256, 32, 72;
    "composite-brainpool" BrainpoolP384 "brainpoolP384r1": bp384::BrainpoolP384r1, sha2::Sha384, 48, 104;
}

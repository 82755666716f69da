//! The 18 composites, as types.

use digest::const_oid::ObjectIdentifier;

use super::bytes::Bytes;
use super::definition::Definition;
use super::keys::{Composite, PrivateHalves, PublicHalves};
use super::message::Message;
use super::traditional::*;
use crate::facts::{Facts, Length};
use crate::{MlDsa, MlDsaSuite, Suite};

#[cfg(feature = "composite-ed448")]
type Shake256 = digest::XofFixedWrapper<shake::Shake256, digest::consts::U64>;

/// Calls `$callback` with the type and feature of each composite, then the last arc of its identifier,
/// its halves, its pre-hash, its name, and its label where that is not the name.
macro_rules! with_all_composites {
    ($callback:ident) => {
        $callback! {
            MlDsa44Rsa2048Pss "composite-rsa" (37, MlDsa44, Rsa<2048, Pss<sha2::Sha256>>, sha2::Sha256, "MLDSA44-RSA2048-PSS-SHA256")
            MlDsa44Rsa2048Pkcs15 "composite-rsa" (38, MlDsa44, Rsa<2048, Pkcs15<sha2::Sha256>>, sha2::Sha256, "MLDSA44-RSA2048-PKCS15-SHA256")
            MlDsa44Ed25519 "composite-ed25519" (39, MlDsa44, Ed25519, sha2::Sha512, "MLDSA44-Ed25519-SHA512")
            MlDsa44P256 "composite-p256" (40, MlDsa44, P256, sha2::Sha256, "MLDSA44-ECDSA-P256-SHA256")
            MlDsa65Rsa3072Pss "composite-rsa" (41, MlDsa65, Rsa<3072, Pss<sha2::Sha256>>, sha2::Sha512, "MLDSA65-RSA3072-PSS-SHA512")
            MlDsa65Rsa3072Pkcs15 "composite-rsa" (42, MlDsa65, Rsa<3072, Pkcs15<sha2::Sha256>>, sha2::Sha512, "MLDSA65-RSA3072-PKCS15-SHA512")
            MlDsa65Rsa4096Pss "composite-rsa" (43, MlDsa65, Rsa<4096, Pss<sha2::Sha384>>, sha2::Sha512, "MLDSA65-RSA4096-PSS-SHA512")
            MlDsa65Rsa4096Pkcs15 "composite-rsa" (44, MlDsa65, Rsa<4096, Pkcs15<sha2::Sha384>>, sha2::Sha512, "MLDSA65-RSA4096-PKCS15-SHA512")
            MlDsa65P256 "composite-p256" (45, MlDsa65, P256, sha2::Sha512, "MLDSA65-ECDSA-P256-SHA512")
            MlDsa65P384 "composite-p384" (46, MlDsa65, P384, sha2::Sha512, "MLDSA65-ECDSA-P384-SHA512")
            MlDsa65BrainpoolP256 "composite-brainpool"
                (47, MlDsa65, BrainpoolP256, sha2::Sha512, "MLDSA65-ECDSA-brainpoolP256r1-SHA512", "MLDSA65-ECDSA-BP256-SHA512")
            MlDsa65Ed25519 "composite-ed25519" (48, MlDsa65, Ed25519, sha2::Sha512, "MLDSA65-Ed25519-SHA512")
            MlDsa87P384 "composite-p384" (49, MlDsa87, P384, sha2::Sha512, "MLDSA87-ECDSA-P384-SHA512")
            MlDsa87BrainpoolP384 "composite-brainpool"
                (50, MlDsa87, BrainpoolP384, sha2::Sha512, "MLDSA87-ECDSA-brainpoolP384r1-SHA512", "MLDSA87-ECDSA-BP384-SHA512")
            MlDsa87Ed448 "composite-ed448" (51, MlDsa87, Ed448, Shake256, "MLDSA87-Ed448-SHAKE256")
            MlDsa87Rsa3072Pss "composite-rsa" (52, MlDsa87, Rsa<3072, Pss<sha2::Sha256>>, sha2::Sha512, "MLDSA87-RSA3072-PSS-SHA512")
            MlDsa87Rsa4096Pss "composite-rsa" (53, MlDsa87, Rsa<4096, Pss<sha2::Sha384>>, sha2::Sha512, "MLDSA87-RSA4096-PSS-SHA512")
            MlDsa87P521 "composite-p521" (54, MlDsa87, P521, sha2::Sha512, "MLDSA87-ECDSA-P521-SHA512")
        }
    };
}

#[cfg(feature = "alloc")]
pub(crate) use with_all_composites;

const fn facts<P: MlDsa, T: Traditional>(name: &'static str, oid: &str) -> Facts {
    Facts {
        name,
        oid: Some(ObjectIdentifier::new_unwrap(oid)),
        seed_len: None,
        public_key: Length::new(P::PUBLIC_KEY_LEN, T::PUBLIC_KEY_LEN),
        private_key: Length::new(P::SEED_LEN, T::PRIVATE_KEY_LEN),
        signature: Length::new(P::SIGNATURE_LEN, T::SIGNATURE_LEN),
    }
}

macro_rules! types {
    ($($type:ident $feature:literal ($arc:literal, $ml_dsa:ident, $traditional:ty, $hash:ty, $name:literal $(, $label:literal)?))*) => {$(
        #[doc = concat!("`id-", $name, "`, with the feature `", $feature, "`.")]
        #[cfg(feature = $feature)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $type;

        #[cfg(feature = $feature)]
        const _: () = {
            const FACTS: Facts = facts::<crate::$ml_dsa, $traditional>($name, concat!("1.3.6.1.5.5.7.6.", $arc));

            impl Composite for $type {}

            impl MlDsaSuite for $type {}

            impl Suite for $type {
                type Message<'a> = Message<Self>;
                type Hasher = Message<Self>;

                const FACTS: &'static Facts = &FACTS;
                type Private = PrivateHalves<Self>;
                type Public = PublicHalves<Self>;
                type Signed = Bytes<<Self as Definition>::SignatureBytes>;
            }

            impl Definition for $type {
                const LABEL: &'static str = [$(concat!("COMPSIG-", $label),)? concat!("COMPSIG-", $name)][0];
                type MlDsa = crate::$ml_dsa;
                type Traditional = $traditional;
                type PreHash = $hash;
                type PublicKeyBytes = [u8; *FACTS.public_key.whole.end()];
                type PrivateKeyBytes = [u8; *FACTS.private_key.whole.end()];
                type SignatureBytes = [u8; *FACTS.signature.whole.end()];
            }
        };
    )*};
}

with_all_composites!(types);

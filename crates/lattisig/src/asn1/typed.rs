//! The traits, for keys whose algorithm is a type. Private keys pass through the run-time key. Public keys do not, so
//! that a program that only verifies links no signer.

use pkcs8::der::asn1::BitString;
use pkcs8::der::{self, AnyRef};
use pkcs8::spki::{self, AssociatedAlgorithmIdentifier, SignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use pkcs8::{
    AlgorithmIdentifierRef, Document, EncodePrivateKey, EncodePublicKey, ObjectIdentifier, PrivateKeyInfoRef,
    SecretDocument, SubjectPublicKeyInfoRef,
};

use super::identifier::{check_no_parameters, identifier};
use super::parsing::{INVALID, for_spki};
use super::public;
use crate::{Algorithm, AnySigningKey, Error, MlDsaSuite, Signature, SigningKey, VerifyingKey};

const fn oid<A: MlDsaSuite>() -> ObjectIdentifier {
    const { A::FACTS.oid.expect("ML-DSA and its composites have one") }
}

fn expect<A: MlDsaSuite>(identifier: &AlgorithmIdentifierRef<'_>) -> Result<(), Error> {
    if identifier.oid != oid::<A>() {
        return Err(Error::WrongAlgorithm { expected: A::FACTS.name, actual: "another algorithm" });
    }
    check_no_parameters(identifier)
}

impl<A: MlDsaSuite> TryFrom<PrivateKeyInfoRef<'_>> for SigningKey<A> {
    type Error = Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        expect::<A>(&info.algorithm)?;
        let (key, _) = super::stored::load(&info, Algorithm::of::<A>())?;
        Self::try_from(&key)
    }
}

/// If a key's `TryFrom` had the error type of `pkcs8`, that crate would supply this trait, and decrypt with no limits.
macro_rules! decode_private_key {
    ([$($generics:tt)*] $key:ty) => {
        impl<$($generics)*> pkcs8::DecodePrivateKey for $key {
            #[inline]
            fn from_pkcs8_der(bytes: &[u8]) -> pkcs8::Result<Self> {
                let info = PrivateKeyInfoRef::try_from(bytes)?;
                let refusal = |error| match for_spki(error, &info.algorithm) {
                    spki::Error::KeyMalformed => INVALID,
                    other => other.into(),
                };
                lattisig_core::without_copies(|| Self::try_from(info.clone()).map_err(refusal))
            }

            #[cfg(feature = "encryption")]
            fn from_pkcs8_encrypted_der(bytes: &[u8], password: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
                let plain = super::encrypted::decrypt(bytes, password.as_ref()).map_err(|error| match error {
                    Error::WrongPassword => pkcs8::pkcs5::Error::DecryptFailed.into(),
                    _ => pkcs8::Error::ParametersMalformed,
                })?;
                Self::from_pkcs8_der(&plain)
            }
        }
    };
}

pub(super) use decode_private_key;

decode_private_key!([A: MlDsaSuite] SigningKey<A>);

impl<A: MlDsaSuite> EncodePrivateKey for SigningKey<A> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        AnySigningKey::from(self).to_pkcs8_der()
    }
}

impl<A: MlDsaSuite> TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey<A> {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        expect::<A>(&info.algorithm)
            .and_then(|()| Self::from_bytes(public::key_bytes(&info.subject_public_key)?))
            .map_err(|error| for_spki(error, &info.algorithm))
    }
}

impl<A: MlDsaSuite> EncodePublicKey for VerifyingKey<A> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        public::encode(oid::<A>(), self.as_bytes())
    }
}

impl<A: MlDsaSuite> SignatureBitStringEncoding for Signature<A> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}

/// Keys and signatures share one identifier.
macro_rules! identifiers {
    ($($key:ident),*) => {$(
        impl<A: MlDsaSuite> AssociatedAlgorithmIdentifier for $key<A> {
            type Params = AnyRef<'static>;
            const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = identifier(oid::<A>());
        }

        impl<A: MlDsaSuite> SignatureAlgorithmIdentifier for $key<A> {
            type Params = AnyRef<'static>;
            const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = identifier(oid::<A>());
        }
    )*};
}

identifiers!(SigningKey, VerifyingKey);

//! The traits, for keys whose algorithm is a type.

use alloc::vec::Vec;
use core::borrow::BorrowMut;

use pkcs8::der::asn1::BitString;
use pkcs8::der::{self, AnyRef};
use pkcs8::spki::{self, AssociatedAlgorithmIdentifier, SignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use pkcs8::{
    AlgorithmIdentifierRef, Document, EncodePrivateKey, EncodePublicKey, ObjectIdentifier, PrivateKeyInfoRef,
    SecretDocument, SubjectPublicKeyInfoRef,
};

use super::identifier::{check_no_parameters, identifier};
use super::stored::Stored;
use super::{private, public};
use crate::oid::ml_dsa_oid;
use crate::{
    Error, MlDsa, PreparedSigningKey, PreparedVerifyingKey, PrivateKeyForm, Signature, SigningKey, SigningTables,
    VerifyingKey, Zeroizing,
};

/// The errors of `pkcs8` have no room for the cause.
pub(super) const INVALID: pkcs8::Error = pkcs8::Error::KeyMalformed(pkcs8::KeyError::Invalid);

fn expect(name: &'static str, oid: ObjectIdentifier, identifier: &AlgorithmIdentifierRef<'_>) -> Result<(), Error> {
    if identifier.oid != oid {
        return Err(Error::WrongAlgorithm { expected: name, actual: "another algorithm" });
    }
    check_no_parameters(identifier)
}

/// The one cause that the errors of `spki` can carry.
pub(super) fn unknown_oid(error: Error, identifier: &AlgorithmIdentifierRef<'_>) -> Option<spki::Error> {
    matches!(error, Error::ForeignKey(_) | Error::WrongAlgorithm { .. } | Error::FeatureDisabled(_))
        .then_some(spki::Error::OidUnknown { oid: identifier.oid })
}

/// If a key's `TryFrom` had the error type of `pkcs8`, that crate would supply this trait, and decrypt with no limits.
macro_rules! decode_private_key {
    ([$($generics:tt)*] $key:ty) => {
        impl<$($generics)*> pkcs8::DecodePrivateKey for $key {
            fn from_pkcs8_der(bytes: &[u8]) -> pkcs8::Result<Self> {
                let info = PrivateKeyInfoRef::try_from(bytes)?;
                let refusal = |error| unknown_oid(error, &info.algorithm).map_or(INVALID, Into::into);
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

/// Keys and signatures share one identifier.
macro_rules! identifiers {
    ([$($generics:tt)*] $key:ty, $oid:expr) => {
        impl<$($generics)*> AssociatedAlgorithmIdentifier for $key {
            type Params = AnyRef<'static>;
            const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = identifier($oid);
        }

        impl<$($generics)*> SignatureAlgorithmIdentifier for $key {
            type Params = AnyRef<'static>;
            const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = identifier($oid);
        }
    };
}

/// Builds the traits on the private key's `from_stored` and `to_stored`.
macro_rules! traits {
    ($set:ident: $bound:path, $private:ty, $public:ty, $signature:ty, $oid:expr) => {
        identifiers!([$set: $bound] $private, $oid);
        identifiers!([$set: $bound] $public, $oid);

        impl<$set: $bound> TryFrom<PrivateKeyInfoRef<'_>> for $private {
            type Error = Error;

            fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
                expect($set::NAME, const { $oid }, &info.algorithm)?;
                lattisig_core::without_copies(|| Self::from_stored(&info))
            }
        }

        decode_private_key!([$set: $bound] $private);

        impl<$set: $bound> EncodePrivateKey for $private {
            fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
                private::encode(const { $oid }, &self.to_stored().map_err(|_| INVALID)?)
            }
        }

        impl<$set: $bound> TryFrom<SubjectPublicKeyInfoRef<'_>> for $public {
            type Error = spki::Error;

            fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
                expect($set::NAME, const { $oid }, &info.algorithm)
                    .and_then(|()| Self::from_bytes(public::key_bytes(&info.subject_public_key)?))
                    .map_err(|error| unknown_oid(error, &info.algorithm).unwrap_or(spki::Error::KeyMalformed))
            }
        }

        impl<$set: $bound> EncodePublicKey for $public {
            fn to_public_key_der(&self) -> spki::Result<Document> {
                public::encode(const { $oid }, self.as_bytes())
            }
        }

        impl<$set: $bound> SignatureBitStringEncoding for $signature {
            fn to_bitstring(&self) -> der::Result<BitString> {
                BitString::from_bytes(self.as_bytes())
            }
        }
    };
}

const fn oid<P: MlDsa>() -> ObjectIdentifier {
    ml_dsa_oid(P::NAME).expect("every ML-DSA set has one")
}

traits!(P: MlDsa, SigningKey<P>, VerifyingKey<P>, Signature<P>, oid::<P>());
identifiers!([P: MlDsa, T: BorrowMut<SigningTables<P>>] PreparedSigningKey<P, T>, oid::<P>());
identifiers!([P: MlDsa, T] PreparedVerifyingKey<P, T>, oid::<P>());

impl<P: MlDsa, T: BorrowMut<SigningTables<P>>> EncodePrivateKey for PreparedSigningKey<P, T> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        SigningKey::to_pkcs8_der(self)
    }
}

impl<P: MlDsa, T> EncodePublicKey for PreparedVerifyingKey<P, T> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        VerifyingKey::to_public_key_der(self)
    }
}

impl<P: MlDsa> SigningKey<P> {
    fn from_stored(info: &PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        let stored = Stored::ml_dsa(info, P::PRIVATE_KEY_LEN)?;
        let key = Self::from_bytes(stored.key())?;
        stored.check(key.as_expanded(), key.verifying_key().as_bytes())?;
        Ok(key)
    }

    fn to_stored(&self) -> Result<Zeroizing<Vec<u8>>, Error> {
        PrivateKeyForm::preferred(self.seed()).wrap(self.seed(), self.as_expanded(), self.verifying_key().as_bytes())
    }
}

#[cfg(feature = "__composite")]
const _: () = {
    use crate::composite::{Composite, Signature, SigningKey, VerifyingKey, lengths};

    traits!(C: Composite, SigningKey<C>, VerifyingKey<C>, Signature<C>, C::OID);

    impl<C: Composite> SigningKey<C> {
        fn from_stored(info: &PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
            let stored = Stored::composite(info, lengths::<C>(crate::Item::PrivateKey))?;
            let key = Self::from_bytes(stored.key())?;
            stored.check(key.as_bytes(), key.verifying_key().as_bytes())?;
            Ok(key)
        }

        fn to_stored(&self) -> Result<&[u8], Error> {
            Ok(self.as_bytes())
        }
    }
};

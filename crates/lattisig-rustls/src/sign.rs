//! Loading private keys, and signing handshakes.

use std::sync::Arc;

use lattisig::pkcs8::PrivateKeyInfoRef;
use lattisig::pkcs8::spki::AssociatedAlgorithmIdentifier;
use lattisig::{Message, MlDsa44, MlDsa65, MlDsa87, Randomness, SigningKey, Zeroizing};
use rustls::crypto::{KeyProvider, SecureRandom};
use rustls::pki_types::{PrivateKeyDer, SubjectPublicKeyInfoDer};
use rustls::sign::{self, Signer};
use rustls::{Error, SignatureAlgorithm, SignatureScheme};

use crate::Set;

type Loaded = Result<Arc<dyn sign::SigningKey>, Error>;

/// Loads ML-DSA keys, and passes all others on.
#[derive(Debug)]
pub(crate) struct Loader {
    pub others: &'static dyn KeyProvider,
    pub random: &'static dyn SecureRandom,
}

impl KeyProvider for Loader {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Loaded {
        let Some(loaded) = self.load_any_set(&der) else {
            return self.others.load_private_key(der);
        };
        drop(Zeroizing::new(der));
        loaded
    }
}

impl Loader {
    fn load_any_set(&self, der: &PrivateKeyDer<'_>) -> Option<Loaded> {
        let PrivateKeyDer::Pkcs8(der) = der else { return None };
        let info = PrivateKeyInfoRef::try_from(der.secret_pkcs8_der()).ok()?;
        self.load::<MlDsa44>(&info).or_else(|| self.load::<MlDsa65>(&info)).or_else(|| self.load::<MlDsa87>(&info))
    }

    /// `None` if the key is not of this set.
    fn load<P: Set>(&self, info: &PrivateKeyInfoRef<'_>) -> Option<Loaded> {
        if info.algorithm.oid != SigningKey::<P>::ALGORITHM_IDENTIFIER.oid {
            return None;
        }
        // The key passes through the stack on its way to the heap.
        let prepared = lattisig_core::wiping_stack::<[SigningKey<P>; 3], _>(|| {
            SigningKey::<P>::try_from(info.clone()).map(|key| Arc::new(key.prepare()))
        });
        Some(match prepared {
            Ok(prepared) => Ok(Arc::new(Key { prepared, random: self.random })),
            Err(_) => Err(Error::General(format!("the {} private key is malformed, or its parts disagree", P::NAME))),
        })
    }
}

/// A set has one scheme, so a key is its own signer.
#[derive(Clone, Debug)]
struct Key<P: Set> {
    prepared: Arc<SigningKey<P>>,
    random: &'static dyn SecureRandom,
}

impl<P: Set> sign::SigningKey for Key<P> {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&P::SCHEME).then(|| Box::new(self.clone()) as _)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(sign::public_key_to_spki(&P::IDENTIFIER, self.prepared.verifying_key().as_bytes()))
    }

    /// Only TLS 1.2 asks, and it may not use ML-DSA. No cipher suite matches this answer.
    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::Unknown(0)
    }
}

impl<P: Set> Signer for Key<P> {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let mut rnd = Zeroizing::new([0; 32]);
        self.random.fill(&mut *rnd)?;
        let signature = self.prepared.sign_message_with(&Message::new(message), Randomness::Hedged(&rnd));
        Ok(signature.map_err(|error| Error::General(error.to_string()))?.as_bytes().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        P::SCHEME
    }
}

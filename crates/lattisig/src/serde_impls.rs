//! `serde` for public values: hex in text formats, bytes in binary ones. Private keys have none, so a
//! derived `Serialize` cannot write one by accident.

use alloc::string::String;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serdect::slice::{deserialize_hex_or_bin_vec, serialize_hex_lower_or_bin};

use crate::{Algorithm, AnySignature, AnyVerifyingKey, Signature, Suite, VerifyingKey};

macro_rules! as_bytes {
    ($($type:ty $(where $set:ident: $bound:path)?;)*) => {$(
        impl<$($set: $bound)?> Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize_hex_lower_or_bin(self, serializer)
            }
        }

        impl<'de, $($set: $bound)?> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::try_from(&deserialize_hex_or_bin_vec(deserializer)?[..]).map_err(D::Error::custom)
            }
        }
    )*};
}

as_bytes! {
    VerifyingKey<A> where A: Suite;
    Signature<A> where A: Suite;
    AnySignature;
}

/// As its name.
impl Serialize for Algorithm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Algorithm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

/// Any bytes serialize as a signature's do.
type Bytes = AnySignature;

/// As the pair of its algorithm and its bytes.
impl Serialize for AnyVerifyingKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The pair would forget that a key is for HashML-DSA alone, or not for verifying.
        self.limits.allow_verifying(None).map_err(serde::ser::Error::custom)?;
        (self.algorithm(), Bytes::from_bytes(self.as_bytes())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnyVerifyingKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (algorithm, bytes) = <(Algorithm, Bytes)>::deserialize(deserializer)?;
        Self::from_bytes(algorithm, bytes.as_bytes()).map_err(D::Error::custom)
    }
}

//! What is known of an algorithm without running it.

use core::ops::RangeInclusive;

use digest::const_oid::ObjectIdentifier;

use crate::{Error, Item, ParameterSet};

pub struct Facts {
    pub name: &'static str,
    pub oid: Option<ObjectIdentifier>,
    /// A composite has none.
    pub seed_len: Option<usize>,
    pub public_key: Length,
    pub private_key: Length,
    pub signature: Length,
}

pub struct Length {
    /// The parameter set's part, which comes first.
    pub of_set: usize,
    pub whole: RangeInclusive<usize>,
}

impl Length {
    /// `of_set` bytes, and then the `other` half.
    pub const fn new(of_set: usize, other: RangeInclusive<usize>) -> Self {
        Self { of_set, whole: of_set + *other.start()..=of_set + *other.end() }
    }
}

impl Facts {
    pub const fn of_set<P: ParameterSet>() -> Self {
        // RFC 9881. The other schemes have no standard identifier.
        let oid = match P::NAME.as_bytes() {
            b"ML-DSA-44" => Some(ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.17")),
            b"ML-DSA-65" => Some(ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.18")),
            b"ML-DSA-87" => Some(ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.19")),
            _ => None,
        };
        Self {
            name: P::NAME,
            oid,
            seed_len: Some(P::SEED_LEN),
            public_key: Length::new(P::PUBLIC_KEY_LEN, 0..=0),
            private_key: Length::new(P::PRIVATE_KEY_LEN, 0..=0),
            signature: Length::new(P::SIGNATURE_LEN, 0..=0),
        }
    }

    pub const fn is_composite(&self) -> bool {
        self.seed_len.is_none()
    }

    /// Checks that `item` can have `len` bytes, and gives those of the parameter set's part.
    #[inline]
    pub fn check(&self, item: Item, len: usize) -> Result<usize, Error> {
        let Length { of_set, whole } = match (item, self.seed_len) {
            (Item::PublicKey, _) => &self.public_key,
            (Item::PrivateKey, _) => &self.private_key,
            (Item::Signature, _) => &self.signature,
            (Item::Seed, Some(seed_len)) => &Length::new(seed_len, 0..=0),
            _ => return Err(Error::NoSuchFormat { key: self.name, format: "a lone seed" }),
        };
        // The largest are 131 and 4,627.
        let (leeway, half) =
            ((whole.end() - whole.start()) as u8, if self.is_composite() { *of_set as u16 } else { 0 });
        item.check_within(self.name, *whole.end(), leeway, half, len).map(|()| *of_set)
    }
}

//! The hashes of HashML-DSA.

use digest::consts::{U32, U64};
use digest::{DynDigest, XofFixedWrapper};
use lattisig::PreHash;

/// A hash of HashML-DSA.
#[derive(Clone, Copy)]
pub struct Hash {
    pub name: &'static str,
    pub id: PreHash,
    pub start: fn() -> Box<dyn DynDigest>,
}

pub const HASHES: [Hash; 12] = [
    Hash::of::<sha2::Sha224>("sha224", PreHash::Sha224),
    Hash::of::<sha2::Sha256>("sha256", PreHash::Sha256),
    Hash::of::<sha2::Sha384>("sha384", PreHash::Sha384),
    Hash::of::<sha2::Sha512>("sha512", PreHash::Sha512),
    Hash::of::<sha2::Sha512_224>("sha512-224", PreHash::Sha512_224),
    Hash::of::<sha2::Sha512_256>("sha512-256", PreHash::Sha512_256),
    Hash::of::<sha3::Sha3_224>("sha3-224", PreHash::Sha3_224),
    Hash::of::<sha3::Sha3_256>("sha3-256", PreHash::Sha3_256),
    Hash::of::<sha3::Sha3_384>("sha3-384", PreHash::Sha3_384),
    Hash::of::<sha3::Sha3_512>("sha3-512", PreHash::Sha3_512),
    Hash::of::<XofFixedWrapper<shake::Shake128, U32>>("shake128", PreHash::Shake128),
    Hash::of::<XofFixedWrapper<shake::Shake256, U64>>("shake256", PreHash::Shake256),
];

impl Hash {
    const fn of<D: DynDigest + Default + 'static>(name: &'static str, id: PreHash) -> Self {
        Self { name, id, start: || Box::new(D::default()) }
    }
}

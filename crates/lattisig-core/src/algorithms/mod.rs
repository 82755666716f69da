//! Key generation, signing and verification, once each for all four schemes. Line numbers are those
//! of FIPS 204.

pub mod keygen;
pub mod sign;
pub mod verify;

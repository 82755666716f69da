//! Key generation, signing and verification, once each for all schemes. Line numbers are those
//! of FIPS 204.

pub mod attempts;
pub mod keygen;
pub mod sign;
pub mod signing_tables;
pub mod verify;

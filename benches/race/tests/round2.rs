//! Dilithium round 2 crosses with pqcrypto-dilithium 0.3.3.

use lattisig::round2;
use lattisig_race::interop::{Signing, exchange};
use lattisig_race::pqcrypto;

#[test]
fn dilithium2() {
    exchange(round2::Dilithium2, pqcrypto!(pqcrypto_round2::dilithium2), Signing::Deterministic);
}

#[test]
fn dilithium3() {
    exchange(round2::Dilithium3, pqcrypto!(pqcrypto_round2::dilithium3), Signing::Deterministic);
}

#[test]
fn dilithium4() {
    exchange(round2::Dilithium4, pqcrypto!(pqcrypto_round2::dilithium4), Signing::Deterministic);
}

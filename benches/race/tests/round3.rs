//! Dilithium round 3.1 crosses with pqcrypto-dilithium 0.4.6.

use lattisig::round3;
use lattisig_race::interop::{Signing, exchange};
use lattisig_race::pqcrypto;

#[test]
fn dilithium2() {
    exchange(round3::Dilithium2, pqcrypto!(pqcrypto_round3::dilithium2), Signing::Deterministic);
}

#[test]
fn dilithium3() {
    exchange(round3::Dilithium3, pqcrypto!(pqcrypto_round3::dilithium3), Signing::Deterministic);
}

#[test]
fn dilithium5() {
    exchange(round3::Dilithium5, pqcrypto!(pqcrypto_round3::dilithium5), Signing::Deterministic);
}

#[test]
fn dilithium2aes() {
    exchange(round3::Dilithium2Aes, pqcrypto!(pqcrypto_round3::dilithium2aes), Signing::Deterministic);
}

#[test]
fn dilithium3aes() {
    exchange(round3::Dilithium3Aes, pqcrypto!(pqcrypto_round3::dilithium3aes), Signing::Deterministic);
}

#[test]
fn dilithium5aes() {
    exchange(round3::Dilithium5Aes, pqcrypto!(pqcrypto_round3::dilithium5aes), Signing::Deterministic);
}

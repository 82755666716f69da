//! The 2023 draft of FIPS 204 crosses with pqcrypto-dilithium 0.5.0.

use lattisig::draft2023;
use lattisig_race::interop::{Signing, exchange};
use lattisig_race::pqcrypto;

#[test]
fn ml_dsa_44_ipd() {
    exchange(draft2023::MlDsa44, pqcrypto!(pqcrypto_draft::dilithium2), Signing::Deterministic);
}

#[test]
fn ml_dsa_65_ipd() {
    exchange(draft2023::MlDsa65, pqcrypto!(pqcrypto_draft::dilithium3), Signing::Deterministic);
}

#[test]
fn ml_dsa_87_ipd() {
    exchange(draft2023::MlDsa87, pqcrypto!(pqcrypto_draft::dilithium5), Signing::Deterministic);
}

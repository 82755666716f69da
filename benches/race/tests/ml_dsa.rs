//! ML-DSA crosses with pqcrypto-mldsa.

use lattisig::{MlDsa44, MlDsa65, MlDsa87};
use lattisig_race::interop::{Signing, exchange};
use lattisig_race::pqcrypto;

#[test]
fn ml_dsa_44() {
    exchange(MlDsa44, pqcrypto!(pqcrypto_mldsa::mldsa44), Signing::Hedged);
}

#[test]
fn ml_dsa_65() {
    exchange(MlDsa65, pqcrypto!(pqcrypto_mldsa::mldsa65), Signing::Hedged);
}

#[test]
fn ml_dsa_87() {
    exchange(MlDsa87, pqcrypto!(pqcrypto_mldsa::mldsa87), Signing::Hedged);
}

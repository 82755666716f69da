//! Dilithium round 3.1 against pqcrypto-dilithium 0.4.6.

use clap::Parser;
use lattisig::round3;
use lattisig_race::contenders::Lattisig;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;
use lattisig_race::{Options, pqcrypto, require_avx2_build};

require_avx2_build!(pqcrypto_round3::ffi::PQCLEAN_DILITHIUM2_AVX2_crypto_sign_keypair);

const TARGETS: [f64; 3] = [1.35; 3];
const AES_TARGETS: [f64; 3] = [1.2; 3];

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = [
        duel(&options, Lattisig(round3::Dilithium2), pqcrypto!(pqcrypto_round3::dilithium2), TARGETS),
        duel(&options, Lattisig(round3::Dilithium3), pqcrypto!(pqcrypto_round3::dilithium3), TARGETS),
        duel(&options, Lattisig(round3::Dilithium5), pqcrypto!(pqcrypto_round3::dilithium5), TARGETS),
        duel(&options, Lattisig(round3::Dilithium2Aes), pqcrypto!(pqcrypto_round3::dilithium2aes), AES_TARGETS),
        duel(&options, Lattisig(round3::Dilithium3Aes), pqcrypto!(pqcrypto_round3::dilithium3aes), AES_TARGETS),
        duel(&options, Lattisig(round3::Dilithium5Aes), pqcrypto!(pqcrypto_round3::dilithium5aes), AES_TARGETS),
    ];
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("lattisig", rows.concat())])
}

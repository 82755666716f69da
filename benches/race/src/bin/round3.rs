//! Dilithium round 3.1 against pqcrypto-dilithium 0.4.6.

use clap::Parser;
use lattisig::round3;
use lattisig_race::contenders::Lattisig;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;
use lattisig_race::{Options, pqcrypto, require_avx2_build};

require_avx2_build!(pqcrypto_round3::ffi::PQCLEAN_DILITHIUM2_AVX2_crypto_sign_keypair);

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = [
        duel(&options, Lattisig(round3::Dilithium2), pqcrypto!(pqcrypto_round3::dilithium2)),
        duel(&options, Lattisig(round3::Dilithium3), pqcrypto!(pqcrypto_round3::dilithium3)),
        duel(&options, Lattisig(round3::Dilithium5), pqcrypto!(pqcrypto_round3::dilithium5)),
        duel(&options, Lattisig(round3::Dilithium2Aes), pqcrypto!(pqcrypto_round3::dilithium2aes)),
        duel(&options, Lattisig(round3::Dilithium3Aes), pqcrypto!(pqcrypto_round3::dilithium3aes)),
        duel(&options, Lattisig(round3::Dilithium5Aes), pqcrypto!(pqcrypto_round3::dilithium5aes)),
    ];
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("lattisig", rows.concat())])
}

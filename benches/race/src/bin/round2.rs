//! Dilithium round 2 against pqcrypto-dilithium 0.3.3.

use clap::Parser;
use lattisig::round2;
use lattisig_race::contenders::Lattisig;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;
use lattisig_race::{Options, pqcrypto, require_avx2_build};

require_avx2_build!(pqcrypto_round2::ffi::PQCLEAN_DILITHIUM2_AVX2_crypto_sign_keypair);

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = [
        duel(&options, Lattisig(round2::Dilithium2), pqcrypto!(pqcrypto_round2::dilithium2)),
        duel(&options, Lattisig(round2::Dilithium3), pqcrypto!(pqcrypto_round2::dilithium3)),
        duel(&options, Lattisig(round2::Dilithium4), pqcrypto!(pqcrypto_round2::dilithium4)),
    ];
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("lattisig", rows.concat())])
}

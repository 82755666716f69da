//! ML-DSA on AVX2 alone, as on a CPU that has no AVX-512.

use clap::Parser;
use lattisig::{Backend, MlDsa44, MlDsa65, MlDsa87};
use lattisig_race::contenders::Forced;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;
use lattisig_race::{Options, pqcrypto};

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = Backend::avx2().map(|avx2| {
        [
            duel(&options, Forced(MlDsa44, avx2), pqcrypto!(pqcrypto_mldsa::mldsa44)),
            duel(&options, Forced(MlDsa65, avx2), pqcrypto!(pqcrypto_mldsa::mldsa65)),
            duel(&options, Forced(MlDsa87, avx2), pqcrypto!(pqcrypto_mldsa::mldsa87)),
        ]
    });
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("lattisig", rows.unwrap_or_default().concat())])
}

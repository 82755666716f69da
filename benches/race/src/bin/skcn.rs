//! SKCN against the set that its paper compares it with: our own round 2 Dilithium3.

use clap::Parser;
use lattisig::round2::Dilithium3;
use lattisig::skcn::Skcn;
use lattisig_race::Options;
use lattisig_race::contenders::Lattisig;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = duel(&options, Lattisig(Skcn), Lattisig(Dilithium3));
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("SKCN", rows)])
}

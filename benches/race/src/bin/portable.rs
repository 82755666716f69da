//! Our portable backend against libcrux's.

use clap::Parser;
use lattisig::{MlDsa44, MlDsa65, MlDsa87};
use lattisig_race::contenders::Portable;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;
use lattisig_race::{Options, libcrux};

const TARGET: f64 = 1.3;

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = [
        duel(&options, Portable(MlDsa44), libcrux!(ml_dsa_44::portable), TARGET),
        duel(&options, Portable(MlDsa65), libcrux!(ml_dsa_65::portable), TARGET),
        duel(&options, Portable(MlDsa87), libcrux!(ml_dsa_87::portable), TARGET),
    ];
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("lattisig", rows.concat())])
}

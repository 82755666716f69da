//! Our portable backend against libcrux's.

use clap::Parser;
use lattisig::{Backend, MlDsa44, MlDsa65, MlDsa87};
use lattisig_race::contenders::Forced;
use lattisig_race::heat::duel;
use lattisig_race::table::Table;
use lattisig_race::{Options, libcrux};

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let rows = [
        duel(&options, Forced(MlDsa44, Backend::PORTABLE), libcrux!(ml_dsa_44::portable)),
        duel(&options, Forced(MlDsa65, Backend::PORTABLE), libcrux!(ml_dsa_65::portable)),
        duel(&options, Forced(MlDsa87, Backend::PORTABLE), libcrux!(ml_dsa_87::portable)),
    ];
    options.report(env!("CARGO_BIN_NAME"), &[Table::new("lattisig", rows.concat())])
}

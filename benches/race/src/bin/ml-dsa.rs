//! ML-DSA against the fastest crates, with plain keys, prepared keys and batches.

use std::hint::black_box;

use anyhow::Result;
use clap::Parser;
use lattisig::signature::{Signer, Verifier};
use lattisig::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, SigningKey, VerifyingKey, verify_batch};
use lattisig_race::contenders::Lattisig;
use lattisig_race::floor::{self, Floors};
use lattisig_race::heat::{self, Entrant};
use lattisig_race::table::{Row, Table};
use lattisig_race::timing::{Runner, message};
use lattisig_race::{Options, chart, pqcrypto, report, require_avx2_build, summary};

require_avx2_build!(pqcrypto_mldsa::ffi::PQCLEAN_MLDSA44_AVX2_crypto_sign_keypair);

/// The items of one batch, and the keys that take turns in a batch of verifications.
const ITEMS: usize = 256;
const KEYS: usize = 16;

macro_rules! rivals {
    ($pqcrypto:ident, $aws_lc:ident, $libcrux:ident) => {
        vec![
            Entrant::new(pqcrypto!(pqcrypto_mldsa::$pqcrypto)),
            #[cfg(feature = "all-peers")]
            Entrant::new(lattisig_race::contenders::AwsLc(&aws_lc_rs::signature::$aws_lc)),
            #[cfg(feature = "all-peers")]
            Entrant::new(lattisig_race::libcrux!($libcrux)),
        ]
    };
}

/// The rows of all sets.
#[derive(Default)]
struct Results {
    single: Vec<Row>,
    /// Against our own calls, one by one.
    batches: Vec<Row>,
    /// Both kinds, against the rivals.
    summary: Vec<Row>,
}

fn main() -> Result<()> {
    let (options, mut results) = (Options::parse(), Results::default());
    race::<MlDsa44>(&options, rivals!(mldsa44, ML_DSA_44_SIGNING, ml_dsa_44), &mut results)?;
    race::<MlDsa65>(&options, rivals!(mldsa65, ML_DSA_65_SIGNING, ml_dsa_65), &mut results)?;
    race::<MlDsa87>(&options, rivals!(mldsa87, ML_DSA_87_SIGNING, ml_dsa_87), &mut results)?;
    let tables = [Table::new("lattisig", results.single), Table::new("in a batch", results.batches)];
    options.report(env!("CARGO_BIN_NAME"), &tables)?;
    if options.record {
        report::record("summary", &summary::markdown(&results.summary))?;
        chart::draw(&tables[0].rows, &report::docs("performance.svg"))?;
    }
    Ok(())
}

fn race<P: ParameterSet>(options: &Options, rivals: Vec<Entrant>, results: &mut Results) -> Result<()> {
    if !options.wants(P::NAME) {
        return Ok(());
    }
    let keys = (0..KEYS).map(|_| SigningKey::<P>::generate()).collect::<Result<Vec<_>, _>>()?;
    let plain = Vec::from_iter(keys.iter().map(|key| key.verifying_key().clone()));
    let (signer, prepared) = (keys[0].prepare(), Vec::from_iter(plain.iter().map(VerifyingKey::prepare)));
    let messages = Vec::from_iter((0..ITEMS).map(message));
    let signed_by =
        |keys: &[SigningKey<P>]| Vec::from_iter(keys.iter().cycle().zip(&messages).map(|(key, it)| key.sign(it)));
    let (by_one, by_all) = (signed_by(&keys[..1]), signed_by(&keys));

    let items = |are_prepared: bool| {
        let keys = if are_prepared { &prepared } else { &plain };
        keys.iter().cycle().zip(black_box(&messages)).zip(&by_all).map(|((key, message), it)| (key, message, it))
    };
    let in_a_batch = |are_prepared| {
        Runner::batch(ITEMS, move || assert_eq!(verify_batch(items(are_prepared)).flatten().count(), ITEMS))
    };
    let one_by_one = |are_prepared| {
        Runner::batch(ITEMS, move || {
            assert!(items(are_prepared).all(|(key, message, it)| key.verify(message, it).is_ok()))
        })
    };
    let [permutation, transform, inverse, product] = floor::runners::<P>();
    let extras = [
        Runner::each(|number| signer.sign(black_box(&message(number)))),
        Runner::each(|n| assert!(prepared[0].verify(black_box(&messages[n % ITEMS]), &by_one[n % ITEMS]).is_ok())),
        Runner::batch(ITEMS, || assert!(signer.sign_batch(black_box(&messages)).all(|it| black_box(&it).is_ok()))),
        in_a_batch(true),
        in_a_batch(false),
        one_by_one(true),
        one_by_one(false),
        permutation,
        transform,
        inverse,
        product,
    ];
    let (mut single, extras) = heat::run(Entrant::new(Lattisig(P::default())), rivals, extras);
    let [
        prepared_sign,
        prepared_verify,
        batch_sign,
        batch_prepared,
        batch_plain,
        each_prepared,
        each_plain,
        units @ ..,
    ] = extras;

    let floors = Floors::new::<P>(units);
    single.iter_mut().zip(floors.plain).for_each(|(row, floor)| row.floor = Some(floor));
    let [_, sign, verify] = &single;
    let like =
        |row: &Row, name: &str, ours, floor| Row { operation: name.into(), ours, floor: Some(floor), ..row.clone() };
    let prepared = [
        like(sign, "prepared sign", prepared_sign, floors.prepared[0]),
        like(verify, "prepared verify", prepared_verify, floors.prepared[1]),
    ];
    let batches = [
        (like(sign, "batch sign", batch_sign, floors.prepared[0]), prepared_sign),
        (like(verify, "batch verify, plain keys", batch_plain, floors.plain[2]), each_plain),
        (like(verify, "batch verify, prepared keys", batch_prepared, floors.prepared[1]), each_prepared),
    ];
    results.single.extend(single.iter().chain(&prepared).cloned());
    results.summary.extend(single.into_iter().chain(prepared).chain(batches.clone().map(|(row, _)| row)));
    results.batches.extend(batches.map(|(row, each)| Row { rivals: vec![("one by one", each)], ..row }));
    Ok(())
}

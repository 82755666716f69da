//! ML-DSA against the fastest crates, with plain keys, prepared keys and batches.

use std::hint::black_box;

use anyhow::Result;
use clap::Parser;
use lattisig::signature::{Signer, Verifier};
use lattisig::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, SigningKey};
use lattisig_race::contenders::Lattisig;
use lattisig_race::heat::{self, Entrant};
use lattisig_race::table::{Row, Table};
use lattisig_race::timing::{BATCH, Runner, message};
use lattisig_race::{Options, chart, pqcrypto, report, require_avx2_build};

require_avx2_build!(pqcrypto_mldsa::ffi::PQCLEAN_MLDSA44_AVX2_crypto_sign_keypair);

/// The signatures that go to one `verify_batch`.
const GROUP: usize = 64;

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

fn main() -> Result<()> {
    let options = Options::parse();
    let mut tables = [Table::new("lattisig", Vec::new()), Table::new("in a batch", Vec::new())];
    race::<MlDsa44>(&options, rivals!(mldsa44, ML_DSA_44_SIGNING, ml_dsa_44), &mut tables)?;
    race::<MlDsa65>(&options, rivals!(mldsa65, ML_DSA_65_SIGNING, ml_dsa_65), &mut tables)?;
    race::<MlDsa87>(&options, rivals!(mldsa87, ML_DSA_87_SIGNING, ml_dsa_87), &mut tables)?;
    options.report(env!("CARGO_BIN_NAME"), &tables)?;
    if options.record {
        chart::draw(&tables[0].rows, &report::docs("performance.svg"))?;
    }
    Ok(())
}

fn race<P: ParameterSet>(options: &Options, rivals: Vec<Entrant>, [main, batches]: &mut [Table; 2]) -> Result<()> {
    if !options.wants(P::NAME) {
        return Ok(());
    }
    let key = SigningKey::<P>::generate()?;
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    let signed: Vec<_> = (0..BATCH).map(message).map(|message| (message, signer.sign(&message))).collect();
    let extras = [
        Runner::each(|number| signer.sign(black_box(&message(number)))),
        Runner::each(|number| {
            let (message, signature) = black_box(&signed[number % BATCH]);
            assert!(verifier.verify(message, signature).is_ok());
        }),
        Runner::batch(BATCH / GROUP * GROUP, || {
            for group in black_box(&signed).chunks_exact(GROUP) {
                let verdicts = verifier.verify_batch(group.iter().map(|(message, signature)| (message, signature)));
                assert_eq!(verdicts.filter(Result::is_ok).count(), GROUP);
            }
        }),
    ];

    let ours = Entrant::new(Lattisig(P::default()));
    let ([keygen, sign, verify], [prepared_sign, prepared_verify, batched]) = heat::run(ours, rivals, extras);

    let prepared =
        |plain: &Row, ours| Row { operation: format!("prepared {}", plain.operation), ours, ..plain.clone() };
    let prepared = [prepared(&sign, prepared_sign), prepared(&verify, prepared_verify)];
    main.rows.extend([keygen, sign, verify].into_iter().chain(prepared));
    batches.rows.push(Row {
        set: P::NAME,
        operation: format!("prepared verify, each of {GROUP}"),
        ours: batched,
        rivals: vec![("one by one", prepared_verify)],
    });
    Ok(())
}

//! Two threads that share one prepared key, against one thread.

use std::hint::black_box;
use std::thread;

use anyhow::Result;
use clap::Parser;
use lattisig::signature::{Signer, Verifier};
use lattisig::{MlDsa65, ParameterSet, SigningKey};
use lattisig_race::Options;
use lattisig_race::table::{Row, Table};
use lattisig_race::timing::{BATCH, Runner, medians, message};

/// Enough that starting a thread costs next to nothing.
const CALLS_PER_THREAD: usize = 10 * BATCH;

fn main() -> Result<()> {
    let options = Options::parse();
    let mut table = Table::new("two threads", Vec::new());
    if options.wants(MlDsa65::NAME) {
        let key = SigningKey::<MlDsa65>::generate()?;
        let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
        let signatures: Vec<_> = (0..BATCH).map(|number| signer.sign(&message(number))).collect();
        table.rows.push(race("prepared sign", |number| _ = black_box(signer.sign(&message(number)))));
        table.rows.push(race("prepared verify", |number| {
            assert!(verifier.verify(&message(number % BATCH), &signatures[number % BATCH]).is_ok());
        }));
    }
    options.report(env!("CARGO_BIN_NAME"), &[table])
}

fn race(operation: &str, call: impl Fn(usize) + Sync) -> Row {
    let call = &call;
    let on = |threads: usize| {
        Runner::batch(threads * CALLS_PER_THREAD, move || {
            thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(|| (0..CALLS_PER_THREAD).for_each(call))));
        })
    };
    let times = medians(vec![on(2), on(1)]);
    let rivals = vec![("one thread", times[1])];
    Row { set: MlDsa65::NAME, operation: operation.into(), ours: times[0], rivals, target: 1.8 }
}

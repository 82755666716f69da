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

/// Each takes a thread about half a second. Shorter batches scale worse on a virtual machine, even with separate keys.
const SIGNINGS: usize = 50 * BATCH;
const VERIFICATIONS: usize = 400 * BATCH;

fn main() -> Result<()> {
    let options = Options::parse();
    let mut table = Table::new("two threads", Vec::new());
    if options.wants(MlDsa65::NAME) {
        let key = SigningKey::<MlDsa65>::generate()?;
        let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
        let signatures: Vec<_> = (0..BATCH).map(|number| signer.sign(&message(number))).collect();
        table.rows.push(race("prepared sign", SIGNINGS, |number| _ = black_box(signer.sign(&message(number)))));
        table.rows.push(race("prepared verify", VERIFICATIONS, |number| {
            assert!(verifier.verify(&message(number % BATCH), &signatures[number % BATCH]).is_ok());
        }));
    }
    options.report(env!("CARGO_BIN_NAME"), &[table])
}

fn race(operation: &str, calls_per_thread: usize, call: impl Fn(usize) + Sync) -> Row {
    let call = &call;
    let on = |threads: usize| {
        Runner::batch(threads * calls_per_thread, move || {
            thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(|| (0..calls_per_thread).for_each(call))));
        })
    };
    let times = medians(vec![on(2), on(1)]);
    let rivals = vec![("one thread", times[1])];
    Row { set: MlDsa65::NAME, operation: operation.into(), ours: times[0], rivals, floor: None }
}

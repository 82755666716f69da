//! Signing a long message in pieces, against only hashing it.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use lattisig::{MlDsa65, ParameterSet, SigningKey};
use lattisig_race::table::{Row, Table};
use lattisig_race::{Options, report};
use shake::{ExtendableOutput, Shake256, Update};

const PIECE: usize = 50_000;
const PIECES_PER_MEGABYTE: usize = 1_000_000 / PIECE;

/// Takes the next piece of the message, or its end.
type Sink<'a> = Box<dyn FnMut(Option<&[u8]>) + 'a>;

fn sink<'a, State: 'a, Output>(
    state: State,
    update: impl Fn(&mut State, &[u8]) + 'a,
    finish: impl Fn(State) -> Output + 'a,
) -> Sink<'a> {
    let mut state = Some(state);
    Box::new(move |piece| match piece {
        Some(piece) => state.iter_mut().for_each(|state| update(state, piece)),
        None => _ = black_box(state.take().map(&finish)),
    })
}

fn rivals() -> Vec<(&'static str, Sink<'static>)> {
    #[cfg(feature = "all-peers")]
    use {
        aws_lc_rs::digest::{Context, SHA3_256},
        libcrux_sha3::portable::incremental::{Shake256Xof, Xof},
    };
    vec![
        ("shake", sink(Shake256::default(), Shake256::update, Shake256::finalize_xof)),
        // It offers no SHAKE. SHA3-256 has the same permutation and rate.
        #[cfg(feature = "all-peers")]
        ("aws-lc-rs", sink(Context::new(&SHA3_256), Context::update, Context::finish)),
        #[cfg(feature = "all-peers")]
        (
            "libcrux",
            sink(Shake256Xof::new(), Shake256Xof::absorb, |mut hash| {
                hash.absorb_final(&[]);
                hash
            }),
        ),
    ]
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut table = Table { ours: "lattisig", unit: "ms", rows: Vec::new() };
    if options.wants(MlDsa65::NAME) {
        let key = SigningKey::generate()?;
        table.rows.extend([100, 1000].map(|megabytes| race(&key, megabytes)));
    }
    options.report(env!("CARGO_BIN_NAME"), &[table])
}

fn race(key: &SigningKey<MlDsa65>, megabytes: usize) -> Row {
    let sign = |hasher: lattisig::MessageHasher<_>| key.sign_message(&hasher.finish()).expect("signing ends");
    let ours = sink(key.hasher(), |hasher, piece| hasher.update(piece), sign);
    let (names, rivals): (Vec<_>, Vec<_>) = rivals().into_iter().unzip();
    let mut sinks: Vec<_> = [ours].into_iter().chain(rivals).collect();

    // The contenders take turns of one megabyte, and each one's turns add up.
    let piece = [0x5a; PIECE];
    let mut milliseconds = vec![0.0; sinks.len()];
    let megabyte = [Some(&piece[..]); PIECES_PER_MEGABYTE];
    for turn in std::iter::repeat_n(&megabyte[..], megabytes).chain([&[None][..]]) {
        for (sink, total) in sinks.iter_mut().zip(&mut milliseconds) {
            let start = Instant::now();
            turn.iter().for_each(|&piece| sink(black_box(piece)));
            *total += start.elapsed().as_secs_f64() * 1e3;
        }
    }

    let peak = report::proc_value("self/status", "VmHWM").unwrap_or_else(|| "unknown".into());
    Row {
        set: MlDsa65::NAME,
        operation: format!("sign {megabytes} MB (peak memory {peak})"),
        ours: milliseconds[0],
        rivals: names.into_iter().zip(milliseconds[1..].iter().copied()).collect(),
        floor: None,
    }
}

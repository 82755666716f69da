//! Keygen, sign and verify of one parameter set, by us and by our rivals.

use std::hint::black_box;

use crate::Options;
use crate::contenders::Contender;
use crate::table::Row;
use crate::timing::{BATCH, Runner, medians, message};

/// What every contender does.
const OPERATIONS: [&str; 3] = ["keygen", "sign", "verify"];

/// A contender with its key and signatures, ready to run keygen, sign and verify.
pub struct Entrant {
    name: &'static str,
    runners: [Runner<'static>; 3],
}

impl Entrant {
    /// Verification starts from bytes, and cycles through a batch of different signatures.
    pub fn new<C: Contender>(contender: C) -> Self {
        let key = contender.generate();
        let public = contender.public_bytes(&key);
        let sign = move |number| contender.sign(&key, black_box(&message(number)));
        let signatures: Vec<_> = (0..BATCH).map(|number| contender.signature_bytes(&sign(number))).collect();
        let verify = move |number: usize| {
            let number = number % BATCH;
            assert!(contender.verify(black_box(&public), &message(number), &signatures[number]));
        };
        let runners = [Runner::each(move |_| contender.generate()), Runner::each(sign), Runner::each(verify)];
        Self { name: contender.name(), runners }
    }
}

/// A row for each operation, and the times of `extras`, which run in the same rounds.
pub fn run<const EXTRAS: usize>(
    ours: Entrant,
    rivals: Vec<Entrant>,
    extras: [Runner<'_>; EXTRAS],
) -> ([Row; 3], [f64; EXTRAS]) {
    let set = ours.name;
    let names: Vec<_> = rivals.iter().map(|rival| rival.name).collect();
    let entrants = [ours].into_iter().chain(rivals);
    let times = medians(extras.into_iter().chain(entrants.flat_map(|entrant| entrant.runners)).collect());
    let (extras, times) = times.split_first_chunk().expect("there is a time for each runner");
    let (ours, theirs) = times.as_chunks::<3>().0.split_first().expect("we ran");
    let row = |i: usize| Row {
        set,
        operation: OPERATIONS[i].into(),
        ours: ours[i],
        rivals: names.iter().zip(theirs).map(|(&name, times)| (name, times[i])).collect(),
        floor: None,
    };
    (std::array::from_fn(row), *extras)
}

/// The rows of one set against one rival, or none if the options leave it out.
pub fn duel(options: &Options, ours: impl Contender, rival: impl Contender) -> Vec<Row> {
    if !options.wants(ours.name()) {
        return Vec::new();
    }
    run(Entrant::new(ours), vec![Entrant::new(rival)], []).0.into()
}

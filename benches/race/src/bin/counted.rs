//! ML-DSA by us and by aws-lc-rs, for `cargo xtask instructions --arm --peer` to count. Empty lines
//! surround each piece of work. Its name follows, with its number of calls.

use std::hint::black_box;

use aws_lc_rs::signature::{ML_DSA_44_SIGNING, ML_DSA_65_SIGNING, ML_DSA_87_SIGNING};
use lattisig::{MlDsa44, MlDsa65, MlDsa87};
use lattisig_race::contenders::{AwsLc, Contender, Lattisig};
use lattisig_race::timing::message;

const CALLS: usize = 16;
/// Both sides hedge, so their attempts are random. The mean of this many is good to about 4%.
const SIGNATURES: usize = 400;

fn main() {
    both(Lattisig(MlDsa44), AwsLc(&ML_DSA_44_SIGNING));
    both(Lattisig(MlDsa65), AwsLc(&ML_DSA_65_SIGNING));
    both(Lattisig(MlDsa87), AwsLc(&ML_DSA_87_SIGNING));
}

fn both(ours: impl Contender, theirs: impl Contender) {
    operations(ours.name(), ours);
    operations(ours.name(), theirs);
}

fn operations(set: &str, contender: impl Contender) {
    let count = |operation: &str, calls: usize, call: &dyn Fn(usize)| {
        println!();
        (0..calls).for_each(call);
        println!();
        println!("{set} {operation} {calls}");
    };
    let key = contender.generate();
    let public = contender.public_bytes(&key);
    let signature = contender.signature_bytes(&contender.sign(&key, &message(0)));
    count("keygen", CALLS, &|_| _ = black_box(&contender.generate()));
    count("sign", SIGNATURES, &|number| _ = black_box(&contender.sign(&key, &message(number))));
    count("verify", CALLS, &|_| assert!(contender.verify(black_box(&public), &message(0), &signature)));
}
